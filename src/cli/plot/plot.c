#include "cli/plot/plot.h"

#include "cli/files.h"
#include "cli/options.h"
#include "cli/print.h"

enum { OF_DATA = OPTIONS_PLOT | OPTIONS_READING | OPTIONS_MACHINE };

static const char *const KIND_NAMES[] = {"boundary", "updates", "margins",
                                         "learning", "cosine",  NULL};

static const struct plot_kind {
    plot_fn *draw;
    const char *operands;
    size_t file_count;
    unsigned groups;
} KINDS[] = {
    {plot_boundary, "MODEL DATA", 2, OF_DATA | OPTIONS_PLANE | OPTIONS_BOUNDARY},
    {plot_updates, "DATA", 1, OF_DATA | OPTIONS_PLANE | OPTIONS_FRAMES | OPTIONS_RULE},
    {plot_margins, "MODEL DATA", 2, OF_DATA},
    {plot_learning, "TRACE", 1, OPTIONS_PLOT},
    {plot_cosine, "TRACE", 1, OPTIONS_PLOT},
};

static bool names_another_format(const char *path)
{
    static const char *const others[] = {".png", ".jpg", ".jpeg", ".gif", ".pdf", ".eps"};
    for (size_t i = 0; i < LENGTH(others); i++)
        if (pla_output_is_named(path, others[i]))
            return true;
    return false;
}

static pla_status run_plot(const settings *s, pla_error *error)
{
    size_t index;
    TRY(choose(s->operands[0], KIND_NAMES, "the kind of plot", &index, error));
    const struct plot_kind *kind = &KINDS[index];
    const phrase name = phrased("plot %s", KIND_NAMES[index]);
    if (s->operand_count != 1 + kind->file_count)
        return MISUSE(error, "%s takes %s", name.text, kind->operands);
    TRY(allow_only(s, kind->groups, name.text, error));

    const char *path = s->output ? s->output : "-";
    const char *inputs[] = {s->operands[1], s->operands[2], s->reading.labels_file, s->overlay};
    if (names_another_format(path))
        return MISUSE(error, "plots are SVG, so %s would be misnamed", path);
    TRY(check_paths(inputs, LENGTH(inputs), &path, 1, error));
    pla_output output;
    TRY(open_output(&output, path, error));
    return close_output(&output, kind->draw(s, output.file, error), error);
}

const command plot_command = {
    .name = "plot",
    .operands = "KIND FILE...",
    .least_operands = 1,
    .most_operands = 3,
    .groups = OF_DATA | OPTIONS_PLANE | OPTIONS_BOUNDARY | OPTIONS_FRAMES | OPTIONS_RULE,
    .summary = "draw a model, or its training, as SVG",
    .description = "Draws a picture, as SVG.\n\n"
                   "Kinds:\n"
                   "  boundary MODEL DATA  the rows, each class's region and the mistakes\n"
                   "  updates DATA         the boundary as it moves; this kind trains by itself\n"
                   "  margins MODEL DATA   a histogram of margins, for any number of features\n"
                   "  learning TRACE       errors and loss, from 'pla train --trace'\n"
                   "  cosine TRACE         the cosine to the final weights, and its lower bound\n",
    .examples = "  pla plot boundary model.json data.csv -o boundary.svg\n"
                "  pla plot updates data.csv --order cyclic -o updates.svg\n"
                "  pla train data.csv --trace - | pla plot cosine - -o cosine.svg\n",
    .run = run_plot,
};

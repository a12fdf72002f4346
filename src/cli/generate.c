#include "cli/files.h"
#include "cli/machine.h"
#include "cli/options.h"
#include "core/base/element.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { SEPARABLE, NOISY, MOONS };
static const char *const KINDS[] = {"separable", "noisy", "moons", NULL};

/* A file of `features` features, followed by the label if it is `labelled`. */
typedef struct table {
    pla_output output;
    pla_type type;
    size_t features;
    bool labelled, npy;
} table;

static bool wants_npy(const settings *s, const char *path)
{
    return s->format == FORMAT_AUTO ? path && pla_output_is_named(path, ".npy")
                                    : s->format == FORMAT_NPY;
}

static char separator_after(const table *t, size_t feature)
{
    return feature + 1 < t->features || t->labelled ? ',' : '\n';
}

static pla_status open_table(table *t, const settings *s, const char *path, pla_error *error)
{
    t->type = s->recipe.type;
    t->npy = wants_npy(s, path);
    TRY(open_output(&t->output, path, error));
    FILE *out = t->output.file;
    if (t->npy && isatty(fileno(t->output.stored)))
        return MISUSE(error, "a .npy file is not for a terminal; add -o FILE");
    if (t->npy)
        pla_write_npy_header(out, t->type, (size_t)s->rows, t->features + t->labelled);
    for (size_t j = 0; !t->npy && j < t->features; j++)
        fprintf(out, "x%zu%c", j + 1, separator_after(t, j));
    if (!t->npy && t->features && t->labelled)
        fputs("label\n", out);
    return PLA_OK;
}

static void write_npy_row(const table *t, const void *values, int32_t label)
{
    const float narrow = (float)label;
    const double wide = label;
    fwrite(values, type_size(t->type), t->features, t->output.file);
    fwrite(t->type == PLA_F32 ? (const void *)&narrow : &wide, type_size(t->type), t->labelled,
           t->output.file);
}

/* Floats are written as the doubles that they equal, so that both formats hold the same rows. */
static void write_csv_row(const table *t, const void *values, int32_t label)
{
    for (size_t j = 0; j < t->features; j++) {
        char text[PLA_DOUBLE_TEXT];
        const size_t length = pla_format_double(value_at(t->type, values, j), text);
        text[length] = separator_after(t, j);
        fwrite(text, 1, length + 1, t->output.file);
    }
    if (t->labelled)
        fputs(label > 0 ? "1\n" : "-1\n", t->output.file);
}

/* Returns false once a write has failed. */
static bool write_row(const table *t, const void *values, int32_t label)
{
    if (!t->output.file)
        return true;
    (t->npy ? write_npy_row : write_csv_row)(t, values, label);
    return !ferror(t->output.file);
}

static pla_status write_tables(const settings *s, pla_generator *source, pla_error *error)
{
    table rows = {.features = s->recipe.features, .labelled = !s->labels_output};
    table labels = {.labelled = true};
    pla_status status = open_table(&rows, s, s->output, error);
    if (status == PLA_OK && s->labels_output)
        status = open_table(&labels, s, s->labels_output, error);

    void *values = allocate(rows.features, type_size(rows.type));
    bool writing = status == PLA_OK;
    for (uint64_t i = 0; writing && i < s->rows; i++) {
        int32_t label;
        pla_generator_draw(source, 1, values, &label);
        writing = write_row(&rows, values, label) && write_row(&labels, values, label);
    }
    free(values);

    /* If either file failed, the other is incomplete or unmatched, and must go too. */
    if (labels.output.file && (fflush(labels.output.file) != 0 || ferror(labels.output.file)))
        status = close_output(&labels.output, status, error);
    return close_output(&labels.output, close_output(&rows.output, status, error), error);
}

static pla_recipe recipe_for(size_t kind, pla_recipe recipe)
{
    recipe.pattern = kind == MOONS ? PLA_PATTERN_MOONS : PLA_PATTERN_GAUSSIAN;
    if (isnan(recipe.gap))
        recipe.gap = kind == NOISY ? 0 : 0.1;
    if (isnan(recipe.flip))
        recipe.flip = kind == NOISY ? 0.1 : 0;
    return recipe;
}

static pla_status run_generate(const settings *s, pla_error *error)
{
    size_t kind;
    TRY(choose(s->operands[0], KINDS, "the kind of data", &kind, error));
    const pla_recipe recipe = recipe_for(kind, s->recipe);
    if (kind == SEPARABLE && recipe.flip > 0)
        return MISUSE(error, "flipped labels are not separable; use 'pla generate noisy'");
    const char *outputs[] = {s->output ? s->output : "-", s->labels_output, s->separator};
    TRY(check_paths(NULL, 0, outputs, LENGTH(outputs), error));

    pla_generator *source;
    TRY(pla_generator_create(&recipe, &source, error));
    pla_status status = write_tables(s, source, error);
    if (status == PLA_OK && s->separator)
        status = save_model(s->separator, pla_generator_separator(source), NULL, error);
    pla_generator_free(source);
    return status;
}

const command generate_command = {
    .name = "generate",
    .operands = "KIND",
    .least_operands = 1,
    .most_operands = 1,
    .groups = OPTIONS_GENERATE,
    .summary = "make seeded sample data",
    .description =
        "Writes rows labelled -1 and 1. A seed gives the same rows on every machine.\n\n"
        "Kinds:\n"
        "  separable  Gaussian rows, split by a random plane with a gap of 0.1\n"
        "  noisy      the same with no gap, and a tenth of the labels flipped\n"
        "  moons      two half rings with a gap of 0.1; a negative gap interlocks them\n",
    .examples = "  pla generate separable --rows 200 --gap 0.2 -o data.csv\n"
                "  pla generate noisy --rows 100000 --features 64 --type f32 -o noisy.npy\n"
                "  pla generate moons --gap -0.2 | pla train - --keep pocket\n",
    .run = run_generate,
};

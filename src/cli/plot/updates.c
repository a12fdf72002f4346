/* The boundary update by update, with the weights and the row that moved them. */
#include "chart/text.h"
#include "cli/files.h"
#include "cli/machine.h"
#include "cli/plot/frame.h"
#include "cli/plot/plot.h"
#include "cli/progress.h"
#include "cli/rows.h"

#include <math.h>
#include <stdlib.h>

enum {
    ROWS_IN_FRAME = 300,
    MOST_LISTED = 10 /* classifiers, each with a line of weights above the frame */
};

typedef struct step {
    frame frame;
    point_list causes; /* the rows of the latest updates */
    phrase title, cause, weights[MOST_LISTED];
    const char *notes[MOST_LISTED];
} step;

typedef struct replay {
    const settings *s;
    scored_file file;
    plane_view view;
    size_t classifiers;
    bool joint;
    bool apart; /* there are several classifiers, and each makes its own updates */
    step *steps;
    size_t step_count;
    phrase side; /* the key of the arrow */
} replay;

/* A limit on updates replays the same run to that point, at the trainer's full speed. */
static pla_status train_until(replay *r, uint64_t updates, pla_report *report, pla_error *error)
{
    progress_bar bar;
    pla_options options = start_progress(&bar, "Training", r->s->training);
    options.keep = PLA_KEEP_LAST;
    options.max_updates = updates;
    pla_model_free(r->file.model);
    r->file.model = NULL;
    const pla_status status = pla_train(r->file.data, &options, &r->file.model, report, error);
    end_progress(&bar);
    return blame(r->s->operands[1], status, error);
}

static uint64_t updates_of(const replay *r, size_t classifier)
{
    pla_report report = {0};
    pla_model_report(r->file.model, classifier, &report);
    return report.updates;
}

/* Three digits, but all those of a whole part. */
static phrase brief(double value)
{
    const double size = fabs(value);
    return phrased(size >= 100 && size < 1e6 ? "%s%.0f" : "%s%.3g", value < 0 ? "\u2212" : "",
                   size);
}

static phrase pair(const replay *r, double x, double y)
{
    return phrased("(%s, %s%s)", brief(x).text, brief(y).text,
                   r->file.data->x.features > 2 ? ", \u2026" : "");
}

static void mark_cause(replay *r, step *now, size_t row)
{
    const pla_data *data = r->file.data;
    const double x = cell_value(&data->x, row, r->view.features[0]);
    const double y = cell_value(&data->x, row, r->view.features[1]);
    add_point(&now->causes, x, y);
    add_row(&now->frame, &r->view, &r->file, row);
    widen_to_row(&r->view, &data->x, row);
    now->cause =
        phrased("By row %s: x = %s, class %.60s", grouped(row + 1).text, pair(r, x, y).text,
                pla_schema_class_name(r->file.schema, (size_t)data->labels[row]));
}

/* `row` is that of the classifier's update in this step, or SIZE_MAX. */
static phrase describe_weights(const replay *r, const step *now, size_t k, size_t row)
{
    const slope w = now->frame.model.scores[k + (r->classifiers == 1)];
    const phrase weights = phrased("w = %s, b = %s", pair(r, w.dx, w.dy).text,
                                   brief(pla_model_bias(r->file.model)[k]).text);
    if (r->classifiers == 1)
        return weights;
    const phrase cause =
        row == SIZE_MAX ? phrased("; stopped") : phrased("; row %s", grouped(row + 1).text);
    return phrased("%.60s: %s%s", pla_schema_class_name(r->file.schema, k), weights.text,
                   r->apart ? cause.text : "");
}

/* A joint update counts for its row's class, which shows against the run of one update fewer. */
static pla_status add_step(replay *r, uint64_t update, pla_error *error)
{
    pla_report report;
    uint64_t before[MOST_PLANE_CLASSES] = {0};
    if (r->joint && update > 1) {
        TRY(train_until(r, update - 1, &report, error));
        for (size_t k = 0; k < r->classifiers; k++)
            before[k] = updates_of(r, k);
    }
    TRY(train_until(r, update, &report, error));
    TRY(blame(r->s->operands[1], predict_rows(&r->file, r->s, error), error));

    step *now = &r->steps[r->step_count++];
    fill_frame(&now->frame, &r->view, &r->file);
    now->title = phrased("After %s: %s", counted(report.updates, "update").text,
                         counted(r->file.errors, "mistake").text);
    for (size_t k = 0; k < r->classifiers; k++) {
        const bool updated = updates_of(r, k) > (r->joint ? before[k] : update - 1);
        const size_t row = updated ? pla_model_last_row(r->file.model, k) : SIZE_MAX;
        if (updated)
            mark_cause(r, now, row);
        if (k < MOST_LISTED) {
            now->weights[k] = describe_weights(r, now, k, row);
            now->notes[k] = now->weights[k].text;
        }
    }
    return PLA_OK;
}

/* The boundary moves most at first, so the frames spread out geometrically to the last update. */
static uint64_t next_update(uint64_t shown, uint64_t last, uint64_t frames_left)
{
    if (frames_left == 1)
        return last;
    if (shown == 0 || last - shown <= frames_left)
        return shown + 1;
    const double ratio = pow((double)last / (double)shown, 1 / (double)frames_left);
    return (uint64_t)fmax((double)shown + 1, (double)shown * ratio);
}

static chart step_chart(replay *r, step *now)
{
    frame *f = &now->frame;
    chart panel = frame_chart(f, &r->view, r->file.schema, now > r->steps ? &now[-1].frame : NULL);
    chart_series *next = f->series + panel.series_count;
    if (r->classifiers == 1)
        *next++ = series_of(&f->boundary, r->side.text, CHART_NORMAL, CHART_INK);
    *next = series_of(&now->causes, "row of the update", CHART_RINGS, CHART_ACCENT);
    next++->bold = 4 + 2 * row_boldness(&r->view);
    panel.series_count = (size_t)(next - f->series);
    panel.title = now->title.text;
    panel.subtitle = r->apart ? NULL : now->cause.text;
    panel.notes = now->notes;
    panel.note_count = r->classifiers < MOST_LISTED ? r->classifiers : MOST_LISTED;
    return panel;
}

/* The panels are alike: wide enough for any one's weights, with room for a remark if any has one.
 */
static void size_panels(chart *panels, size_t count)
{
    const double most_width = 720;
    double width = count == 1 ? most_width : 370;
    bool remarks = false;
    for (const chart *panel = panels; panel < panels + count; panel++) {
        remarks |= panel->remark != NULL;
        for (size_t k = 0; k < panel->note_count; k++)
            width = fmax(width, fmin(text_width(panel->notes[k], 12) + 20, most_width));
    }
    for (chart *panel = panels; panel < panels + count; panel++) {
        panel->width = (int)width;
        panel->height = (int)(0.6 * width) + 140 + CHART_NOTE_HEIGHT * (int)panel->note_count;
        if (remarks && !panel->remark)
            panel->remark = "";
    }
}

static size_t explain(const replay *r, const char *notes[3])
{
    size_t count = 0;
    if (r->apart)
        notes[count++] = "Each class learns against the rest; the titles sum their updates";
    if (r->file.data->x.features > 2)
        notes[count++] = "Of x and w, only the values for the two axes are listed";
    if (r->classifiers > MOST_LISTED)
        notes[count++] = "Only the first classes have their weights listed";
    return count;
}

static void write_steps(replay *r, const pla_report *whole, FILE *out)
{
    static const char *const outcomes[] = {[PLA_STOP_SEPARATED] = "Separated",
                                           [PLA_STOP_MAX_UPDATES] = "Not separated",
                                           [PLA_STOP_MAX_EPOCHS] = "Not separated",
                                           [PLA_STOP_STALLED] = "Stalled"};
    const size_t count = r->step_count;
    r->side = phrased("positive side (class %.100s)", pla_schema_class_name(r->file.schema, 1));
    for (size_t i = 0; i < count; i++)
        widen_to_line(&r->view, &r->steps[i].frame.model);
    chart *panels = allocate(count, sizeof *panels);
    for (size_t i = 0; i < count; i++)
        panels[i] = step_chart(r, &r->steps[i]);
    size_panels(panels, count);

    /* One legend serves them all. */
    const frame legend = r->steps[count - 1].frame;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < panels[i].series_count; k++)
            r->steps[i].frame.series[k].name = NULL;
    const char *notes[3];
    const phrase subtitle = with_caveats(
        &r->view, &r->file.data->x,
        phrased("%s after %s", outcomes[whole->stop], counted(whole->updates, "update").text));
    const chart heading = {title_or(r->s, "The boundary, update by update"),
                           subtitle.text,
                           .series = legend.series,
                           .series_count = panels[count - 1].series_count,
                           .notes = notes,
                           .note_count = explain(r, notes)};
    /* A slide is wider than it is high. */
    const size_t columns = (size_t)ceil((double)count / floor(sqrt((double)count)));
    chart_write_grid(out, &heading, panels, count, columns);
    free(panels);
}

static pla_status draw_updates(replay *r, FILE *out, pla_error *error)
{
    const settings *s = r->s;
    pla_report whole;
    TRY(read_rows(&r->file, s->operands[1], NULL, s, error));
    TRY(view_plane(&r->view, &r->file, s->columns, ROWS_IN_FRAME, error));
    TRY(train_until(r, s->training.max_updates, &whole, error));
    r->classifiers = pla_model_classifiers(r->file.model);
    r->joint = r->classifiers > 1 && s->training.multiclass == PLA_MULTICLASS_JOINT;
    r->apart = r->classifiers > 1 && !r->joint;

    /* The least limit that gives every update. */
    uint64_t last = r->joint ? whole.updates : 1;
    for (size_t k = 0; k < r->classifiers; k++)
        last = updates_of(r, k) > last ? updates_of(r, k) : last;
    uint64_t update = 0;
    do {
        update = next_update(update, last, s->frames - r->step_count);
        TRY(add_step(r, update, error));
    } while (update < last);
    write_steps(r, &whole, out);
    return PLA_OK;
}

pla_status plot_updates(const settings *s, FILE *out, pla_error *error)
{
    replay r = {s, .steps = allocate((size_t)s->frames, sizeof *r.steps)};
    const pla_status status = draw_updates(&r, out, error);
    for (size_t i = 0; i < r.step_count; i++) {
        release_frame(&r.steps[i].frame);
        release_points(&r.steps[i].causes);
    }
    free(r.steps);
    release_plane(&r.view);
    release_scored_file(&r.file);
    return status;
}

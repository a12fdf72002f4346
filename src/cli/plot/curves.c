/* Pictures of a trace: the learning curve, and the cosine against its bound. */
#include "cli/plot/plot.h"
#include "cli/plot/points.h"
#include "cli/plot/trace_read.h"
#include "cli/print.h"

#include <math.h>

enum {
    FEW_POINTS = 60,       /* up to this many each get a marker */
    MOST_UNSMOOTHED = 300, /* a longer learning curve is too jagged to read */
    SMOOTHED_POINTS = 100,
    LONG_POCKET_RUN = 1000 /* updates of each classifier */
};

static double final_value(const trace_curve *curve, trace_column column)
{
    return curve->columns[column][curve->count - 1];
}

/* On a linear axis, a class that was separated early would shrink to nothing. */
static chart_axis updates_axis(const trace_table *table)
{
    double least = INFINITY;
    double most = 0;
    for (size_t i = 0; i < table->count; i++) {
        least = fmin(least, final_value(&table->curves[i], TRACE_UPDATES));
        most = fmax(most, final_value(&table->curves[i], TRACE_UPDATES));
    }
    return (chart_axis){"updates", most > 50 * least ? CHART_LOG : CHART_COUNT, .from_zero = true};
}

static chart_series curve_of(const trace_table *table, size_t index, trace_column column)
{
    const trace_curve *curve = &table->curves[index];
    return (chart_series){.mark = curve->count <= FEW_POINTS ? CHART_LINE_POINTS : CHART_LINE,
                          .style = (int)index,
                          .count = curve->count,
                          .x = curve->columns[TRACE_UPDATES],
                          .y = curve->columns[column]};
}

static uint64_t final_count(const trace_table *table, trace_column column)
{
    double sum = 0;
    for (size_t i = 0; i < table->count; i++)
        sum += final_value(&table->curves[i], column);
    return (uint64_t)fmin(fmax(sum, 0), 1e19);
}

/* The means of runs of points that are about equally wide on the axis. */
static point_list smoothed(const chart_series *raw, bool logarithmic)
{
    point_list means = {0};
    for (size_t first = 0, end = 0; first < raw->count; first = end) {
        const size_t width =
            logarithmic ? first * 10 / SMOOTHED_POINTS : raw->count / SMOOTHED_POINTS;
        double x = 0;
        double y = 0;
        for (; end <= first + width && end < raw->count; end++) {
            x += raw->x[end];
            y += raw->y[end];
        }
        add_point(&means, x / (double)(end - first), y / (double)(end - first));
    }
    return means;
}

/* The pocket holds its weights until better ones come, so its curve falls in steps. */
static point_list pocket_steps(const trace_curve *curve)
{
    const double *x = curve->columns[TRACE_UPDATES];
    const double *y = curve->columns[TRACE_POCKET_ERRORS];
    point_list steps = {0};
    for (size_t i = 0; i < curve->count; i++) {
        if (i)
            add_point(&steps, x[i], y[i - 1]);
        add_point(&steps, x[i], y[i]);
    }
    return steps;
}

typedef struct learning_panel {
    chart_series series[2 * MOST_CURVES]; /* the curves, and then those that are made from them */
    point_list made[MOST_CURVES];         /* the pocket's steps, or the means of a long curve */
    size_t made_count;
} learning_panel;

static chart fill_panel(learning_panel *panel, const trace_table *table, trace_column column,
                        chart_axis y)
{
    chart_axis x = updates_axis(table);
    /* The pocket improves mostly at the start of a long run. */
    if (table->has_pocket && final_count(table, TRACE_UPDATES) > LONG_POCKET_RUN * table->count)
        x.scale = CHART_LOG;
    const bool pocket = table->has_pocket && column == TRACE_ERRORS;
    for (size_t i = 0; i < table->count; i++) {
        chart_series *raw = &panel->series[i];
        *raw = curve_of(table, i, column);
        const bool is_long = raw->count > MOST_UNSMOOTHED;
        if (!pocket && !is_long)
            continue;
        raw->fade = is_long ? 0.75 : 0.55;
        point_list *made = &panel->made[panel->made_count];
        *made = pocket ? pocket_steps(&table->curves[i]) : smoothed(raw, x.scale == CHART_LOG);
        panel->series[table->count + panel->made_count++] =
            series_of(made, NULL, CHART_LINE, pocket && table->count == 1 ? CHART_INK : raw->style);
    }
    return (chart){.width = 720,
                   .height = 270,
                   .x = x,
                   .y = y,
                   .series = panel->series,
                   .series_count = table->count + panel->made_count};
}

static void release_panel(learning_panel *panel)
{
    for (size_t i = 0; i < panel->made_count; i++)
        release_points(&panel->made[i]);
}

static phrase learning_outcome(const trace_table *table)
{
    const phrase pocket = table->has_pocket
                              ? phrased(", and %s in the pocket",
                                        grouped(final_count(table, TRACE_POCKET_ERRORS)).text)
                              : (phrase){""};
    return phrased("%s left after %s%s%s", counted(final_count(table, TRACE_ERRORS), "error").text,
                   counted(final_count(table, TRACE_UPDATES), "update").text, pocket.text,
                   table->count > 1 ? ", summed over the classifiers" : "");
}

static void draw_learning(const settings *s, const trace_table *table, FILE *out)
{
    learning_panel errors = {0};
    learning_panel loss = {0};
    const chart panels[] = {
        fill_panel(&errors, table, TRACE_ERRORS,
                   (chart_axis){"training errors", CHART_COUNT, .from_zero = true}),
        fill_panel(&loss, table, TRACE_LOSS, (chart_axis){"perceptron loss", .from_zero = true})};
    chart_series keys[MOST_CURVES + 1];
    size_t key_count = 0;
    for (; table->count > 1 && key_count < table->count; key_count++) {
        keys[key_count] = curve_of(table, key_count, TRACE_ERRORS);
        keys[key_count].name = table->curves[key_count].name;
    }
    const char *notes[2];
    size_t note_count = 0;
    if (table->has_pocket && table->count == 1) {
        keys[key_count] = errors.series[0];
        keys[key_count++].name = "the running weights";
        keys[key_count] = errors.series[1];
        keys[key_count++].name = "the pocket: the best weights so far";
    } else if (table->has_pocket) {
        notes[note_count++] = "The bold lines of errors are the pockets: the best weights so far";
    }
    if (loss.made_count)
        notes[note_count++] = table->has_pocket ? "The bold lines of loss are local means"
                                                : "The bold lines are local means";
    const phrase subtitle = learning_outcome(table);
    const chart heading = {title_or(s, "Learning curve"), subtitle.text,  .series = keys,
                           .series_count = key_count,     .notes = notes, .note_count = note_count};
    chart_write_grid(out, &heading, panels, LENGTH(panels), 1);
    release_panel(&errors);
    release_panel(&loss);
}

static void draw_cosine(const settings *s, const trace_table *table, FILE *out)
{
    const size_t n = table->count;
    chart_series series[2 * MOST_CURVES];
    bool bounded = false;
    for (size_t i = 0; i < n; i++) {
        series[i] = curve_of(table, i, TRACE_COSINE);
        series[i].name = n > 1 ? table->curves[i].name : "cosine";
        chart_series *bound = &series[n + i];
        *bound = curve_of(table, i, TRACE_COSINE_BOUND);
        bound->mark = CHART_LINE;
        bound->style = n > 1 ? CHART_GREY : 1;
        if (!bounded && !isnan(bound->y[bound->count - 1])) {
            bound->name = "the theorem's lower bound, \u221at \u00b7 \u03b3 / R";
            bounded = true;
        }
    }
    const phrase subtitle =
        phrased("The angle grew at %s of %s%s", grouped(final_count(table, TRACE_ANGLE_GREW)).text,
                counted(final_count(table, TRACE_UPDATES), "update").text,
                bounded ? "" : "; the theorem gives no bound for this run");
    const chart figure = {title_or(s, "Turning towards the final weights"),
                          subtitle.text,
                          .x = updates_axis(table),
                          .y = {.label = "cosine with the final weights", .from_zero = true},
                          .series = series,
                          .series_count = 2 * n};
    chart_write(out, &figure);
}

static pla_status plot_trace(const settings *s, FILE *out,
                             void (*draw)(const settings *, const trace_table *, FILE *),
                             pla_error *error)
{
    trace_table table = {0};
    const pla_status status = read_trace(s->operands[1], &table, error);
    if (status == PLA_OK)
        draw(s, &table, out);
    release_trace(&table);
    return status;
}

pla_status plot_learning(const settings *s, FILE *out, pla_error *error)
{
    return plot_trace(s, out, draw_learning, error);
}

pla_status plot_cosine(const settings *s, FILE *out, pla_error *error)
{
    return plot_trace(s, out, draw_cosine, error);
}

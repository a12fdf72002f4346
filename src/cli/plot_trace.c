/* Pictures of a trace: the learning curve, and the cosine against its bound. */
#include "cli/plot.h"
#include "cli/points.h"
#include "cli/print.h"
#include "cli/trace.h"

#include <math.h>

enum {
    FEW_POINTS = 60,       /* up to this many each get a marker */
    MOST_UNSMOOTHED = 300, /* a longer learning curve is too jagged to read */
    SMOOTHED_POINTS = 100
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

typedef struct learning_panel {
    chart_series series[2 * MOST_CURVES]; /* the curves, and then the means of long ones */
    point_list means[MOST_CURVES];
    size_t mean_count;
} learning_panel;

static chart fill_panel(learning_panel *panel, const trace_table *table, trace_column column,
                        chart_axis y)
{
    const chart_axis x = updates_axis(table);
    for (size_t i = 0; i < table->count; i++) {
        chart_series *raw = &panel->series[i];
        *raw = curve_of(table, i, column);
        if (raw->count <= MOST_UNSMOOTHED)
            continue;
        raw->fade = 0.75;
        point_list *means = &panel->means[panel->mean_count];
        *means = smoothed(raw, x.scale == CHART_LOG);
        panel->series[table->count + panel->mean_count++] =
            series_of(means, NULL, CHART_LINE, raw->style);
    }
    return (chart){.width = 720,
                   .height = 270,
                   .x = x,
                   .y = y,
                   .series = panel->series,
                   .series_count = table->count + panel->mean_count};
}

static void draw_learning(const settings *s, const trace_table *table, FILE *out)
{
    learning_panel errors = {0};
    learning_panel loss = {0};
    const chart panels[] = {
        fill_panel(&errors, table, TRACE_ERRORS,
                   (chart_axis){"training errors", CHART_COUNT, .from_zero = true}),
        fill_panel(&loss, table, TRACE_LOSS, (chart_axis){"perceptron loss", .from_zero = true})};
    chart_series keys[MOST_CURVES];
    for (size_t i = 0; i < table->count; i++) {
        keys[i] = curve_of(table, i, TRACE_ERRORS);
        keys[i].name = table->count > 1 ? table->curves[i].name : NULL;
    }
    const phrase subtitle =
        phrased("%s left after %s%s%s", counted(final_count(table, TRACE_ERRORS), "error").text,
                counted(final_count(table, TRACE_UPDATES), "update").text,
                table->count > 1 ? ", summed over the classifiers" : "",
                errors.mean_count ? "; bold lines are local means" : "");
    const chart heading = {title_or(s, "Learning curve"), subtitle.text, .series = keys,
                           .series_count = table->count};
    chart_write_grid(out, &heading, panels, LENGTH(panels), 1);
    for (size_t i = 0; i < errors.mean_count; i++) {
        release_points(&errors.means[i]);
        release_points(&loss.means[i]);
    }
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

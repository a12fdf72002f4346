/* Pictures of a trace: the learning curve, and the cosine against its bound. */
#include "cli/machine.h"
#include "cli/plot.h"
#include "cli/print.h"
#include "cli/trace.h"

#include <math.h>
#include <stdlib.h>

/* Up to this many points, each gets a marker. */
enum { FEW_POINTS = 60 };

static const chart_axis UPDATES_AXIS = {
    .label = "updates", .scale = CHART_COUNT, .from_zero = true};

static chart_series series_of(const trace_table *table, size_t index, trace_column column)
{
    const trace_curve *curve = &table->curves[index];
    return (chart_series){.mark = curve->count <= FEW_POINTS ? CHART_LINE_POINTS : CHART_LINE,
                          .style = (int)index,
                          .count = curve->count,
                          .x = curve->columns[TRACE_UPDATES],
                          .y = curve->columns[column]};
}

static double final_sum(const trace_table *table, trace_column column)
{
    double sum = 0;
    for (size_t i = 0; i < table->count; i++)
        sum += table->curves[i].columns[column][table->curves[i].count - 1];
    return sum;
}

static phrase final_count(const trace_table *table, trace_column column, const char *noun)
{
    return counted((uint64_t)fmin(fmax(final_sum(table, column), 0), 1e19), noun);
}

static void draw_learning(const settings *s, const trace_table *table, FILE *out)
{
    const size_t n = table->count;
    chart_series *series = allocate(3 * n, sizeof *series);
    for (size_t i = 0; i < n; i++) {
        series[i] = series[2 * n + i] = series_of(table, i, TRACE_ERRORS);
        series[n + i] = series_of(table, i, TRACE_LOSS);
        series[2 * n + i].name = n > 1 ? table->curves[i].name : NULL;
    }
    chart panels[2] = {{.width = 720, .height = 270, .x = UPDATES_AXIS, .series_count = n}};
    panels[1] = panels[0];
    panels[0].y = (chart_axis){.label = "training errors", .scale = CHART_COUNT, .from_zero = true};
    panels[0].series = series;
    panels[1].y = (chart_axis){.label = "perceptron loss", .from_zero = true};
    panels[1].series = series + n;
    const phrase subtitle =
        phrased("%s left after %s%s", final_count(table, TRACE_ERRORS, "error").text,
                final_count(table, TRACE_UPDATES, "update").text,
                n > 1 ? ", summed over each class against the rest" : "");
    const chart heading = {title_or(s, "Learning curve"), subtitle.text, .series = series + 2 * n,
                           .series_count = n};
    chart_write_grid(out, &heading, panels, LENGTH(panels), 1);
    free(series);
}

static void draw_cosine(const settings *s, const trace_table *table, FILE *out)
{
    const size_t n = table->count;
    chart_series *series = allocate(2 * n, sizeof *series);
    bool bounded = false;
    for (size_t i = 0; i < n; i++) {
        series[i] = series_of(table, i, TRACE_COSINE);
        series[i].name = n > 1 ? table->curves[i].name : "cosine";
        chart_series *bound = &series[n + i];
        *bound = series_of(table, i, TRACE_COSINE_BOUND);
        bound->mark = CHART_LINE;
        bound->style = n > 1 ? CHART_GREY : 1;
        if (!bounded && !isnan(bound->y[bound->count - 1])) {
            bound->name = "the theorem's lower bound, \u221at \u03b3 / R";
            bounded = true;
        }
    }
    const phrase subtitle = phrased("The angle grew at %s, of %s%s",
                                    final_count(table, TRACE_ANGLE_GREW, "update").text,
                                    final_count(table, TRACE_UPDATES, "update").text,
                                    bounded ? "" : "; the theorem gives no bound for this run");
    const chart figure = {title_or(s, "Turning towards the final weights"),
                          subtitle.text,
                          .x = UPDATES_AXIS,
                          .y = {.label = "cosine with the final weights", .from_zero = true},
                          .series = series,
                          .series_count = 2 * n};
    chart_write(out, &figure);
    free(series);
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

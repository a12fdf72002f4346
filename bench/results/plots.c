#include "results/plots.h"

#include "results/figures.h"
#include "results/summary.h"
#include "support.h"

#include <math.h>
#include <string.h>

static const char sized_group[] = "dot-f32/size";

/* Some rows of one file, one from each trial, that stand for a chart's points or categories. */
typedef struct selection {
    const row *rows[MOST_POINTS];
    size_t count;
} selection;

static void choose(selection *s, const row *w)
{
    if (s->count < MOST_POINTS)
        s->rows[s->count++] = w;
}

static selection best_rows_in(const results *r, const char *group)
{
    selection s = {0};
    for (const row *w = r->rows; w != r->end; w++)
        if (is_ours(w) && strcmp(w->group, group) == 0 && strcmp(w->contender, r->backend) == 0)
            choose(&s, w);
    return s;
}

/* The first of these groups that the file has. */
static selection headline_training(const results *r)
{
    static const char *const groups[] = {"train/real",   "train/main",  "train/file",
                                         "train/pixels", "train/sweep", "train/small"};
    selection s = {0};
    for (size_t i = 0; i < COUNT(groups) && s.count == 0; i++)
        s = best_rows_in(r, groups[i]);
    return s;
}

static void begin(plot *p, const results *r, const char *title, chart_axis x, chart_axis y)
{
    if (r)
        snprintf(p->subtitle, sizeof p->subtitle, "%s, one thread%s", r->cpu,
                 r->emulated ? " (EMULATED: times are meaningless)" : "");
    p->figure = (chart){title,
                        r ? p->subtitle : "Best backend, one thread",
                        .x = x,
                        .y = y,
                        .series = p->series,
                        .guides = p->guides};
}

/* Copies a series in, unless it has no value to show. `x` is NULL for bars. */
static void add_series(plot *p, chart_series series)
{
    const size_t at = p->figure.series_count;
    bool shown = false;
    for (size_t i = 0; i < series.count; i++)
        shown |= isfinite(series.y[i]) != 0;
    if (!shown || at == MOST_SERIES)
        return;
    series.y = memcpy(p->y[at], series.y, series.count * sizeof(double));
    if (series.x)
        series.x = memcpy(p->x[at], series.x, series.count * sizeof(double));
    if (series.name) {
        snprintf(p->names[at], sizeof p->names[at], "%s", series.name);
        series.name = p->names[at];
    }
    p->series[p->figure.series_count++] = series;
}

static void add_bars(plot *p, const char *name, int style, const double *values)
{
    add_series(p, (chart_series){name, CHART_BARS, style, p->figure.y.category_count, .y = values});
}

static void add_guide(plot *p, const char *label, double value, bool vertical)
{
    if (value > 0)
        p->guides[p->figure.guide_count++] = (chart_guide){label, value, vertical};
}

static chart_axis categories_of(plot *p, const selection *s, bool in_full)
{
    for (size_t i = 0; i < s->count; i++)
        p->categories[i] = in_full ? s->rows[i]->trial : s->rows[i]->point;
    return (chart_axis){.categories = p->categories, .category_count = s->count};
}

/* The best backend has the same colour in every chart, and scalar is grey. */
static int backend_style(const results *r, const row *w)
{
    if (strcmp(w->backend, r->backend) == 0)
        return 0;
    return strcmp(w->backend, "scalar") == 0 ? CHART_GREY : 1 + (strcmp(w->backend, "sse2") != 0);
}

void plot_training(plot *p, const results *r)
{
    const selection s = headline_training(r);
    begin(p, r, "Training against the peers",
          (chart_axis){"pla's speed-up (log scale)", CHART_LOG, 0.5, 2, .unit = "x"},
          categories_of(p, &s, false));
    double over_textbook[MOST_POINTS] = {0};
    double over_blas[MOST_POINTS] = {0};
    for (size_t i = 0; i < s.count; i++) {
        over_textbook[i] = speedup(s.rows[i], fastest_textbook(s.rows[i]));
        over_blas[i] = speedup(s.rows[i], fastest_blas(s.rows[i]));
        p->figure.x.min = fmin(p->figure.x.min, 0.8 * fmin(over_textbook[i], over_blas[i]));
        p->figure.x.max = fmax(p->figure.x.max, 1.8 * fmax(over_textbook[i], over_blas[i]));
    }
    add_bars(p, "over the textbook loop", CHART_GREY, over_textbook);
    add_bars(p, "over the BLAS loop", 0, over_blas);
    add_guide(p, "level", 1, true);
}

void plot_backends(plot *p, const results *r)
{
    selection s = {0};
    for (const row *w = r->rows; w != r->end; w++)
        if (shows_backends(r, w))
            choose(&s, w);
    if (s.count == 0)
        return;
    begin(p, r, "Scalar against vector", (chart_axis){"speed-up over scalar", .unit = "x"},
          categories_of(p, &s, true));
    for (const row *vector = s.rows[0] + 1; vector != s.rows[0]->end; vector++) {
        double values[MOST_POINTS] = {0};
        for (size_t i = 0; i < s.count; i++)
            values[i] = speedup(results_find(r, s.rows[i]->trial, vector->contender), s.rows[i]);
        if (!vector->peer)
            add_bars(p, vector->contender, backend_style(r, vector), values);
    }
}

/* A line through one contender's rows in the selected trials, against the trials' sizes. */
static void add_throughput(plot *p, const selection *s, const results *r, const char *contender,
                           chart_series series)
{
    double x[MOST_POINTS];
    double y[MOST_POINTS];
    for (size_t i = 0; i < s->count; i++) {
        x[i] = p->figure.x.scale == CHART_BYTES ? s->rows[i]->bytes : s->rows[i]->items;
        y[i] = gigaflops(results_find(r, s->rows[i]->trial, contender));
    }
    series.count = s->count;
    series.x = x;
    series.y = y;
    add_series(p, series);
}

/* pla's backends, and those of its peers that compete with the best one. */
static void add_contenders(plot *p, const results *r, const char *group)
{
    const selection s = best_rows_in(r, group);
    if (s.count == 0)
        return;
    int peer_style = 3;
    for (const row *w = s.rows[0]->first; w != s.rows[0]->end; w++) {
        char name[64];
        snprintf(name, sizeof name, "%s%s", w->peer ? "" : "pla ", w->contender);
        if (!w->peer)
            add_throughput(p, &s, r, w->contender,
                           (chart_series){name, CHART_LINE_POINTS, .style = backend_style(r, w)});
        else if (!w->backend || strcmp(w->backend, r->backend) == 0)
            add_throughput(p, &s, r, w->contender,
                           (chart_series){name, CHART_LINE, .style = peer_style++});
    }
}

static const chart_axis size_axis = {"working set", .scale = CHART_BYTES};
static const chart_axis rate_axis = {"GFLOP/s", .from_zero = true};
static const char *const level_names[] = {"L1", "L2", "L3", "memory"};

void plot_sizes(plot *p, const results *r)
{
    begin(p, r, "f32 dot, from L1 to memory", size_axis, rate_axis);
    add_contenders(p, r, sized_group);
    for (size_t i = 0; i < COUNT(r->caches); i++)
        add_guide(p, level_names[i], r->caches[i], true);
}

void plot_short(plot *p, const results *r)
{
    begin(p, r, "f32 dot on short vectors", (chart_axis){"elements", .scale = CHART_LOG},
          (chart_axis){"GFLOP/s", .scale = CHART_LOG});
    if (best_rows_in(r, "dot-f32/short").count > 1)
        add_contenders(p, r, "dot-f32/short");
}

static const row *best_at_level(const results *r, const char *group, size_t level)
{
    char trial[64];
    snprintf(trial, sizeof trial, "%s/%s", group, level_names[level]);
    return results_find(r, trial, r->backend);
}

void plot_roofline(plot *p, const results *r)
{
    const double left = 0.05;
    const double right = 20;
    const double peak = gigaflops(results_find(r, "limit/peak/f32", r->backend));
    begin(p, r, "Roofline", (chart_axis){"FLOP per byte", CHART_LOG, left, .max = right},
          (chart_axis){"GFLOP/s", .scale = CHART_LOG});
    if (!(peak > 0))
        return;
    for (size_t level = 0; level < COUNT(level_names); level++) {
        const double bandwidth = gigabytes_per_second(best_at_level(r, "limit/load", level));
        if (!(bandwidth > 0))
            continue;
        char name[64];
        snprintf(name, sizeof name, "%s, %.0f GB/s", level_names[level], bandwidth);
        add_series(p, (chart_series){name, CHART_LINE, (int)level, 3,
                                     (double[]){left, peak / bandwidth, right},
                                     .y = (double[]){left * bandwidth, peak, peak}});
        add_series(p, (chart_series){
                          NULL, CHART_POINTS, (int)level, 2, (double[]){0.125, 0.25},
                          .y = (double[]){gigaflops(best_at_level(r, "dot-f64/cache", level)),
                                          gigaflops(best_at_level(r, "dot-f32/cache", level))}});
    }
    add_guide(p, "f64", 0.125, true);
    add_guide(p, "f32", 0.25, true);
}

static const char *machine_name(char name[96], const results *files, size_t i)
{
    snprintf(name, 96, "%zu. %.52s, %.16s", i + 1, files[i].cpu, files[i].backend);
    return name;
}

/* The machine with the most rows sets the points. */
static selection widest(const results *files, size_t count, bool training)
{
    selection most = {0};
    for (const results *r = files; r != files + count; r++) {
        const selection s = training ? headline_training(r) : best_rows_in(r, sized_group);
        if (!r->emulated && s.count > most.count)
            most = s;
    }
    return most;
}

void plot_machine_sizes(plot *p, const results *files, size_t count)
{
    const selection s = widest(files, count, false);
    begin(p, NULL, "f32 dot, by machine", size_axis, rate_axis);
    char name[96];
    for (size_t m = 0; m < count; m++)
        if (!files[m].emulated)
            add_throughput(
                p, &s, &files[m], files[m].backend,
                (chart_series){machine_name(name, files, m), CHART_LINE_POINTS, .style = (int)m});
}

void plot_machine_training(plot *p, const results *files, size_t count)
{
    const selection s = widest(files, count, true);
    begin(p, NULL, "Training, by machine",
          (chart_axis){"speed, the fastest being 100%", .unit = "%"}, categories_of(p, &s, false));
    double fastest[MOST_POINTS] = {0};
    for (const results *r = files; r != files + count; r++)
        for (size_t i = 0; i < s.count && !r->emulated; i++)
            fastest[i] =
                fmax(fastest[i], items_per_second(results_find(r, s.rows[i]->trial, r->backend)));
    for (size_t m = 0; m < count; m++) {
        char name[96];
        double values[MOST_POINTS] = {0};
        for (size_t i = 0; i < s.count; i++)
            values[i] =
                100 / fastest[i] *
                items_per_second(results_find(&files[m], s.rows[i]->trial, files[m].backend));
        if (!files[m].emulated)
            add_bars(p, machine_name(name, files, m), (int)m, values);
    }
}

table plot_table(const plot *p)
{
    const chart *figure = &p->figure;
    const bool bytes = figure->x.scale == CHART_BYTES;
    table t = {.title = figure->title};
    table_column(&t, figure->y.categories ? "work" : figure->x.label, !figure->y.categories);
    for (size_t k = 0; k < figure->series_count; k++)
        table_column(&t, p->series[k].name, true);
    for (size_t i = 0; i < p->series[0].count; i++) {
        if (figure->y.categories)
            cell_text(&t, p->categories[i]);
        else
            cell_number(&t, p->x[0][i] / (bytes ? 1024 : 1), 0, bytes ? " KiB" : "");
        for (size_t k = 0; k < figure->series_count; k++)
            cell_number(&t, p->y[k][i], 1, figure->x.unit ? figure->x.unit : "");
    }
    return t;
}

#include "results/plots.h"

#include "results/figures.h"

#include <math.h>
#include <string.h>

/* Adds the shared trials whose names start with `prefix`, and that have `contender` too. */
static void choose(plot *p, lineup l, const char *prefix, const char *contender)
{
    for (const row *w = l.files->rows; w != l.files->end && p->count < MOST_POINTS; w = w->end) {
        const row *best = shared_row(l, l.files, w->trial);
        if (best && starts_with(w->trial, prefix) && results_find(l.files, w->trial, contender)) {
            p->categories[p->count] = is_training(w) ? w->point : w->trial;
            p->rows[p->count++] = best;
        }
    }
}

static void begin(plot *p, lineup l, const char *title, chart_axis x, chart_axis y)
{
    bool trusted = true;
    for (size_t i = 0; i < l.count; i++)
        trusted &= !l.files[i].warning;
    const char *subtitle = printed("%s, one core%s", l.count > 1 ? "Best backends" : l.files->name,
                                   trusted ? "" : " (NOT TO BE TRUSTED)");
    p->figure = (chart){title, subtitle, .x = x, .y = y, .series = p->series, .guides = p->guides};
}

static void begin_bars(plot *p, lineup l, const char *title, chart_axis x)
{
    x.unit = "x";
    begin(p, l, title, x, (chart_axis){.categories = p->categories, .category_count = p->count});
    p->guides[p->figure.guide_count++] = (chart_guide){"level", 1, true};
}

/* Unless it has no value to show. */
static void add_series(plot *p, chart_series series)
{
    bool shown = false;
    for (size_t i = 0; i < series.count; i++)
        shown |= isfinite(series.y[i]) != 0;
    if (shown && p->figure.series_count < MOST_SERIES)
        p->series[p->figure.series_count++] = series;
}

/* A series through one contender's rows. Bars show the speed-up over the fastest of `base`, or
 * else over the first machine, and lines show GFLOP/s against size. */
static void add_contender(plot *p, const results *r, const char *contender, rival *base,
                          chart_series series)
{
    double *x = allocate(p->count, sizeof *x);
    double *y = allocate(p->count, sizeof *y);
    bool narrower = false;
    for (size_t i = 0; i < p->count; i++) {
        const row *w = results_find(r, p->rows[i]->trial, contender);
        const row *other = w && base ? fastest(w, base) : p->rows[i];
        narrower |= w && (base ? is_narrower(other, w) : is_narrower(w, other));
        x[i] = p->figure.x.scale == CHART_BYTES ? p->rows[i]->bytes : p->rows[i]->items;
        y[i] = series.mark == CHART_BARS ? speedup(w, other) : gigaflops(w);
    }
    const char *name = printed("%.80s%s", series.name, narrower ? " (narrower)" : "");
    add_series(p, (chart_series){name, series.mark, series.style, p->count,
                                 series.mark == CHART_BARS ? NULL : x, .y = y});
}

static void add_machines(plot *p, lineup l, rival *base, chart_mark mark)
{
    for (const results *r = l.files; r != l.files + l.count; r++)
        add_contender(p, r, r->backend, base,
                      (chart_series){printed("%c: %.60s", r->letter, r->name), mark,
                                     .style = r->letter - 'A'});
}

/* One machine's backends, and for lines the peers that compete with its best one. */
static void add_contenders(plot *p, lineup l, rival *base, chart_mark mark)
{
    const row *best = p->rows[0];
    if (l.count > 1)
        add_machines(p, l, base, mark);
    if (l.count > 1 || !best)
        return;
    int style = 1;
    for (const row *w = best->first; w != best->end; w++) {
        const bool scalar = strcmp(w->contender, "scalar") == 0;
        if (base ? !is_gated(w) || scalar : !is_gated(w) && !competes(w, best))
            continue;
        const int others = scalar ? CHART_GREY : style;
        style += w != best && !scalar;
        add_contender(p, l.files, w->contender, base,
                      (chart_series){w->contender, w->peer ? CHART_LINE : mark,
                                     .style = w == best ? 0 : others});
    }
}

static void plot_training(plot *p, lineup l)
{
    static const char *const groups[] = {"train/real/", "train/main/", "train/"};
    /* The scores bring a row or two of a group with them, which does not stand for it. */
    for (size_t i = 0; i < COUNT(groups) && p->count <= 2; i++) {
        p->count = 0;
        choose(p, l, groups[i], l.files->backend);
    }
    if (l.count > 1) {
        begin_bars(p, l, "Training", (chart_axis){.label = "relative speed"});
        add_machines(p, l, NULL, CHART_BARS);
        return;
    }
    begin_bars(p, l, "Training against the peers",
               (chart_axis){"pla's speed-up (log scale)", CHART_LOG, 0.5, .max = 2});
    add_contender(p, l.files, l.files->backend, is_textbook,
                  (chart_series){"over the textbook loop", CHART_BARS, .style = CHART_GREY});
    add_contender(p, l.files, l.files->backend, is_blas,
                  (chart_series){"over the BLAS loop", .mark = CHART_BARS});
    for (size_t k = 0; k < p->figure.series_count; k++) {
        for (size_t i = 0; i < p->count; i++) {
            p->figure.x.min = fmin(p->figure.x.min, 0.8 * p->series[k].y[i]);
            p->figure.x.max = fmax(p->figure.x.max, 1.8 * p->series[k].y[i]);
        }
    }
}

static void plot_backends(plot *p, lineup l)
{
    static const char *const prefixes[] = {"dot-f32/short/31",  "dot-f32/cache/",
                                           "dot-f64/cache/L1",  "axpy-f32/cache/L1",
                                           "rows-f32/wide/784", "train/"};
    for (size_t i = 0; i < COUNT(prefixes); i++)
        choose(p, l, prefixes[i], "scalar");
    begin_bars(p, l, "Scalar against vector", (chart_axis){.label = "speed-up"});
    add_contenders(p, l, is_scalar, CHART_BARS);
}

static void plot_sizes(plot *p, lineup l)
{
    choose(p, l, "dot-f32/size/", l.files->backend);
    begin(p, l, "f32 dot, from L1 to memory", (chart_axis){"working set", .scale = CHART_BYTES},
          (chart_axis){"GFLOP/s", .from_zero = true});
    add_contenders(p, l, NULL, CHART_LINE_POINTS);
    for (size_t i = 0; l.count == 1 && i < COUNT(l.files->caches); i++)
        if (l.files->caches[i] > 0)
            p->guides[p->figure.guide_count++] =
                (chart_guide){level_names[i], l.files->caches[i], true};
}

static void plot_short(plot *p, lineup l)
{
    choose(p, l, "dot-f32/short/", l.files->backend);
    begin(p, l, "f32 dot on short vectors", (chart_axis){"elements", .scale = CHART_LOG},
          (chart_axis){"GFLOP/s", .scale = CHART_LOG});
    if (p->count > 1)
        add_contenders(p, l, NULL, CHART_LINE_POINTS);
}

static const row *at_level(lineup l, const results *r, const char *group, size_t level)
{
    return shared_row(l, r, printed("%s/%s", group, level_names[level]));
}

static const double least_intensity = 0.05, most_intensity = 20;
static const double dot_intensities[] = {0.125, 0.25}; /* in f64 and in f32 */

#define COPY(array) memcpy(allocate(1, sizeof(array)), array, sizeof(array))

static void add_roof(plot *p, lineup l, const results *r, size_t level)
{
    const double peak = gigaflops(shared_row(l, r, "limit/peak/f32"));
    const double bandwidth = gigabytes_per_second(at_level(l, r, "limit/load", level));
    const int style = l.count > 1 ? r->letter - 'A' : (int)level;
    if (!(peak > 0 && bandwidth > 0))
        return;
    const char *name = printed("%s%s, %.0f GB/s", l.count > 1 ? printed("%c ", r->letter) : "",
                               level_names[level], bandwidth);
    const double x[] = {least_intensity, peak / bandwidth, most_intensity};
    const double y[] = {least_intensity * bandwidth, peak, peak};
    const double dots[] = {gigaflops(at_level(l, r, "dot-f64/cache", level)),
                           gigaflops(at_level(l, r, "dot-f32/cache", level))};
    add_series(p, (chart_series){name, CHART_LINE, style, COUNT(x), COPY(x), .y = COPY(y)});
    add_series(p, (chart_series){NULL, CHART_POINTS, style, 2, dot_intensities, .y = COPY(dots)});
}

static void plot_roofline(plot *p, lineup l)
{
    begin(p, l, "Roofline",
          (chart_axis){"FLOP per byte", CHART_LOG, least_intensity, .max = most_intensity},
          (chart_axis){"GFLOP/s", .scale = CHART_LOG});
    /* Several machines leave room for the first and the last level only. */
    const size_t step = l.count > 1 ? LEVELS - 1 : 1;
    for (const results *r = l.files; r != l.files + l.count; r++)
        for (size_t level = 0; level < LEVELS; level += step)
            add_roof(p, l, r, level);
    p->guides[p->figure.guide_count++] = (chart_guide){"f64", dot_intensities[0], true};
    p->guides[p->figure.guide_count++] = (chart_guide){"f32", dot_intensities[1], true};
}

const chart_kind chart_kinds[] = {
    {"training",
     "Whole runs in file order, with the very same updates on every machine. A name gives the "
     "data, rows x features, the element type and the limit on epochs.",
     plot_training},
    {"backends",
     "Against the fastest scalar loop. A kernel's name ends in its length, or in its data's cache.",
     plot_backends},
    {"sizes", "Beyond L1, speed follows the bandwidth of the level that holds both vectors.",
     plot_sizes},
    {"short", "At the lengths of most rows, the cost of the call and of the last elements decides.",
     plot_short},
    {"roofline",
     "Lines are measured limits: load bandwidth, and then the peak f32 rate. Points are dot in f64 "
     "and f32, with its data in each level.",
     plot_roofline},
    {0}};

#include "chart/axis.h"

#include <math.h>

/* Ranges stay within this, so that their widths and margins are finite. */
static const double FARTHEST = 1e307;

static bool is_logarithmic(const chart_axis *axis)
{
    return axis->scale == CHART_LOG || axis->scale == CHART_BYTES;
}

static double transform(const chart_axis *axis, double value)
{
    const double t = is_logarithmic(axis) ? log10(value) : value;
    return isfinite(t) ? fmax(-FARTHEST, fmin(t, FARTHEST)) : NAN;
}

static void include(ruler *scale, double value)
{
    scale->low = fmin(scale->low, transform(scale->axis, value));
    scale->high = fmax(scale->high, transform(scale->axis, value));
}

/* Returns whether the series stands on this axis's baseline. */
static bool include_series(ruler *scale, const chart_series *series, bool horizontal)
{
    const bool bars = series->mark == CHART_BARS;
    const bool histogram = series->mark == CHART_HISTOGRAM;
    const double *values = horizontal && !bars ? series->x : series->y;
    const size_t count = series->count + (histogram && horizontal && series->count);
    for (size_t i = 0; i < count && !series->outside; i++)
        include(scale, values[i]);
    return bars || (histogram && !horizontal);
}

static void fit_contents(ruler *scale, const chart *figure)
{
    const chart_axis *axis = scale->axis;
    const bool horizontal = axis == &figure->x;
    bool standing = false;
    for (size_t i = 0; i < figure->series_count; i++)
        standing |= include_series(scale, &figure->series[i], horizontal);
    for (size_t i = 0; i < figure->guide_count; i++)
        if (figure->guides[i].vertical == horizontal)
            include(scale, figure->guides[i].value);
    const bool grounded = (standing || axis->from_zero) && !is_logarithmic(axis);
    if (grounded)
        include(scale, 0);
    if (standing && is_logarithmic(axis))
        scale->low = floor(scale->low - 0.05);

    const double margin = (scale->high - scale->low) * (standing ? 0.11 : 0.035);
    if (grounded ? scale->low < 0 : !standing)
        scale->low -= margin;
    scale->high += margin;
}

ruler ruler_fit(const chart *figure, const chart_axis *axis)
{
    ruler scale = {.axis = axis, .low = NAN, .high = NAN};
    if (axis->categories) {
        scale.low = -0.5;
        scale.high = (double)axis->category_count - 0.5;
    } else if (axis->min != axis->max) {
        include(&scale, axis->min);
        include(&scale, axis->max);
    } else {
        fit_contents(&scale, figure);
    }
    if (isnan(scale.low))
        scale.low = scale.high = 0;
    if (scale.high - scale.low <= fabs(scale.high) * 1e-12 + 1e-300) {
        const double reach = fmax(1, fabs(scale.high) / 8);
        scale.low -= scale.low == 0 ? 0 : reach;
        scale.high += reach;
    }
    return scale;
}

double ruler_position(const ruler *scale, double value)
{
    const double along = (transform(scale->axis, value) - scale->low) / (scale->high - scale->low);
    if (isnan(along))
        return NAN;
    /* Renderers drop paths with enormous coordinates. */
    return scale->start + fmax(-100, fmin(along, 100)) * (scale->end - scale->start);
}

double ruler_baseline(const ruler *scale)
{
    if (is_logarithmic(scale->axis))
        return scale->start;
    return ruler_position(scale, fmax(scale->low, fmin(0, scale->high)));
}

static void add_tick(ruler *scale, double value, double shown, const char *suffix)
{
    const double at = transform(scale->axis, value);
    const double slack = (scale->high - scale->low) * 1e-9;
    if (!(at >= scale->low - slack && at <= scale->high + slack) || scale->tick_count == MAX_TICKS)
        return;
    tick *added = &scale->ticks[scale->tick_count++];
    added->value = value;
    snprintf(added->label, sizeof added->label, "%s%.14g%s%s", shown < 0 ? "\u2212" : "",
             fabs(shown), suffix, scale->axis->unit ? scale->axis->unit : "");
}

/* `size` picks the suffix, so that the ticks of a linear axis can share one. */
static void add_decimal_tick(ruler *scale, double value, double size)
{
    static const char *const suffixes[] = {"", "k", "M", "G", "T"};
    const int thousands = size >= 1e4 && size < 1e15 && value != 0 ? (int)log10(size) / 3 : 0;
    add_tick(scale, value, value / pow(1000, thousands), suffixes[thousands]);
}

static void choose_linear_ticks(ruler *scale, double low, double high, double wanted)
{
    const double rough = fmax((high - low) / wanted, scale->axis->scale == CHART_COUNT);
    const double power = pow(10, floor(log10(rough)));
    const double ratio = rough / power;
    const double step = power * (1 + (ratio > 1.4) + 3 * (ratio > 3) + 5 * (ratio > 7));
    for (int i = 0; i < MAX_TICKS; i++)
        add_decimal_tick(scale, (floor(low / step) + i) * step, fmax(fabs(low), fabs(high)));
}

static void choose_log_ticks(ruler *scale, double wanted)
{
    static const double multiples[] = {1, 2, 5};
    const double decades = scale->high - scale->low;
    const int stride = (int)ceil(decades / (1.3 * wanted));
    const int per_decade = decades * 3 <= 1.4 * wanted ? 3 : 1;
    for (int e = (int)floor(scale->low / stride) * stride; e <= scale->high; e += stride)
        for (int i = 0; i < per_decade; i++)
            add_decimal_tick(scale, multiples[i] * pow(10, e), multiples[i] * pow(10, e));
}

static void choose_byte_ticks(ruler *scale, double wanted)
{
    static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB"};
    const int stride = (int)ceil((scale->high - scale->low) / log10(2) / (1.15 * wanted));
    for (int e = 0; e < 60; e += stride)
        add_tick(scale, ldexp(1, e), ldexp(1, e % 10), units[e / 10]);
}

void ruler_choose_ticks(ruler *scale, double wanted)
{
    wanted = fmax(2, fmin(wanted, 12));
    if (scale->axis->categories)
        return;
    if (scale->axis->scale == CHART_BYTES)
        choose_byte_ticks(scale, wanted);
    else if (scale->axis->scale != CHART_LOG)
        choose_linear_ticks(scale, scale->low, scale->high, wanted);
    else if (scale->high - scale->low < 0.8)
        choose_linear_ticks(scale, pow(10, scale->low), pow(10, scale->high), wanted);
    else
        choose_log_ticks(scale, wanted);
}

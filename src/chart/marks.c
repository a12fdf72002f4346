#include "chart/marks.h"

#include "chart/text.h"

#include <math.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* Okabe and Ito's palette without its yellow, which is too pale on white. The three lists have
 * coprime lengths, so a colour comes back with another dash and marker. */
static const char *const COLOURS[] = {"#0072b2", "#e69f00", "#009e73", "#d55e00",
                                      "#cc79a7", "#56b4e9", "#4d4d4d"};
static const char *const DASHES[] = {"none", "8 4", "2 3", "10 3 2 3", "4 4", "14 4"};
/* Each outline starts from the marker's centre. */
static const char *const MARKERS[] = {"m-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0", "m0-4l3.7 6.5h-7.4z",
                                      "m-2.7-2.7h5.4v5.4h-5.4z", "m0-4l4 4-4 4-4-4z",
                                      "m0 4l3.7-6.5h-7.4z"};
static const double RING_RADIUS = 5.5;
static const double ARROW_LENGTH = 22;

static const char *colour_of(const chart_series *series)
{
    static const char *const plain[] = {
        [-CHART_INK] = INK, [-CHART_GREY] = "#8c959f", [-CHART_ACCENT] = "#c2185b"};
    return series->style < 0 ? plain[-series->style]
                             : COLOURS[(size_t)series->style % LENGTH(COLOURS)];
}

static size_t variant(const chart_series *series, size_t choices)
{
    return series->style < 0 ? 0 : (size_t)series->style % choices;
}

static void begin_path(FILE *out, const chart_series *series, chart_mark mark)
{
    const char *colour = colour_of(series);
    const bool faint = series->style == CHART_GREY || series->fade > 0.5;
    const size_t pattern = series->style == CHART_ACCENT ? 1 : variant(series, LENGTH(DASHES));
    const char *dash = DASHES[faint ? 0 : pattern];
    fprintf(out, "<path opacity=\"%.2g\" ", 1 - series->fade);
    if (mark == CHART_LINE)
        fprintf(out, "fill=\"none\" stroke=\"%s\" stroke-width=\"%g\" stroke-dasharray=\"%s\"",
                colour, (faint ? 1 : 2) + series->bold, dash);
    else if (mark == CHART_HISTOGRAM)
        fprintf(out,
                "fill=\"%s\" fill-opacity=\".4\" stroke=\"%s\" stroke-width=\"1.5\" "
                "stroke-dasharray=\"%s\"",
                colour, colour, dash);
    else if (mark == CHART_RINGS)
        fprintf(out, "fill=\"none\" stroke=\"%s\" stroke-width=\"%g\"", colour,
                1 + series->bold / 4);
    else if (mark == CHART_AREA)
        fprintf(out, "fill=\"%s\" fill-opacity=\".14\"", colour);
    else if (series->bold > 0 || mark == CHART_NORMAL)
        fprintf(out, "fill=\"%s\" stroke=\"%s\" stroke-width=\"%g\"", colour, colour,
                fmax(1.5, 2 * series->bold));
    else
        fprintf(out, "fill=\"%s\"", colour);
    fprintf(out, " d=\"");
}

static void end_path(FILE *out)
{
    fprintf(out, "\"/>\n");
}

static void add_marker(FILE *out, const chart_series *series, double x, double y)
{
    const double r = RING_RADIUS + series->bold;
    fprintf(out, "M%.1f %.1f", x, y);
    if (series->mark == CHART_RINGS)
        fprintf(out, "m-%g 0a%g %g 0 1 0 %g 0a%g %g 0 1 0-%g 0", r, r, r, 2 * r, r, r, 2 * r);
    else
        fputs(MARKERS[variant(series, LENGTH(MARKERS))], out);
}

/* (dx, dy) has length 1. */
static void add_arrow(FILE *out, double x, double y, double dx, double dy)
{
    const double shaft = ARROW_LENGTH - 7;
    fprintf(out, "M%.1f %.1fl%.1f %.1f", x, y, shaft * dx, shaft * dy);
    fprintf(out, "m%.1f %.1fl%.1f %.1f %.1f %.1fz", 3 * dy, -3 * dx, -6 * dy, 6 * dx,
            7 * dx + 3 * dy, 7 * dy - 3 * dx);
}

/* The right angle is the picture's, whatever the scales of the axes. */
static void draw_normal(const canvas *plot, const chart_series *series)
{
    if (series->count < 2)
        return;
    const double x = ruler_position(&plot->x, series->x[0]);
    const double y = ruler_position(&plot->y, series->y[0]);
    const double dx = ruler_position(&plot->x, series->x[1]) - x;
    const double dy = ruler_position(&plot->y, series->y[1]) - y;
    const double length = hypot(dx, dy);
    if (!(length > 0))
        return;
    begin_path(plot->out, series, CHART_NORMAL);
    add_arrow(plot->out, x + dx / 2, y + dy / 2, dy / length, -dx / length);
    end_path(plot->out);
}

/* Only the first marker in each cell of a fine grid is drawn. */
static void draw_points(const canvas *plot, const chart_series *series)
{
    enum { CELLS = 200 };
    bool taken[CELLS + 1][CELLS + 1] = {0};
    begin_path(plot->out, series, series->mark == CHART_RINGS ? CHART_RINGS : CHART_POINTS);
    for (size_t i = 0; i < series->count; i++) {
        const double x = ruler_position(&plot->x, series->x[i]);
        const double y = ruler_position(&plot->y, series->y[i]);
        const double column = round((x - plot->left) / (plot->right - plot->left) * CELLS);
        const double row = round((y - plot->top) / (plot->bottom - plot->top) * CELLS);
        if (!(column >= 0 && column <= CELLS && row >= 0 && row <= CELLS) ||
            taken[(int)row][(int)column])
            continue;
        taken[(int)row][(int)column] = true;
        add_marker(plot->out, series, x, y);
    }
    end_path(plot->out);
}

/* Points that follow one another within half a pixel across become one stroke through their
 * extremes, which looks the same. */
static void draw_line(const canvas *plot, const chart_series *series)
{
    begin_path(plot->out, series, series->mark == CHART_AREA ? CHART_AREA : CHART_LINE);
    bool joined = false;
    for (size_t i = 0; i < series->count;) {
        const double x = ruler_position(&plot->x, series->x[i]);
        double y = ruler_position(&plot->y, series->y[i++]);
        if (isnan(x) || isnan(y)) {
            joined = false;
            continue;
        }
        fprintf(plot->out, "%c%.1f %.1f", joined ? 'L' : 'M', x, y);
        joined = true;
        double least = y;
        double most = y;
        for (; i < series->count && fabs(ruler_position(&plot->x, series->x[i]) - x) < 0.5; i++) {
            const double next = ruler_position(&plot->y, series->y[i]);
            if (isnan(next))
                break;
            y = next;
            least = fmin(least, y);
            most = fmax(most, y);
        }
        if (most - least > 0.1)
            fprintf(plot->out, "V%.1fV%.1fV%.1f", least, most, y);
    }
    end_path(plot->out);
}

static void draw_histogram(const canvas *plot, const chart_series *series)
{
    const double base = ruler_baseline(&plot->y);
    begin_path(plot->out, series, CHART_HISTOGRAM);
    bool open = false;
    for (size_t i = 0; i < series->count; i++) {
        const double left = ruler_position(&plot->x, series->x[i]);
        const double right = ruler_position(&plot->x, series->x[i + 1]);
        const double top = ruler_position(&plot->y, series->y[i]);
        const bool filled = !isnan(left + right + top) && top != base;
        if (filled && !open)
            fprintf(plot->out, "M%.1f %.1f", left, base);
        if (filled) /* even a count of one in a million shows */
            fprintf(plot->out, "V%.1fH%.1f", fmin(top, base - 2), right);
        else if (open)
            fprintf(plot->out, "V%.1f", base);
        open = filled;
    }
    if (open)
        fprintf(plot->out, "V%.1f", base);
    end_path(plot->out);
}

size_t count_bar_series(const chart_series *series, size_t count)
{
    size_t bars = 0;
    for (size_t i = 0; i < count; i++)
        bars += series[i].mark == CHART_BARS;
    return bars;
}

static void label_bar(const canvas *plot, double value, double centre, double tip, double breadth)
{
    const bool flat = plot->figure->y.categories;
    const char *unit = flat ? plot->x.axis->unit : plot->y.axis->unit;
    char label[48];
    snprintf(label, sizeof label, fabs(value) >= 100 && fabs(value) < 1e7 ? "%.0f%s" : "%.3g%s",
             value, unit ? unit : "");
    text_style style = {.size = 10.5, .anchor = "middle", .colour = SOFT_INK};
    if (flat && breadth >= 9) {
        style.anchor = value < 0 ? "end" : "start";
        text_write(plot->out, tip + copysign(4, value), centre + 3.7, label, style);
    } else if (!flat && text_width(label, style.size) <= breadth + 2) {
        text_write(plot->out, centre, tip + (value < 0 ? 12 : -4), label, style);
    }
}

static void draw_bars(const canvas *plot, const chart_series *series)
{
    const chart *figure = plot->figure;
    const bool flat = figure->y.categories;
    const ruler *places = flat ? &plot->y : &plot->x;
    const ruler *values = flat ? &plot->x : &plot->y;
    const double group = (double)count_bar_series(figure->series, figure->series_count);
    const double rank = (double)count_bar_series(figure->series, (size_t)(series - figure->series));
    const double breadth = (ruler_position(places, 1) - ruler_position(places, 0)) * 0.78 / group;
    const double base = ruler_baseline(values);
    for (size_t i = 0; i < series->count; i++) {
        const double edge = ruler_position(places, (double)i) + (rank - group / 2) * breadth;
        const double tip = ruler_position(values, series->y[i]);
        if (isnan(tip))
            continue;
        begin_path(plot->out, series, CHART_BARS);
        if (flat)
            fprintf(plot->out, "M%.1f %.1fH%.1fv%.1fH%.1fz", base, edge, tip, breadth * 0.92, base);
        else
            fprintf(plot->out, "M%.1f %.1fV%.1fh%.1fV%.1fz", edge, base, tip, breadth * 0.92, base);
        end_path(plot->out);
        label_bar(plot, series->y[i], edge + breadth * 0.46, tip, breadth);
    }
}

static bool has_line(const chart_series *series)
{
    return series->mark == CHART_LINE || series->mark == CHART_LINE_POINTS;
}

void draw_series(const canvas *plot, const chart_series *series)
{
    if (has_line(series) || series->mark == CHART_AREA)
        draw_line(plot, series);
    if (series->mark == CHART_NORMAL)
        draw_normal(plot, series);
    else if (series->mark == CHART_BARS)
        draw_bars(plot, series);
    else if (series->mark == CHART_HISTOGRAM)
        draw_histogram(plot, series);
    else if (series->mark != CHART_LINE && series->mark != CHART_AREA)
        draw_points(plot, series);
}

void draw_key(FILE *out, const chart_series *series, double x, double y)
{
    if (has_line(series)) {
        begin_path(out, series, CHART_LINE);
        fprintf(out, "M%.1f %.1fh%d", x, y, KEY_WIDTH);
        end_path(out);
    }
    if (series->mark == CHART_LINE)
        return;
    chart_series key = *series;
    key.bold = fmin(key.bold, key.mark == CHART_RINGS ? 1.5 : 1); /* to fit the legend's row */
    begin_path(out, &key, key.mark);
    if (key.mark == CHART_NORMAL)
        add_arrow(out, x + KEY_WIDTH - ARROW_LENGTH, y, 1, 0);
    else if (key.mark == CHART_BARS || key.mark == CHART_HISTOGRAM || key.mark == CHART_AREA)
        fprintf(out, "M%.1f %.1fh-18v11h18z", x + KEY_WIDTH, y - 5.5);
    else
        add_marker(out, &key, x + (has_line(series) ? KEY_WIDTH / 2.0 : KEY_WIDTH - 6), y);
    end_path(out);
}

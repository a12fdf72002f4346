/* The layout of a chart, and everything round its series: titles, legend, axes and guides. */
#include "chart/chart.h"

#include "chart/marks.h"
#include "chart/text.h"

#include <math.h>

static const double PAD = 16;
static const double TICK_SIZE = 11.5;
static const double LABEL_SIZE = 12.5;
static const double LEGEND_ROW = 20;
static const double SLANTED_ROOM = 130;

static double chart_width(const chart *figure)
{
    return figure->width ? figure->width : 720;
}

static double titles_height(const chart *figure)
{
    return PAD + (figure->title ? 22 : 0) + (figure->subtitle ? 20 : 0) +
           CHART_NOTE_HEIGHT * (double)figure->note_count;
}

/* Flows the keys into rows, and returns their height. With no stream it only measures. */
static double flow_legend(FILE *out, const chart *figure)
{
    const double room = (chart_width(figure) - 2 * PAD) * 0.6;
    const text_style style = {.size = 12, .anchor = "start", .colour = INK, .room = room};
    double x = INFINITY;
    double height = 0;
    for (size_t i = 0; i < figure->series_count; i++) {
        const chart_series *series = &figure->series[i];
        if (!series->name)
            continue;
        const double width = KEY_WIDTH + 6 + fmin(text_width(series->name, style.size), room);
        if (x + width > chart_width(figure) - PAD) {
            x = PAD;
            height += LEGEND_ROW;
        }
        if (out) {
            const double y = titles_height(figure) + height - 8;
            draw_key(out, series, x, y);
            text_write(out, x + KEY_WIDTH + 6, y + 4, series->name, style);
        }
        x += width + 14;
    }
    return height;
}

static size_t label_count(const ruler *scale)
{
    return scale->axis->categories ? scale->axis->category_count : scale->tick_count;
}

static const char *label_text(const ruler *scale, size_t i)
{
    return scale->axis->categories ? scale->axis->categories[i] : scale->ticks[i].label;
}

static double label_position(const ruler *scale, size_t i)
{
    return ruler_position(scale, scale->axis->categories ? (double)i : scale->ticks[i].value);
}

static double widest_label(const ruler *scale)
{
    double widest = 0;
    for (size_t i = 0; i < label_count(scale); i++)
        widest = fmax(widest, text_width(label_text(scale, i), TICK_SIZE));
    return widest;
}

static bool labels_must_slant(const canvas *plot)
{
    return label_count(&plot->x) > 1 &&
           widest_label(&plot->x) + 4 > label_position(&plot->x, 1) - label_position(&plot->x, 0);
}

static double natural_plot_height(const chart *figure)
{
    if (!figure->y.categories)
        return round(chart_width(figure) * 0.5);
    const size_t bars = count_bar_series(figure->series, figure->series_count);
    return (double)figure->y.category_count * fmax(26, 8 + 15 * (double)bars) + 1;
}

/* Places the plot area, and returns the height of the whole chart. */
static double lay_out(canvas *plot)
{
    const chart *figure = plot->figure;
    double below = 24 + (figure->x.label ? 22 : 0) + PAD / 2;
    const double above = figure->guide_count || figure->remark ? 20 : 8;
    plot->top = titles_height(figure) + flow_legend(NULL, figure) + above;
    const double inner =
        figure->height ? figure->height - plot->top - below : natural_plot_height(figure);
    ruler_choose_ticks(&plot->y, inner / 55);

    /* A least width keeps the axes of stacked charts in line. */
    const double labels = fmax(widest_label(&plot->y), text_width("0000", TICK_SIZE));
    plot->left =
        round(PAD + (figure->y.label ? 20 : 0) + 8 + fmin(labels, chart_width(figure) * 0.4));
    plot->right = chart_width(figure) - PAD - 10;
    plot->x.start = plot->left;
    plot->x.end = plot->right;
    ruler_choose_ticks(&plot->x, (plot->right - plot->left) / 85);

    if (labels_must_slant(plot))
        below += round(0.57 * fmin(widest_label(&plot->x), SLANTED_ROOM));
    const double height = figure->height ? figure->height : plot->top + inner + below;
    plot->bottom = fmax(height - below, plot->top + 1);
    plot->y.start = figure->y.categories ? plot->top : plot->bottom;
    plot->y.end = figure->y.categories ? plot->bottom : plot->top;
    return height;
}

static void draw_rule(const canvas *plot, bool vertical, double at, const char *attributes)
{
    if (vertical)
        fprintf(plot->out, "<path d=\"M%.1f %gV%g\" %s/>\n", at, plot->top, plot->bottom,
                attributes);
    else
        fprintf(plot->out, "<path d=\"M%g %.1fH%g\" %s/>\n", plot->left, at, plot->right,
                attributes);
}

static void draw_grid(const canvas *plot, const ruler *scale)
{
    for (size_t i = 0; i < scale->tick_count; i++)
        draw_rule(plot, scale == &plot->x, label_position(scale, i), "stroke=\"#e6e9ed\"");
}

static void draw_x_axis(const canvas *plot, double height)
{
    const bool slant = labels_must_slant(plot);
    text_style style = {.size = TICK_SIZE, .anchor = slant ? "end" : "middle", .colour = SOFT_INK};
    for (size_t i = 0; i < label_count(&plot->x); i++) {
        const double x = label_position(&plot->x, i);
        style.angle = slant ? -35 : 0;
        style.room = slant ? fmin(SLANTED_ROOM, x / 0.82) : 0;
        text_write(plot->out, x, plot->bottom + 17, label_text(&plot->x, i), style);
    }
    draw_grid(plot, &plot->x);
    draw_rule(plot, false, plot->bottom, "stroke=\"#8c959f\"");
    text_write(plot->out, (plot->left + plot->right) / 2, height - 14, plot->x.axis->label,
               (text_style){LABEL_SIZE, "middle", INK, .room = plot->right - plot->left});
}

static void draw_y_axis(const canvas *plot)
{
    const text_style style = {TICK_SIZE, "end", SOFT_INK, .room = chart_width(plot->figure) * 0.4};
    for (size_t i = 0; i < label_count(&plot->y); i++)
        text_write(plot->out, plot->left - 8, label_position(&plot->y, i) + 4,
                   label_text(&plot->y, i), style);
    draw_grid(plot, &plot->y);
    draw_rule(plot, true, plot->left, "stroke=\"#8c959f\"");
    text_write(
        plot->out, PAD + 9, (plot->top + plot->bottom) / 2, plot->y.axis->label,
        (text_style){LABEL_SIZE, "middle", INK, plot->bottom - plot->top + 60, .angle = -90});
}

static void draw_guide(const canvas *plot, const chart_guide *guide)
{
    const ruler *scale = guide->vertical ? &plot->x : &plot->y;
    const double at = ruler_position(scale, guide->value);
    if (!((at - scale->start) * (at - scale->end) <= 0))
        return;
    draw_rule(plot, guide->vertical, at, "stroke=\"" SOFT_INK "\" stroke-dasharray=\"4 3\"");
    text_style style = {.size = 11, .anchor = "end", .colour = SOFT_INK};
    if (!guide->vertical) {
        text_write(plot->out, plot->right - 4, at - 5, guide->label, style);
        return;
    }
    /* Above the plot area, the label is clear of the series. */
    style.anchor = at + text_width(guide->label, style.size) / 2 > plot->right ? "end" : "middle";
    text_write(plot->out, at, plot->top - 4, guide->label, style);
}

/* A nested viewport clips without the id that a clipPath needs. */
static void draw_contents(const canvas *plot)
{
    const double width = plot->right - plot->left;
    const double height = plot->bottom - plot->top;
    fprintf(plot->out,
            "<svg x=\"%g\" y=\"%g\" width=\"%g\" height=\"%g\" viewBox=\"%g %g %g %g\" "
            "stroke-linejoin=\"round\">\n",
            plot->left, plot->top, width, height, plot->left, plot->top, width, height);
    for (size_t i = 0; i < plot->figure->series_count; i++)
        draw_series(plot, &plot->figure->series[i]);
    fprintf(plot->out, "</svg>\n");
    text_write(plot->out, plot->left + width / 2, plot->top - 5, plot->figure->remark,
               (text_style){12, "middle", INK, width, .weight = 600});
    for (size_t i = 0; i < plot->figure->guide_count; i++)
        draw_guide(plot, &plot->figure->guides[i]);
}

static void draw_heading(FILE *out, const chart *figure, double height)
{
    const double width = chart_width(figure);
    fprintf(out, "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 %g %g\"", width, height);
    if (!figure->embedded)
        fprintf(out, " width=\"%g\" height=\"%g\"", width, height);
    fprintf(out, " role=\"img\" aria-label=\"");
    chart_escape(out, figure->title ? figure->title : "Chart");
    fprintf(out, "\" font-family=\"Helvetica, Arial, sans-serif\">\n"
                 "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n");
    text_write(out, PAD, PAD + 13, figure->title,
               (text_style){width < 480 ? 13 : 16, "start", INK, width - 3 * PAD, .weight = 600});
    const text_style style = {12, "start", SOFT_INK, .room = width - PAD};
    const double y = titles_height(figure) - 8 - CHART_NOTE_HEIGHT * (double)figure->note_count;
    text_write(out, PAD, y, figure->subtitle, style);
    for (size_t i = 0; i < figure->note_count; i++)
        text_write(out, PAD, y + CHART_NOTE_HEIGHT * (double)(i + 1), figure->notes[i], style);
}

void chart_write(FILE *out, const chart *figure)
{
    canvas plot = {out, figure, ruler_fit(figure, &figure->x), .y = ruler_fit(figure, &figure->y)};
    const double height = lay_out(&plot);
    draw_heading(out, figure, height);
    flow_legend(out, figure);
    draw_y_axis(&plot);
    draw_x_axis(&plot, height);
    draw_contents(&plot);
    fprintf(out, "</svg>\n");
}

void chart_write_grid(FILE *out, const chart *heading, const chart *panels, size_t count,
                      size_t columns)
{
    chart whole = *heading;
    whole.width = panels->width * (int)columns;
    const double top = titles_height(&whole) + flow_legend(NULL, &whole);
    const size_t rows = (count + columns - 1) / columns;
    draw_heading(out, &whole, top + (double)rows * panels->height);
    flow_legend(out, &whole);
    for (size_t i = 0; i < count; i++) {
        const size_t row = i / columns;
        fprintf(out, "<g transform=\"translate(%g %g)\">\n", (double)(i % columns) * panels->width,
                top + (double)row * panels->height);
        chart_write(out, &panels[i]);
        fprintf(out, "</g>\n");
    }
    fprintf(out, "</svg>\n");
}

/* SVG charts. Describe one with designated initializers, in which zero is always a sound default,
 * and call chart_write. Everything is borrowed, and any text is safe to pass. */
#ifndef PLA_CHART_CHART_H
#define PLA_CHART_CHART_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef enum chart_scale {
    CHART_LINEAR,
    CHART_COUNT, /* linear, with ticks at whole numbers only */
    CHART_LOG,   /* ticks at powers of 10, or at 1, 2 and 5 times them over a short range */
    CHART_BYTES  /* logarithmic, with ticks such as "32 KiB" */
} chart_scale;

typedef struct chart_axis {
    const char *label;
    chart_scale scale;
    double min, max;  /* if equal, the range fits the series and this axis's guides */
    bool from_zero;   /* a fitted linear range includes 0, as it always does under bars */
    const char *unit; /* follows each tick's number and each bar's value, such as "%" */
    /* If set, category i lies at coordinate i. On the y axis they run downwards and bars lie flat,
     * which suits long names. */
    const char *const *categories;
    size_t category_count;
} chart_axis;

typedef enum chart_mark {
    CHART_LINE,
    CHART_LINE_POINTS,
    CHART_POINTS,
    CHART_RINGS,    /* a ring round each point, to single out points of other series */
    CHART_AREA,     /* a pale polygon */
    CHART_NORMAL,   /* a short arrow from the middle of the first two points, to their left */
    CHART_BARS,     /* y[i] is the value of category i, on either axis; several series group */
    CHART_HISTOGRAM /* y[i] is the count between x[i] and x[i + 1], so x has count + 1 values */
} chart_mark;

/* Styles from 0 each have their own colour, dash and marker, and repeat only in combination. */
enum { CHART_INK = -1, CHART_GREY = -2, CHART_ACCENT = -3 };

/* A value that is not finite, or not positive on a logarithmic axis, is left out and breaks a
 * line. Marks that would hide one another are thinned, so a long series stays a small file. */
typedef struct chart_series {
    const char *name; /* for the legend; NULL leaves it out */
    chart_mark mark;
    int style;
    size_t count;
    const double *x, *y;
    double fade;  /* from 0, opaque, to 1, invisible; a line past 0.5 is thin and solid */
    bool outside; /* does not count when a range is fitted; it is clipped to the plot */
    double bold;  /* pixels added to a line's width, or to the radius of a marker or a ring */
} chart_series;

/* A labelled reference line across the plot, such as a cache size or a ratio of 1. */
typedef struct chart_guide {
    const char *label;
    double value;
    bool vertical; /* at x = value, and otherwise at y = value */
} chart_guide;

typedef struct chart {
    const char *title, *subtitle;
    int width, height; /* of the viewBox; by default 720 wide, and as high as the content needs */
    bool embedded;     /* for HTML: no fixed size, so that it takes its container's width */
    chart_axis x, y;
    const chart_series *series; /* drawn in order */
    size_t series_count;
    const chart_guide *guides;
    size_t guide_count;
    const char *const *notes; /* further lines under the subtitle */
    size_t note_count;
    const char *remark; /* a bold line just above the plot area */
} chart;

enum { CHART_NOTE_HEIGHT = 16 };

/* Writes one <svg> element, which has no ids, scripts or style sheets to clash with a page's. It
 * allocates nothing. The caller checks the stream for errors. */
void chart_write(FILE *out, const chart *figure);

/* Writes `count` panels, `columns` to a row, as one <svg> element. All panels have the first one's
 * width and height, which must be set. `heading` gives only the titles and the legend. */
void chart_write_grid(FILE *out, const chart *heading, const chart *panels, size_t count,
                      size_t columns);

/* Writes text for XML or HTML content or a quoted attribute. Control characters and bytes that are
 * not UTF-8 become U+FFFD. */
void chart_escape(FILE *out, const char *text);

#endif

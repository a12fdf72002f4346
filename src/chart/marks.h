/* Drawing a series, and its key in the legend. */
#ifndef PLA_CHART_MARKS_H
#define PLA_CHART_MARKS_H

#include "chart/axis.h"

#define INK "#1f2328"
#define SOFT_INK "#57606a"

enum { KEY_WIDTH = 26 };

typedef struct canvas {
    FILE *out;
    const chart *figure;
    ruler x, y;
    double left, top, right, bottom; /* of the plot area */
} canvas;

size_t count_bar_series(const chart_series *series, size_t count);

void draw_series(const canvas *plot, const chart_series *series);

/* The key spans KEY_WIDTH from x, and is centred on y. */
void draw_key(FILE *out, const chart_series *series, double x, double y);

#endif

/* From values to positions: an axis's range and its ticks. */
#ifndef PLA_CHART_AXIS_H
#define PLA_CHART_AXIS_H

#include "chart/chart.h"

enum { MAX_TICKS = 24 };

typedef struct tick {
    double value;
    char label[48];
} tick;

typedef struct ruler {
    const chart_axis *axis;
    double low, high;  /* the range; on a logarithmic axis, as logarithms */
    double start, end; /* where low and high are drawn */
    size_t tick_count;
    tick ticks[MAX_TICKS];
} ruler;

/* Finds the range of one of the figure's two axes. */
ruler ruler_fit(const chart *figure, const chart_axis *axis);

/* Chooses round values, about `wanted` of them. Categories need none. */
void ruler_choose_ticks(ruler *scale, double wanted);

/* Where a value is drawn, or NaN if it cannot be. */
double ruler_position(const ruler *scale, double value);

/* Where bars start: at zero if the axis shows it, and otherwise at the nearer end. */
double ruler_baseline(const ruler *scale);

#endif

/* A growing list of points for a chart. */
#ifndef PLA_CLI_PLOT_POINTS_H
#define PLA_CLI_PLOT_POINTS_H

#include "chart/chart.h"

/* Starts as zeros. */
typedef struct point_list {
    double *x, *y;
    size_t count, capacity;
} point_list;

void add_point(point_list *list, double x, double y);

void release_points(point_list *list);

chart_series series_of(const point_list *points, const char *name, chart_mark mark, int style);

#endif

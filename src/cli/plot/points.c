#include "cli/plot/points.h"

#include "cli/machine.h"

#include <stdlib.h>

void add_point(point_list *list, double x, double y)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 16;
        list->x = reallocate(list->x, list->capacity * sizeof *list->x);
        list->y = reallocate(list->y, list->capacity * sizeof *list->y);
    }
    list->x[list->count] = x;
    list->y[list->count++] = y;
}

void release_points(point_list *list)
{
    free(list->x);
    free(list->y);
}

chart_series series_of(const point_list *points, const char *name, chart_mark mark, int style)
{
    return (chart_series){name, mark, style, points->count, points->x, .y = points->y};
}

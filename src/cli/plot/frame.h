/* One picture of a model in a plane view: its regions, its boundary, the rows and the mistakes. */
#ifndef PLA_CLI_PLOT_FRAME_H
#define PLA_CLI_PLOT_FRAME_H

#include "cli/plot/plane.h"

enum { MOST_ADDED_SERIES = 2 };

/* Starts as zeros. */
typedef struct frame {
    plane_model model;
    point_list regions[MOST_PLANE_CLASSES], right[MOST_PLANE_CLASSES], wrong[MOST_PLANE_CLASSES];
    point_list boundary, mistakes;
    phrase remark;
    chart_series series[3 * MOST_PLANE_CLASSES + 3 + MOST_ADDED_SERIES];
} frame;

/* Records the file's present model and predictions. The view may still be widened. */
void fill_frame(frame *f, const plane_view *view, const scored_file *file);

/* Draws a row that the view may have left out. */
void add_row(frame *f, const plane_view *view, const scored_file *file, size_t row);

/* Finishes the frame for the view as it now is. `earlier` is a finished frame whose boundary is
 * drawn faintly, or NULL. The caller may add to the series. */
chart frame_chart(frame *f, const plane_view *view, const pla_schema *schema, const frame *earlier);

void release_frame(frame *f);

/* Says, after `lead`, what the view leaves out of `x`. */
phrase with_caveats(const plane_view *view, const pla_matrix *x, phrase lead);

/* How much to enlarge the marks of rows, as chart_series.bold. */
double row_boldness(const plane_view *view);

#endif

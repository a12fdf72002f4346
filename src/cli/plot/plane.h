/* Rows and models as seen in the plane of two features. */
#ifndef PLA_CLI_PLOT_PLANE_H
#define PLA_CLI_PLOT_PLANE_H

#include "cli/plot/points.h"
#include "cli/plot/scored.h"
#include "cli/print.h"

enum {
    MOST_PLANE_CLASSES = 64,
    FEW_MISTAKES = 100,
    FEW_ROWS = 30 /* so few have room for large marks */
};

typedef struct plane_view {
    size_t features[2];
    chart_axis axes[2];
    double row_spans[2]; /* of the axes, before any widening */
    phrase numbered[2];  /* labels for features without names */
    double *means;       /* where the other features are held; 0 for the two that are drawn */
    size_t classes;
    size_t *shown; /* the rows that are drawn */
    size_t shown_count;
} plane_view;

/* Picks the features named by `columns`, which may be NULL, and about `budget` rows to draw. `view`
 * starts as zeros, and is to be released whether or not this succeeds. */
pla_status view_plane(plane_view *view, const scored_file *file, const char *columns, size_t budget,
                      pla_error *error);

/* Makes sure that a row, drawn or not, is within the view. */
void widen_to_row(plane_view *view, const pla_matrix *x, size_t row);

void release_plane(plane_view *view);

/* The function x * dx + y * dy + at_origin. */
typedef struct slope {
    double dx, dy, at_origin;
} slope;

/* A model's score for each class, over the plane. Of two classes, the earlier scores 0. */
typedef struct plane_model {
    size_t classes;
    slope scores[MOST_PLANE_CLASSES];
} plane_model;

plane_model slice_model(const plane_view *view, const pla_model *model);

/* Widens the view to take in the line between two classes, unless the rows would be too small. */
void widen_to_line(plane_view *view, const plane_model *model);

/* The polygon within the view in which class `k` is predicted. It may be empty. */
point_list find_region(const plane_view *view, const plane_model *model, size_t k);

/* Where the prediction changes within the view: segments, with a NaN after each. Of two classes,
 * the later is on the segment's left. */
point_list find_boundary(const plane_view *view, const plane_model *model);

/* Which way the line between two classes lies from the middle of the view, such as "to the lower
 * left"; NULL if there is no line. */
const char *way_to_line(const plane_view *view, const plane_model *model);

#endif

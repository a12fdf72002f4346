/* Rows and models as seen in the plane of two features. */
#ifndef PLA_CLI_PLANE_H
#define PLA_CLI_PLANE_H

#include "cli/points.h"
#include "cli/print.h"
#include "cli/scored.h"

enum { MOST_PLANE_CLASSES = 64, FEW_MISTAKES = 100 };

typedef struct plane_view {
    size_t features[2];
    chart_axis axes[2];
    phrase numbered[2]; /* labels for features without names */
    double *means;      /* where the other features are held; 0 for the two that are drawn */
    size_t classes;
    size_t *shown; /* the rows that are drawn */
    size_t shown_count;
} plane_view;

/* Picks the features named by `columns`, which may be NULL, and about `budget` rows to draw. `view`
 * starts as zeros, and is to be released whether or not this succeeds. */
pla_status view_plane(plane_view *view, const scored_file *file, const char *columns, size_t budget,
                      pla_error *error);

void release_plane(plane_view *view);

/* Where the model's prediction changes within the view: segments, with a NaN after each. */
point_list find_boundary(const plane_view *view, const pla_model *model);

#endif

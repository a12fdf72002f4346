/* Standardizing: the columns' statistics, and moving rows and weights between the two scales. */
#ifndef PLA_DATA_SCALING_H
#define PLA_DATA_SCALING_H

#include "core/base/pool.h"
#include "core/data/matrix.h"
#include "core/data/plane.h"

/* Training sees (x - mean) / sd. Both are NULL when it sees raw rows. */
typedef struct scaling {
    const double *mean; /* NULL for sparse rows, which are not centred */
    const double *sd;
} scaling;

/* The statistics come from two passes over the rows, which may come in batches. The first adds to
 * VALUE_SUMS sums for each feature, and the second to one. A column is constant if each value
 * equals that in `first`, row 0, which its computed variance cannot tell: ten times 0.1 is not 1.
 */
enum { VALUE_SUMS = 3 };

typedef struct moments {
    size_t features;
    bool sparse; /* zeros, stored or not, are counted and are otherwise left out */
    const double *first;
    double *sums; /* of the first pass */
} moments;

/* Writes row 0 over zeros. */
void pla_moments_first(const matrix *x, double *first);
void pla_moments_add_values(const moments *m, const matrix *x, double *sums);
void pla_moments_find_means(const moments *m, double rows);
void pla_moments_add_squares(const moments *m, const matrix *x, double *squares);

/* Turns `squares` into the deviations. Returns the first feature that overflows, or their number.
 */
size_t pla_moments_finish(const moments *m, double rows, double *squares, scaling *result);

#define STANDARDIZING_OVERFLOWS "feature %zu overflows when it is standardized"

/* All of that, for rows in memory. Returns the first feature whose statistics overflow, or
 * x->features. A lack of memory shows in the pool. */
size_t pla_scaling_fit(const matrix *x, pool *memory, scaling *result);

/* Writes the values that training sees for the entries of `x`. */
void pla_scaling_apply(scaling s, form f, row x, double *values);

/* From weights for scaled rows to weights for raw rows, in place. */
void pla_scaling_fold(scaling s, size_t features, plane *p);

/* The other way, to weights that training can start from. Each -0 becomes +0, since adding the
 * zeros of a dense row would make it so, and a sparse row would not. */
void pla_scaling_unfold(scaling s, size_t features, plane raw, plane *p);

#endif

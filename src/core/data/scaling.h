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

/* Returns the first feature whose statistics overflow, or x->features. A lack of memory shows in
 * the pool. */
size_t pla_scaling_fit(const matrix *x, pool *memory, scaling *result);

/* Writes the values that training sees for the entries of `x`. */
void pla_scaling_apply(scaling s, form f, row x, double *values);

/* From weights for scaled rows to weights for raw rows, in place. */
void pla_scaling_fold(scaling s, size_t features, plane *p);

/* The other way, to weights that training can start from. Each -0 becomes +0, since adding the
 * zeros of a dense row would make it so, and a sparse row would not. */
void pla_scaling_unfold(scaling s, size_t features, plane raw, plane *p);

#endif

/* Standardizing: the columns' statistics, and moving weights between the two scales. */
#ifndef PLA_CORE_SCALING_H
#define PLA_CORE_SCALING_H

#include "pool.h"
#include "rule.h"

/* Training sees (x - mean) / sd. Both are NULL when it sees raw rows. */
typedef struct scaling {
    const double *mean; /* NULL for sparse rows, which are not centred */
    const double *sd;
} scaling;

pla_status pla_scaling_fit(const pla_matrix *x, pool *memory, scaling *result, pla_error *error);

/* From weights for scaled rows to weights for raw rows, in place, and back. */
void pla_scaling_fold(scaling s, size_t features, plane *p);
void pla_scaling_unfold(scaling s, size_t features, plane *p);

#endif

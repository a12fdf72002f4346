/* Measuring a model against labelled rows that have been checked. */
#ifndef PLA_MODEL_EVALUATE_H
#define PLA_MODEL_EVALUATE_H

#include "core/model/model.h"

/* Adds to `error_sum`, in row order, the weight of each row from `first` to `end` - 1 that is
 * predicted wrongly, or 1 if there are no weights. `confusion` is NULL, or is added to. */
pla_status pla_sum_errors(const pla_model *m, const samples *data, size_t first, size_t end,
                          unsigned threads, double *error_sum, size_t *confusion, pla_error *error);

/* One classifier's signed scores, y * score, summed up. */
typedef struct margins {
    size_t errors;
    double loss;
    double least;
} margins;

/* Fills one result per classifier. */
pla_status pla_sum_margins(const pla_model *m, const samples *data, unsigned threads,
                           margins *results, pla_error *error);

/* As pla_convergence_bound. */
pla_status pla_bound_updates(const pla_model *m, const samples *data, bool no_bias,
                             pla_convergence *bounds, pla_error *error);

#endif

/* Measuring a model against labelled rows that have been checked. */
#ifndef PLA_MODEL_EVALUATE_H
#define PLA_MODEL_EVALUATE_H

#include "core/model/model.h"

/* Results are made in parallel for this many values, then summed in row order. */
enum { CHUNK_VALUES = 1 << 17 };

/* Checks the rows, which may number 0, and that there is an `output`. Weights are left out. */
pla_status pla_check_labelled(const pla_model *m, const pla_data *data, const void *output,
                              samples *checked, pla_error *error);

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

/* Adds `count` rows, whose scores lie `stride` apart. */
void pla_add_margins(margins *result, int32_t positive_label, size_t count, const int32_t *labels,
                     const double *scores, size_t stride);

/* Fills one result per classifier. */
pla_status pla_sum_margins(const pla_model *m, const samples *data, unsigned threads,
                           margins *results, pla_error *error);

/* As pla_convergence_bound. */
pla_status pla_bound_updates(const pla_model *m, const samples *data, bool no_bias,
                             pla_convergence *bounds, pla_error *error);

#endif

/* Measuring a model against labelled rows. */
#ifndef PLA_CORE_EVALUATE_H
#define PLA_CORE_EVALUATE_H

#include "model.h"

/* One classifier's signed scores, y * score, summed up. */
typedef struct margins {
    size_t errors;
    double loss;
    double least;
} margins;

/* These take checked data. The second fills one result per classifier. */
pla_status pla_count_errors(const pla_model *m, const pla_data *data, unsigned threads,
                            size_t *errors, size_t *confusion, pla_error *error);
pla_status pla_sum_margins(const pla_model *m, const pla_data *data, unsigned threads,
                           margins *results, pla_error *error);

#endif

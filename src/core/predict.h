/* Applying a model to a range of rows. */
#ifndef PLA_CORE_PREDICT_H
#define PLA_CORE_PREDICT_H

#include "model.h"

/* Checks that `x` is a valid matrix that `m` can be applied to. */
pla_status pla_check_rows(const pla_model *m, const pla_matrix *x, pla_error *error);

/* For checked rows from `first`: each one's class, as an index, or each one's scores. */
pla_status pla_predict_rows(const pla_model *m, const pla_matrix *x, size_t first, size_t count,
                            unsigned threads, int32_t *classes, pla_error *error);
pla_status pla_score_rows(const pla_model *m, const pla_matrix *x, size_t first, size_t count,
                          unsigned threads, double *scores, pla_error *error);

#endif

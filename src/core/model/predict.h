/* Applying a model to rows. */
#ifndef PLA_MODEL_PREDICT_H
#define PLA_MODEL_PREDICT_H

#include "core/base/monitor.h"
#include "core/model/model.h"

/* Checks that `given` is a valid matrix that `m` can be applied to. */
pla_status pla_check_rows(const pla_model *m, const pla_matrix *given, matrix *x, pla_error *error);

/* What to write for the rows from `first` to `end` - 1. Either array may be NULL. */
typedef struct outputs {
    size_t first;
    size_t end;
    int32_t *classes; /* each row's, as an index */
    double *scores;
} outputs;

/* `progress` may be NULL. */
pla_status pla_predict_rows(const pla_model *m, const matrix *x, outputs out, unsigned threads,
                            monitor *progress, pla_error *error);

#endif

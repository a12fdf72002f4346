/* Applying a model to dense rows that are stored a feature at a time. */
#ifndef PLA_MODEL_COLUMNS_H
#define PLA_MODEL_COLUMNS_H

#include "core/model/predict.h"

/* As pla_predict_rows, for all of the rows. `x` is their transpose. */
pla_status pla_predict_columns(const pla_model *m, const matrix *x, outputs out, unsigned threads,
                               monitor *progress, pla_error *error);

#endif

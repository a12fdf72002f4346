#ifndef PLA_CORE_TRAIN_H
#define PLA_CORE_TRAIN_H

#include "job.h"

/* pla_train, for a caller that is in the default floating-point mode already. */
pla_status pla_train_with(const pla_data *data, const pla_options *options, hooks h,
                          pla_model **model, pla_report *report, pla_error *error);

#endif

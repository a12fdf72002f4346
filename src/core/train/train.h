/* From a task and options to a model. These expect the default floating-point mode. */
#ifndef PLA_TRAIN_TRAIN_H
#define PLA_TRAIN_TRAIN_H

#include "core/train/schedule.h"
#include "core/train/task.h"

/* The model is for the task's own `data`. The options have been checked, and the task's `init`
 * takes the place of theirs. */
pla_status pla_train_task(const task *given, const pla_options *options, hooks h, pla_model **model,
                          pla_error *error);

/* pla_train, with hooks. */
pla_status pla_train_with(const pla_data *data, const pla_options *options, hooks h,
                          pla_model **model, pla_report *report, pla_error *error);

#endif

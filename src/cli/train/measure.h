/* Measuring a model that has just been trained, in one pass over each dataset. */
#ifndef PLA_CLI_TRAIN_MEASURE_H
#define PLA_CLI_TRAIN_MEASURE_H

#include "cli/train/train.h"

/* Sets the run's facts, its errors and what the convergence theorem says. */
pla_status measure_model(training_run *run, pla_error *error);

#endif

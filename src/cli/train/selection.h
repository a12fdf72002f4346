/* --holdout, --folds and --tune: running them, and reporting on them. */
#ifndef PLA_CLI_TRAIN_SELECTION_H
#define PLA_CLI_TRAIN_SELECTION_H

#include "cli/train/train.h"

#include <jansson.h>

/* Measures on held-out rows, and tunes run->options, as far as each is asked. */
pla_status select_settings(training_run *run, pla_error *error);

void print_tuning(FILE *out, const training_run *run);
void print_holdout(FILE *out, const training_run *run);
void add_selection(json_t *report, const training_run *run);

#endif

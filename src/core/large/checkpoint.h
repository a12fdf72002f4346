/* The state of a mixed run between two epochs, as numbers. */
#ifndef PLA_LARGE_CHECKPOINT_H
#define PLA_LARGE_CHECKPOINT_H

#include "core/large/rows.h"
#include "core/train/trainer.h"

/* A number that all but surely changes with the shards or with an option that matters. */
pla_status pla_fingerprint_run(const large_rows *r, double *fingerprint, pla_error *error);

enum { HISTORY_NUMBERS = 7 };

/* For a classifier's history, between two epochs. */
void pla_history_save(const history *h, double *numbers);
void pla_history_restore(const double *numbers, history *h);

#endif

/* Early stopping: the errors of classifiers in training, on rows that were set aside. */
#ifndef PLA_TRAIN_EARLY_H
#define PLA_TRAIN_EARLY_H

#include "core/train/trainer.h"

typedef struct held_out {
    samples data;
    pla_keep keep; /* the last weights, or the average */
    const scaling *scaling;
    monitor *monitor; /* which learns of a failure */
} held_out;

/* Its context is a held_out. Threads may call it at the same time. */
errors_fn pla_early_errors;

#endif

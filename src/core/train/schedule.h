/* The orders in which a trainer visits the rows, from its start until it stops. */
#ifndef PLA_TRAIN_SCHEDULE_H
#define PLA_TRAIN_SCHEDULE_H

#include "core/train/trainer.h"

/* What the library's own callers and its tests may ask of a training call. */
typedef struct hooks {
    policy_fn *policy; /* NULL for pla_policy */
    bool gives_last;   /* the model has the last weights of the run, whichever it would keep */
    tally *totals;     /* NULL, or the work on each route, on one thread */

    /* Sees one classifier after another, on the caller's thread, in the scale of training. */
    bool (*observe)(void *context, size_t classifier, scaling s, const sighting *seen);
    void *context;
    bool at_epochs; /* it wants the pocket at the ends of epochs, and not after each update */
} hooks;

/* Runs the schedule of the trainer's options. One that does not scan takes a single classifier,
 * and rows in their own order. A lack of memory shows in the pool. */
void pla_schedule_run(trainer *t, source *from, const hooks *h, pool *memory);

#endif

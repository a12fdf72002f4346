/* The orders in which a trainer visits the rows, from its start until it stops. */
#ifndef PLA_TRAIN_SCHEDULE_H
#define PLA_TRAIN_SCHEDULE_H

#include "core/train/trainer.h"

/* What the library's own callers and its tests may ask of a training call. */
typedef struct hooks {
    policy_fn *policy; /* NULL for pla_policy */
    tally *totals;     /* NULL, or the work on each route, on one thread */

    /* Sees one classifier after another, on the caller's thread, in the scale of training. */
    bool (*observe)(void *context, size_t classifier, scaling s, const sighting *seen);
    void *context;
} hooks;

/* Whether updates are made as the rows are visited, and not after a search for mistakes. */
static inline bool scans(const pla_options *o)
{
    return !o->batch && o->order != PLA_ORDER_RANDOM;
}

/* Runs the schedule of the trainer's options. One that does not scan takes a single classifier,
 * and rows in their own order. A lack of memory shows in the pool. */
void pla_schedule_run(trainer *t, source *from, const hooks *h, pool *memory);

#endif

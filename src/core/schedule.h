/* The orders in which runs visit the rows, from their start until they stop. */
#ifndef PLA_CORE_SCHEDULE_H
#define PLA_CORE_SCHEDULE_H

#include "run.h"

/* Epochs of visits. The runs take turns on each block of rows while it is in cache. `order` is the
 * sequence's own if it is to be shuffled before each epoch, and otherwise NULL. */
void pla_schedule_epochs(run *runs, size_t count, sequence *q, uint32_t *order);

/* These two take a sequence in the rows' own order. */
void pla_schedule_batches(run *r, sequence *q);
void pla_schedule_random(run *r, sequence *q);

#endif

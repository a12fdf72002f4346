/* Other orders and kept weights, on top of the textbook loop. They take packed dense rows. */
#ifndef PLA_BENCH_VARIANTS_H
#define PLA_BENCH_VARIANTS_H

#include "workloads/textbook.h"

/* Cyclic order and the pocket, for two classes. */
outcome textbook_pocket(const dataset *d, uint64_t max_epochs);

/* pla's defaults: one shuffle from seed 0, and the better of the last and the average weights. */
outcome textbook_defaults(const dataset *d, uint64_t max_epochs);

#endif

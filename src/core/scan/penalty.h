/* The rule under a penalty. Every visit changes the weights, so it takes a row at a time. */
#ifndef PLA_SCAN_PENALTY_H
#define PLA_SCAN_PENALTY_H

#include "core/scan/updates.h"

/* Makes the visits from `first` to `end` - 1, or as many as the limits allow. Returns the next. */
size_t pla_penalized_scan(updater *u, classifier *set, size_t count, const sequence *q,
                          size_t first, size_t end);

#endif

/* The rule under a penalty. Every visit changes the weights, so it takes a row at a time. */
#ifndef PLA_SCAN_PENALTY_H
#define PLA_SCAN_PENALTY_H

#include "core/scan/updates.h"

/* Makes some visits from `first`, as far as the limits allow. Returns the next. */
size_t pla_penalized_scan(updater *u, classifier *set, size_t count, const sequence *q,
                          size_t first);

#endif

/* The second half of the filter: from a scan's notes to the true weights. */
#ifndef PLA_SCAN_REPLAY_H
#define PLA_SCAN_REPLAY_H

#include "core/scan/filter.h"

/* Makes the updates that a scan noted, and checks each guess. After a wrong one the scan's later
 * notes mean nothing. Returns the position up to which the classifier is done. */
size_t pla_replay(filter *f, const placed_block *b, size_t k, const estimator *e);

#endif

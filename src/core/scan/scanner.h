/* The scanner takes a set of classifiers over rows, a block at a time, by whichever route the
 * policy picks. It reports their updates, and knows nothing of when training should stop. */
#ifndef PLA_SCAN_SCANNER_H
#define PLA_SCAN_SCANNER_H

#include "core/data/source.h"
#include "core/scan/lanes.h"
#include "core/scan/screened.h"

typedef struct scanner {
    updater *updater;
    classifier *classifiers;
    size_t count;
    source *source;
    sequence rows;
    uint64_t passes; /* that have begun */
    bool exact_sums;
    bool reordered; /* the order is not the source's, and may change between passes */

    policy_fn *policy;
    choice choice;
    tally reviewed;
    tally *totals; /* NULL, or what the work on each route is added to */

    /* The route in use, and what it needs. */
    route route;
    packed_rows whole;
    packed_rows packed;
    packer packer;
    filter filter;
    screens screens;
    lane_groups *lanes;
    pool memory;
} scanner;

/* `order` is NULL for the source's own. The scanner takes no memory that it cannot do without. */
void pla_scanner_open(scanner *s, updater *u, classifier *classifiers, size_t count, source *from,
                      const uint32_t *order, policy_fn *policy, tally *totals);
void pla_scanner_close(scanner *s);

/* Makes some visits from `place` with every classifier that is running, and returns the next place.
 * A pass starts at 0. `passes` is the most that are left, with this one. Joint classes stop
 * straight after the last update that the updater allows. */
size_t pla_scanner_advance(scanner *s, size_t place, double passes);

#endif

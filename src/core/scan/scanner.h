/* The scanner takes a set of classifiers over rows, a block at a time, by whichever route the
 * policy picks. It reports their updates, and knows nothing of when training should stop. */
#ifndef PLA_SCAN_SCANNER_H
#define PLA_SCAN_SCANNER_H

#include "core/data/source.h"
#include "core/scan/lanes.h"
#include "core/scan/screened.h"

/* What a scanner has found out about routes, for a later one on like rows. It starts as zeros. */
typedef struct experience {
    choice choice;
    tally done;
    tally reviewed;
} experience;

typedef struct scanner {
    updater *updater;
    classifier *classifiers;
    size_t count;
    source *source;
    sequence rows;
    uint64_t passes; /* that have begun */
    bool exact_sums;
    bool one_pass;  /* so nothing that is prepared from the weights would be used again */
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

/* Has a scanner that was just opened, and will make one pass, go on from where another left off. */
void pla_scanner_resume(scanner *s, const experience *e);

static inline experience scanner_experience(const scanner *s)
{
    return (experience){s->choice, s->updater->tally, s->reviewed};
}

/* Makes some visits from `place` with every classifier that is running, and returns the next place.
 * A pass starts at 0. `passes` is the most that are left, with this one. Joint classes stop
 * straight after the last update that the updater allows. */
size_t pla_scanner_advance(scanner *s, size_t place, double passes);

#endif

/* The filter: the rule is run on estimators over a block of dense rows, and then only its updates
 * and its doubts are replayed on the true weights. */
#ifndef PLA_SCAN_FILTER_H
#define PLA_SCAN_FILTER_H

#include "core/scan/anchor.h"
#include "core/scan/updates.h"

#define STALE UINT64_MAX /* in place of the updates that an estimator has followed */

typedef struct filter {
    updater *updater;
    classifier *classifiers;
    packing packing;
    bool whole_steps; /* the rows are their own bytes, and every step is a power of two */
    scan_rule rule;
    estimator *estimators;
    uint64_t *followed; /* the updates that each one's classifier had made when it was set */
    bool *drifted;      /* of joint classes, those that have made updates in this block */
    uint16_t *notes;
    size_t note_pitch;
    anchor anchor; /* of a single classifier */
} filter;

/* A block, and where it lies. */
typedef struct placed_block {
    const sequence *rows;
    size_t first; /* visit */
    block block;
} placed_block;

/* A lack of memory shows in the pool. */
void pla_filter_open(filter *f, updater *u, classifier *classifiers, size_t count,
                     const packed_rows *rows, pool *memory);

/* Gives a filter of bytes, for a single classifier, an anchor for the rows; or renews it, once the
 * checks since have cost as much. The filter does without if memory is short. */
void pla_filter_anchor(filter *f, const sequence *q, pool *memory);

/* The block of `rows` that starts at visit `first`. It lasts until the next call. */
placed_block pla_filter_block(const filter *f, const packed_rows *rows, size_t first,
                              const packer *room);

/* Visits a whole block with up to MAX_SET classifiers, given by their numbers. */
void pla_filter_visit(filter *f, const placed_block *b, const size_t *set, size_t count);

/* Visits a block with classifier k, from position `first`. It may stop early, and does so at the
 * latest with the update that takes the weights further than `room`. Returns the next position. */
size_t pla_filter_advance(filter *f, const placed_block *b, size_t k, size_t first, size_t end,
                          double room);

/* Visits a block with all `count` classifiers jointly. The estimators guess at nothing: a scan
 * stops at a doubt, and starts again after it. Returns the next position. */
size_t pla_filter_visit_jointly(filter *f, const placed_block *b, size_t count);

/* Visits the rest of a block with classifier k. */
void pla_filter_finish(filter *f, const placed_block *b, size_t k, size_t first);

#endif

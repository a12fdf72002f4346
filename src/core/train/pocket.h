/* The pocket: the first weights with the least training error. */
#ifndef PLA_TRAIN_POCKET_H
#define PLA_TRAIN_POCKET_H

#include "core/base/monitor.h"
#include "core/data/source.h"
#include "core/scan/judge.h"

enum { MAX_JUDGES = 4 }; /* threads that share the candidates; with more, each has too few */

typedef struct candidate {
    plane plane;
    bool may_overflow; /* then its count may not stop early, or it could miss that */
    double error;
    size_t judged;  /* rows */
    size_t bad_row; /* whose score is not finite, or SIZE_MAX */
} candidate;

typedef struct pocket {
    source *source;
    monitor *monitor;
    plane best;
    double error;     /* negative until the first offer is judged */
    double magnitude; /* of the rows' values, as training sees them */

    /* Offers wait, so that many are judged on each strip of rows while it is in cache. */
    size_t capacity;
    size_t waiting;
    candidate candidates[MAX_SET];
    estimator *estimators;
    unsigned threads;
    judge judges[MAX_JUDGES];

    /* The likeliest errors come first, so that a losing count stops early. Weighted errors are
     * summed in row order, so then there is no such order. */
    sequence rows;
    uint32_t *order;
    uint16_t *ranks; /* room for sorting */
    size_t judged;   /* rows, since they were last sorted */
    bool sorted_for_best;
} pocket;

/* A lack of memory shows in the pool. The pocket must be closed before that is released. */
void pla_pocket_open(pocket *pk, source *from, int32_t positive, unsigned threads,
                     monitor *progress, pool *memory);

void pla_pocket_offer(pocket *pk, plane p);

/* Judges the offers that still wait, and returns the winner of all so far. */
const plane *pla_pocket_best(pocket *pk);

void pla_pocket_close(pocket *pk);

#endif

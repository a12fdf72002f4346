/* An anchor: each row's score under some earlier weights. An estimator then stands for only the
 * change since, and its band shrinks with its length. That lets bytes decide rows close to the
 * plane. */
#ifndef PLA_SCAN_ANCHOR_H
#define PLA_SCAN_ANCHOR_H

#include "core/scan/estimator.h"

typedef struct anchor {
    const sequence *rows; /* NULL if there is none */
    plane base;
    float error;     /* of a score, for each unit of its row's norm */
    float *scores;   /* for each place */
    uint64_t checks; /* that had been made when it was set */

    double *room;    /* for the change, or a standardized row */
    float *gathered; /* for a block of some of the places */
} anchor;

/* Without memory it is left as none. */
void pla_anchor_open(anchor *a, const sequence *q, pool *memory);

void pla_anchor_set(anchor *a, plane weights);

/* As pla_estimator_set, for bytes and for what the weights have moved since the anchor was set. */
void pla_anchor_estimator(const anchor *a, estimator *e, plane weights, double growth);

/* The scores for `count` visits from `first` of `q`, which has all of the places or some. */
const float *pla_anchor_scores(const anchor *a, const sequence *q, size_t first, size_t count);

#endif

/* Finding every mistake of fixed weights: for batch steps, the random order and the pocket. */
#ifndef PLA_CORE_REFEREE_H
#define PLA_CORE_REFEREE_H

#include "filter.h"
#include "sequence.h"

typedef struct referee {
    const feed *feed;
    double margin;
    bool predicting; /* count wrong predictions, not the rows that the rule would update on */
    plane plane;
    filter filter;
    bool filtering;
    float *shadow;
} referee;

void pla_referee_open(referee *r, const feed *f, int32_t positive, double margin, bool predicting,
                      pool *memory);

/* `p` is borrowed, and must not change while it is judged. */
void pla_referee_follow(referee *r, plane p);

/* Sets bit i of `mistakes` if visit first + i is one, for up to BLOCK_ROWS visits. Returns how many
 * it judged, which is less than `count` if it stopped at a score that is not finite. */
size_t pla_referee_judge(const referee *r, const span *s, size_t first, size_t count,
                         uint64_t *mistakes);

/* Writes roughly y * score for up to BLOCK_ROWS visits. `scores` has room for two more. */
void pla_referee_estimate(const referee *r, const span *s, size_t first, size_t count,
                          float *scores);

#endif

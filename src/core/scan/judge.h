/* Weights that stand still, against a strip of rows at a time: for prediction, batch steps, the
 * random order, the pocket and the screen. */
#ifndef PLA_SCAN_JUDGE_H
#define PLA_SCAN_JUDGE_H

#include "core/scan/estimator.h"

typedef struct judge {
    packed_rows packed;
    bool estimating; /* the rows suit estimates */
    packer packer;
    scan_rule rule;
    double margin;
    block block;
    size_t block_first; /* its first visit, or SIZE_MAX */
    double *scaled;

    /* The strip that was last estimated. */
    size_t first;
    size_t count;
    const int32_t *labels;
    estimates *estimates;
    int32_t gathered[STRIP];
} judge;

/* `room` is NULL, or is lent for the blocks. A lack of memory shows in the pool. */
void pla_judge_open(judge *j, packed_rows rows, const packer *room, double margin, pool *memory);

/* To be called when the order of the rows has changed, or lent room has been used. */
static inline void judge_forget(judge *j)
{
    j->block_first = SIZE_MAX;
}

/* Estimates scores for the strip that starts at visit `first`, which is 0 or follows another, with
 * up to MAX_SET estimators. Returns the number of rows in it. */
size_t pla_judge_estimate(judge *j, size_t first, const estimator *set, size_t count);

/* What the estimates prove for estimator k of that set. */
verdicts pla_judge_verdicts(const judge *j, size_t k, const estimator *e);

/* Sets a bit for each row of the strip that is a mistake of `p`, whose estimator is `e`: one that
 * the rule would update on, or if `predicting` a wrong prediction. Row weights play no part.
 * Returns SIZE_MAX, or the number of a row whose score is not finite. */
size_t pla_judge_mistakes(const judge *j, size_t k, const estimator *e, plane p, bool predicting,
                          uint64_t *mistakes);

#endif

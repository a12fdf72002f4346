/* Finding the class that wins a row. Estimates decide where one leads by more than their bands, and
 * the rule decides the rest. Of two classes, the first has a score of 0 in effect. */
#ifndef PLA_MODEL_WINNER_H
#define PLA_MODEL_WINNER_H

#include "core/model/model.h"
#include "core/scan/judge.h"
#include "core/scan/lanes.h"

enum { NO_WINNER = -1 }; /* a score is not finite */

/* Of two classes, the first has a score of 0. */
static inline lead start_lead(const pla_model *m)
{
    lead l = NO_LEAD;
    if (m->classifiers == 1)
        add_to_lead(&l, 0, 0);
    return l;
}

/* One row, with no preparation and no memory. */
int32_t pla_row_winner(const pla_model *m, form f, row x);

/* A model made ready for the rows of one call. Threads may share it. */
typedef struct ranker {
    const pla_model *model;
    const matrix *x;
    packing packing;
    estimator *estimators;    /* NULL unless the rows are dense, and enough to pay for them */
    estimator worst;          /* has a band as wide as any of theirs */
    const lane_groups *lanes; /* likewise, for sparse rows */
    pool memory;
} ranker;

/* For the rows from `first` to `end` - 1. Without memory it is only slower. */
void pla_ranker_open(ranker *r, const pla_model *m, const matrix *x, size_t first, size_t end);

/* Writes the winner of each of those rows. Returns the first that has none, or `end`. */
size_t pla_rank_rows(const ranker *r, size_t first, size_t end, int32_t *winners);

#endif

/* The pocket: the first weights with the fewest training errors. */
#ifndef PLA_CORE_POCKET_H
#define PLA_CORE_POCKET_H

#include "referee.h"

typedef struct pocket {
    plane best;
    size_t errors; /* SIZE_MAX until the first offer */
    unsigned threads;
    referee referee;
    sequence rows; /* the likeliest errors first, so that a losing count stops early */
    uint32_t *order;
    uint16_t *ranks; /* room for sorting */
    size_t counted;  /* rows judged since they were last sorted */
    bool sorted_for_best;
} pocket;

/* The best weights go to `best.w`. */
void pla_pocket_open(pocket *pk, const feed *f, int32_t positive, unsigned threads, plane best,
                     pool *memory);

/* Keeps `p` if it is the best so far. Returns false, with the caller's number for the row, if a
 * score is not finite. */
bool pla_pocket_offer(pocket *pk, plane p, size_t *bad_row);

#endif

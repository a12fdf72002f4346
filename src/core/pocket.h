/* The pocket: the first weights with the fewest training errors. */
#ifndef PLA_CORE_POCKET_H
#define PLA_CORE_POCKET_H

#include "referee.h"

enum { MAX_CANDIDATES = 32, CONTEST_FLOATS = 4096 /* in one block of rows */ };

typedef struct candidate {
    double *copy; /* of the weights; NULL if they are judged at once */
    referee referee;
    size_t errors;
    size_t judged;    /* rows */
    size_t bad_place; /* of a score that is not finite, or SIZE_MAX */
} candidate;

typedef struct pocket {
    plane best;
    size_t errors; /* SIZE_MAX until the first offer is judged */
    unsigned threads;

    /* Offers wait, so that many are judged on each block of rows while it is in cache. */
    candidate candidates[MAX_CANDIDATES];
    size_t waiting;
    size_t capacity;
    float *fields; /* NULL, or the candidates' filters, transposed for the backend's `contest` */

    sequence rows; /* the likeliest errors first, so that a losing count stops early */
    uint32_t *order;
    uint16_t *ranks; /* room for sorting */
    size_t judged;   /* rows, since they were last sorted */
    bool sorted_for_best;
} pocket;

/* The best weights go to `best.w`. */
void pla_pocket_open(pocket *pk, const feed *f, int32_t positive, unsigned threads, plane best,
                     pool *memory);

/* Offers `p`, and judges any offers that still wait. Both return false, with the caller's number
 * for the row, if a score is not finite. */
bool pla_pocket_offer(pocket *pk, plane p, size_t *bad_row);
bool pla_pocket_finish(pocket *pk, size_t *bad_row);

/* pocket_count.c: puts a candidate in `fields`, and counts for all that wait. A count stops once it
 * reaches the best's. */
void pla_pocket_enter(pocket *pk, size_t index, plane p);
void pla_pocket_count(pocket *pk);

#endif

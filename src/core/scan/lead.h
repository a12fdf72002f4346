/* The two highest of some classes' scores for one row. */
#ifndef PLA_SCAN_LEAD_H
#define PLA_SCAN_LEAD_H

#include "kernels/common.h"

#include <math.h>

typedef struct lead {
    double best;
    double second;
    size_t winner;
    double apart; /* the score of a class that is not ranked */
    double band;  /* how far a difference of two of these may be from the rule's */
} lead;

#define NO_LEAD ((lead){.best = -INFINITY, .second = -INFINITY})

/* A tie stays with the earlier class. */
INLINE void add_to_lead(lead *l, size_t k, double score)
{
    const double loser = score < l->best ? score : l->best;
    l->second = loser > l->second ? loser : l->second;
    l->winner = score > l->best ? k : l->winner;
    l->best = score > l->best ? score : l->best;
}

INLINE bool has_sure_winner(const lead *l)
{
    return l->band == 0 || l->best - l->second > l->band;
}

#endif

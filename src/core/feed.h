/* The rows as training reads them: the caller's, or a copy that is faster and gives the
 * same model. */
#ifndef PLA_CORE_FEED_H
#define PLA_CORE_FEED_H

#include "pool.h"
#include "random.h"
#include "scaling.h"

typedef struct feed {
    const backend *backend;
    pla_data data;
    layout layout;          /* of the rows in a window */
    scaling pending;        /* what each window must still apply to dense rows */
    const uint32_t *order;  /* the fixed order of visits; NULL for that of `data` */
    const uint32_t *origin; /* the caller's number for each row of `data`; NULL for the same */
    bool indicators;        /* see indicator.h */
    size_t spare_bytes;     /* what further optional copies may take */
} feed;

/* `passes` is the most times that a row will be scored, and so decides whether a copy will pay. */
bool pla_feed_open(feed *f, const backend *b, const pla_data *data, scaling s,
                   const pla_options *options, double passes, pool *memory);

/* 0 to count - 1, or NULL if memory runs out. */
uint32_t *pla_identity_order(size_t count, pool *memory);

void pla_shuffle(generator *g, size_t count, uint32_t *order);

#endif

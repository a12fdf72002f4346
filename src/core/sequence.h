/* A feed's rows in some order, handed out in cache-sized windows with their labels and norms. */
#ifndef PLA_CORE_SEQUENCE_H
#define PLA_CORE_SEQUENCE_H

#include "feed.h"

/* Labels and norms kept from one pass to the next. Once complete, threads may share them. */
typedef struct remembered {
    int32_t *labels; /* NULL where the feed's own are in order */
    float *norms;
    size_t count; /* the places filled so far */
} remembered;

typedef struct sequence {
    const feed *feed;
    span all; /* every row in order, without labels or norms */
    remembered kept;
    size_t window_rows;
    span window;
    int32_t *labels; /* room for one window */
    float *norms;
    double *values;
    double *weights;
} sequence;

/* `order` is NULL for the feed's own. It may change between passes unless norms are kept. */
void pla_sequence_open(sequence *q, const feed *f, const uint32_t *order, pool *memory);

/* Keeps norms from now on, where there is room for them and they can be reused. */
void pla_sequence_remember(sequence *q, pool *memory);

/* Fills what is kept in one go. */
void pla_sequence_complete(sequence *q, unsigned threads);

/* Some rows from place `first` on, valid until the next call. They have norms if `measured` is set
 * and the layout can be filtered. Once all norms are kept, one window holds every row. */
const span *pla_sequence_window(sequence *q, size_t first, bool measured);

/* The row at one place, without its norm. */
const span *pla_sequence_row(sequence *q, size_t place);

/* The caller's number for the row at a place. */
size_t pla_sequence_origin(const sequence *q, size_t place);

#endif

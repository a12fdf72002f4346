/* Prefetching the caller's rows while packed ones are scored. A burst of prefetches stalls the
 * arithmetic, so rows wait in a queue, and each pass over a tile fetches a part of one as it goes.
 */
#ifndef PLA_SIMD_FETCHER_H
#define PLA_SIMD_FETCHER_H

#include "core/simd/words.h"

enum {
    WAITING_ROWS = 8,
    FETCH_RATE = 4 /* the most bytes that a pass fetches for each feature */
};

typedef struct fetcher {
    const char *rows[WAITING_ROWS];
    size_t added;
    size_t done;
    size_t offset; /* in the oldest row */
    size_t row_bytes;
} fetcher;

static void fetch_oldest(fetcher *f)
{
    prefetch_bytes(f->rows[f->done++ % WAITING_ROWS] + f->offset, f->row_bytes - f->offset);
    f->offset = 0;
}

INLINE void fetch_later(fetcher *f, const char *row)
{
    if (f->added - f->done == WAITING_ROWS)
        fetch_oldest(f);
    f->rows[f->added++ % WAITING_ROWS] = row;
    prefetch(row + f->row_bytes - 1); /* a row that is not aligned ends a line further on */
}

INLINE void fetch_the_rest(fetcher *f)
{
    while (f->done < f->added)
        fetch_oldest(f);
}

/* Where to fetch the next `bytes` from. Whether a row is waiting is too random to branch on. */
INLINE const char *next_fetch(fetcher *f, size_t bytes, const char *idle)
{
    if (!f->added)
        return idle;
    const size_t waiting = f->done < f->added;
    const size_t end = smaller(f->offset + bytes, f->row_bytes);
    const char *const choices[2] = {idle,
                                    f->rows[(f->done - !waiting) % WAITING_ROWS] + (end - bytes)};
    const size_t ended = end == f->row_bytes;
    f->done += ended & waiting;
    f->offset = end & (ended - 1) & (0 - waiting);
    return choices[waiting];
}

#endif

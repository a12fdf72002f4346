/* Dense rows in blocks, packed for estimates. A block is packed when it is first asked for, and
 * kept if there is room for it; so a copy costs no pass of its own, and may be partial. */
#ifndef PLA_DATA_PACKED_H
#define PLA_DATA_PACKED_H

#include "core/data/sequence.h"
#include "core/simd/kernels.h"

/* Copies of this struct share their kept blocks, and threads may use them at the same time. */
typedef struct packed_rows {
    const sequence *rows;
    packing packing;
    size_t pitch;
    size_t block_rows; /* a power of two */
    bool
        in_place; /* all blocks but the last are the caller's rows, and only their norms are kept */

    size_t kept_rows;
    char *kept;
    _Atomic unsigned char *states; /* of the kept blocks */

    /* NULL, or the same rows with all kept, in which visit i of these is visit picks[i]. */
    const struct packed_rows *whole;
    const uint32_t *picks;
} packed_rows;

/* One thread's room for a block that is not kept. */
typedef struct packer {
    char *block;
    double *scaled;
} packer;

packed_rows pla_packed_rows(const sequence *q, packing p);

/* The same in smaller blocks, for rows that are read once. */
packed_rows pla_packed_strips(const sequence *q, packing p);

/* Some visits of `whole`, in another order. Every block of `whole` must have been asked for. */
packed_rows pla_packed_picks(const sequence *q, const packed_rows *whole, const uint32_t *picks);

/* Makes room to keep as many blocks as the budget allows, and gives it back. */
void pla_packed_keep(packed_rows *p, budget *spare, pool *memory);
void pla_packed_return(packed_rows *p, budget *spare);

/* Empties the kept blocks, since the order has changed. */
void pla_packed_forget(packed_rows *p);

/* The room serves the rows of `p` and any picks from them. A lack of it shows in the pool. */
packer pla_packer_open(const packed_rows *p, pool *memory);

/* The block that starts at visit `first`. Unless it is kept, it lasts until `room` is next used. */
block pla_packed_block(const packed_rows *p, size_t first, const packer *room);

/* How many rows ahead to prefetch while they are read in turn. */
enum { MAX_AHEAD = 64 };
size_t pla_rows_ahead(const matrix *x);

/* Lists the unscaled rows of `count` visits from `first`. Past the last visit it repeats that. */
void pla_list_rows(const sequence *q, size_t first, size_t count, const void **rows);

#endif

/* A frame that need not fit in memory. Its rows go to a spool in batches, as they were gathered,
 * and so do the words of a column that has many, in pages. A frame that has spooled nothing is its
 * own one batch, with one page for each column. */
#ifndef PLA_IO_COLUMNS_BATCHES_H
#define PLA_IO_COLUMNS_BATCHES_H

#include "io/columns/frame.h"

/* Enough that a batch's own costs do not show, and few enough to stay in a cache. */
enum { BATCH_BYTES = 1 << 21 };

/* Where a batch or a page is in the spool. */
typedef struct spooled {
    uint64_t offset;
    size_t end; /* the row after the last that it serves */
} spooled;

static inline bool frame_is_spooled(const frame *f)
{
    return f->batches.size > 0;
}

static inline size_t tally_pages(const tally *t)
{
    return t->pages.size ? t->pages.size / sizeof(spooled) : 1;
}

/* If the frame spools and the rows at hand fill a batch, moves them to the spool. */
pla_status pla_batches_make_room(frame *f, pla_error *error);

/* After the last row. Nothing can be brought back before this. */
pla_status pla_batches_finish(frame *f);

/* Brings the batch that has row `row` to hand, unless it is there. Its words are not brought. */
pla_status pla_batches_seek(frame *f, size_t row);

/* These bring a page of a column's words to hand: any, or that of the rows at hand. Words that are
 * brought back can be listed, but not looked up. */
pla_status pla_batches_seek_page(frame *f, tally *t, size_t page);
pla_status pla_batches_seek_words(frame *f, tally *t);

#endif

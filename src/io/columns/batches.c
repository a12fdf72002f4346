#include "io/columns/batches.h"

#define ROW_PARTS(r)                                                                               \
    ((buffer *[]){&(r)->values, &(r)->starts, &(r)->columns, &(r)->labels, &(r)->lines, NULL})
#define WORD_PARTS(t)                                                                              \
    ((buffer *[]){&(t)->words.words.bytes, &(t)->words.words.ends, &(t)->kinds, NULL})

static pla_status save(frame *f, buffer *index, buffer *const *parts, pla_error *error)
{
    if (!buffer_append(index, &(spooled){f->spool.size, f->count}, sizeof(spooled)))
        return out_of_memory(error);
    return pla_spool_save(&f->spool, parts, error);
}

/* A column's words stay, and serve the next batches too, while they take under their share. */
static pla_status save_words(frame *f, bool last, pla_error *error)
{
    enum { LEAST_SHARE = 1 << 12 }; /* so that a few words never make a page for each batch */
    size_t columns = 0;
    for (size_t slot = 0; f->tallied && slot < f->plan->width; slot++)
        columns += f->tallies[slot] != NULL;
    for (size_t slot = 0; columns && slot < f->plan->width; slot++) {
        tally *t = f->tallies[slot];
        bool small = tally_bytes(t) <= LEAST_SHARE + BATCH_BYTES / columns;
        if (!t || (last ? !t->pages.size : small))
            continue;
        TRY(save(f, &t->pages, WORD_PARTS(t), error));
        pla_dictionary_free(&t->words);
        t->kinds.size = 0;
        t->page = NOT_FOUND;
    }
    return PLA_OK;
}

static pla_status save_rows(frame *f, pla_error *error)
{
    TRY(save(f, &f->batches, ROW_PARTS(&f->rows), error));
    pla_rows_clear(&f->rows);
    f->before = f->count;
    f->word_bytes = 0;
    return PLA_OK;
}

pla_status pla_batches_make_room(frame *f, pla_error *error)
{
    if (!f->spools || frame_bytes(f) < BATCH_BYTES)
        return PLA_OK;
    TRY(save_rows(f, error));
    return save_words(f, false, error);
}

pla_status pla_batches_finish(frame *f)
{
    if (!frame_is_spooled(f))
        return PLA_OK;
    TRY(save_rows(f, frame_error(f)));
    return save_words(f, true, frame_error(f));
}

/* The first entry of an index that serves `row`. */
static size_t look_up(const buffer *index, size_t row)
{
    const spooled *entries = index->data;
    size_t low = 0;
    for (size_t high = index->size / sizeof *entries; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (entries[middle].end <= row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

pla_status pla_batches_seek(frame *f, size_t row)
{
    if (!frame_is_spooled(f) || row - f->before < f->rows.count)
        return PLA_OK;
    const spooled *batches = f->batches.data;
    size_t k = look_up(&f->batches, row);
    pla_rows_clear(&f->rows);
    TRY(pla_spool_load(&f->spool, batches[k].offset, ROW_PARTS(&f->rows), frame_error(f)));
    f->before = k ? batches[k - 1].end : 0;
    f->rows.count = batches[k].end - f->before;
    f->rows.features = f->plan->width;
    return PLA_OK;
}

pla_status pla_batches_seek_page(frame *f, tally *t, size_t page)
{
    if (!t->pages.size || t->page == page)
        return PLA_OK;
    const spooled *pages = t->pages.data;
    TRY(pla_spool_load(&f->spool, pages[page].offset, WORD_PARTS(t), frame_error(f)));
    t->words.words.count = t->kinds.size;
    t->page = page;
    return PLA_OK;
}

pla_status pla_batches_seek_words(frame *f, tally *t)
{
    return pla_batches_seek_page(f, t, look_up(&t->pages, f->before));
}

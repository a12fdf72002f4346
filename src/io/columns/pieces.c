#include "io/columns/pieces.h"

#include "io/columns/append.h"
#include "io/columns/batches.h"
#include "io/columns/gather.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    /* About a millisecond of parsing, and it stays in the cache from the read to the append. */
    PIECE_BYTES = 1 << 18,
    /* Longer lines are left to one thread, since each thread would hold one. */
    LONGEST_PIECE = 1 << 22,
    /* Reading and appending take turns, and cannot keep more threads busy. */
    MOST_THREADS = 8
};

typedef struct shared {
    frame *whole;
    size_t bytes;
    atomic_bool enough;

    pthread_mutex_t reading; /* guards the source's bytes, and `taken` */
    size_t taken;

    pthread_mutex_t appending; /* guards the whole frame, and all below */
    pthread_cond_t next_turn;
    size_t turn;
    size_t appended;
    buffer returned; /* the text from the first piece that was not appended */
    pla_status status;
    pla_error *error;
} shared;

typedef struct worker {
    shared *all;
    table table;
    frame part;
    pthread_t thread;
} worker;

/* The end of the last line that seems to be outside quotes, or else of any line; 0 if there is
 * none. A further byte must follow the `size`. */
static size_t find_cut(const char *text, size_t size)
{
    uint8_t quoted = 0;
    size_t cut = 0;
    for (size_t at = 0; at < size; at++)
        quoted ^= text[at] == '"';
    for (size_t at = size; at > 0; at--) {
        quoted ^= text[at - 1] == '"';
        if (text[at - 1] != '\n' && (text[at - 1] != '\r' || text[at] == '\n'))
            continue;
        if (!quoted)
            return at;
        cut = cut ? cut : at;
    }
    return cut;
}

/* Whatever stops this, one thread meets it again at its place among the rows. */
static bool take_piece(source *from, source *piece)
{
    size_t cut = 0;
    for (size_t size = PIECE_BYTES; !cut; size *= 2) {
        if (size > LONGEST_PIECE || !pla_source_read_ahead(from, size + 1))
            return false;
        cut = find_cut(source_bytes(from), size);
    }
    return pla_source_take(from, cut, piece);
}

/* Whether one thread would have read the piece in the same way. */
static bool agrees(const frame *whole, const frame *part)
{
    const names *ours = &whole->spellings.words;
    const names *theirs = &part->spellings.words;
    bool mixed =
        whole->table->kind == TABLE_OF_PAIRS && ours->count && theirs->count &&
        pla_number_is_spelled(names_at(ours, 0)) != pla_number_is_spelled(names_at(theirs, 0));
    return !mixed && whole->table->notation.mark == part->table->notation.mark &&
           part->rows.count <= PLA_MAX_ROWS - whole->count;
}

static bool is_full(const frame *f, size_t bytes)
{
    return frame_bytes(f) >= bytes || (f->spools && f->spellings.words.count > MOST_SPELLINGS);
}

static pla_status hand_in(worker *w, bool parsed)
{
    shared *all = w->all;
    table *t = all->whole->table;
    const buffer *text = &w->table.source.bytes;
    if (!parsed || all->appended < all->turn || !agrees(all->whole, &w->part)) {
        all->enough = true;
        return buffer_append(&all->returned, text->data, text->size) ? PLA_OK
                                                                     : out_of_memory(all->error);
    }
    if (!pla_frame_append(all->whole, &w->part, all->whole->lines_before + t->source.line))
        return out_of_memory(all->error);
    if (t->join)
        t->join(t, &w->table);
    t->source.line += w->table.source.line;
    all->appended++;
    return pla_batches_make_room(all->whole, all->error);
}

static void *work(void *argument)
{
    worker *w = argument;
    shared *all = w->all;
    for (;;) {
        pthread_mutex_lock(&all->reading);
        bool found = !all->enough && take_piece(&all->whole->table->source, &w->table.source);
        size_t turn = all->taken;
        all->taken += found;
        pthread_mutex_unlock(&all->reading);
        if (!found)
            return NULL;

        w->part.ended = false;
        bool parsed = pla_gather(&w->part, SIZE_MAX, SIZE_MAX) == PLA_OK;

        pthread_mutex_lock(&all->appending);
        while (all->turn != turn)
            pthread_cond_wait(&all->next_turn, &all->appending);
        if (all->status == PLA_OK)
            all->status = hand_in(w, parsed);
        if (all->status != PLA_OK || is_full(all->whole, all->bytes))
            all->enough = true;
        all->turn++;
        pthread_cond_broadcast(&all->next_turn);
        pthread_mutex_unlock(&all->appending);
        pla_frame_clear(&w->part);
    }
}

/* The worker's table borrows all but its source and its state. */
static bool prepare(worker *w, shared *all)
{
    const frame *f = all->whole;
    w->all = all;
    w->table = *f->table;
    w->table.source = (source){0};
    w->part = (frame){&w->table, f->plan, f->labelled, f->missing, .keep_empty = false};
    return f->table->fork(&w->table) && pla_gather_start(&w->part) == PLA_OK;
}

static void release(worker *w)
{
    pla_frame_free(&w->part);
    if (w->table.state)
        w->table.release(w->table.state);
    pla_source_close(&w->table.source);
}

/* Threads that cannot be had are done without. */
static pla_status run_workers(frame *f, unsigned threads, size_t bytes, size_t *appended)
{
    source *in = &f->table->source;
    shared all = {f,
                  bytes,
                  .reading = PTHREAD_MUTEX_INITIALIZER,
                  .appending = PTHREAD_MUTEX_INITIALIZER,
                  .next_turn = PTHREAD_COND_INITIALIZER,
                  .error = in->error};
    worker *workers = calloc(threads, sizeof *workers);
    size_t ready = 0;
    size_t started = 1;
    pla_source_seek(in, in->start + in->line_end, in->line + 1);
    while (workers && ready < threads && prepare(&workers[ready], &all))
        ready++;
    while (started < ready &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    if (ready)
        (void)work(workers);
    for (size_t k = 1; k < started; k++)
        pthread_join(workers[k].thread, NULL);
    for (size_t k = 0; workers && k < threads; k++)
        release(&workers[k]);
    free(workers);
    if (all.status == PLA_OK && all.returned.size)
        all.status = pla_source_put_back(in, &all.returned);
    free(all.returned.data);
    *appended = all.appended;
    return all.status;
}

/* Adds rows on this thread, until they take `more` bytes more. */
static pla_status gather_alone(frame *f, size_t more, size_t bytes)
{
    for (; more && !f->ended && !is_full(f, bytes); more -= PIECE_BYTES) {
        TRY(pla_gather(f, SIZE_MAX, frame_bytes(f) + PIECE_BYTES));
        TRY(pla_batches_make_room(f, frame_error(f)));
    }
    return PLA_OK;
}

pla_status pla_pieces_gather(frame *f, unsigned threads, size_t bytes)
{
    enum { MOST_DOUBLINGS = 10 };
    threads = threads < MOST_THREADS ? threads : MOST_THREADS;
    /* One thread starts, which is enough for a small file, and goes on from where the others stop.
     * It goes further each time that they stop at once. */
    for (unsigned failures = 0; !f->ended && !is_full(f, bytes);) {
        size_t appended = 0;
        if (threads > 1 && f->table->fork && f->count)
            TRY(run_workers(f, threads, bytes, &appended));
        TRY(gather_alone(f, (size_t)PIECE_BYTES << (appended ? 0 : failures), bytes));
        failures = appended ? 0 : failures + (failures < MOST_DOUBLINGS);
    }
    return PLA_OK;
}

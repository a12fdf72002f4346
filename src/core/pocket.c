#include "pocket.h"

#include <string.h>

enum { RANKS = 1 << 11, PASSES_PER_SORT = 32, MAX_COPIED_FEATURES = 1 << 16 };

void pla_pocket_open(pocket *pk, const feed *f, int32_t positive, unsigned threads, plane best,
                     pool *memory)
{
    const pla_matrix *x = &f->data.x;
    const bool cheap_to_copy =
        x->features <= smaller(MAX_COPIED_FEATURES, stored_values(x) / MAX_CANDIDATES);
    *pk = (pocket){.best = best,
                   .sorted_for_best = true,
                   .errors = SIZE_MAX,
                   .threads = threads,
                   .capacity = cheap_to_copy ? MAX_CANDIDATES : 1};
    for (candidate *c = pk->candidates; c < pk->candidates + pk->capacity; c++) {
        c->copy = cheap_to_copy ? pla_pool_zeros(memory, x->features, sizeof *c->copy) : NULL;
        pla_referee_open(&c->referee, f, positive, 0, true, memory);
    }
    if (cheap_to_copy && !x->starts && 8 * x->features <= CONTEST_FLOATS)
        pk->fields = pla_pool_zeros(memory, x->features + 2, MAX_CANDIDATES * sizeof *pk->fields);
    pk->order = pla_identity_order(x->rows, memory);
    pk->ranks = pla_pool_array(memory, x->rows, sizeof *pk->ranks);
    pla_sequence_open(&pk->rows, f, pk->order, memory);
    pla_sequence_remember(&pk->rows, memory);
    if (!memory->failed)
        pla_sequence_complete(&pk->rows, threads);
}

/* The top bits of a float, made to ascend with its value. */
static uint16_t rank_of(float signed_score)
{
    uint32_t bits;
    memcpy(&bits, &signed_score, sizeof bits);
    bits ^= bits >> 31 ? UINT32_MAX : 1U << 31;
    return (uint16_t)(bits / (UINT32_MAX / RANKS + 1));
}

/* Orders the rows roughly by y * score under the best weights. No count depends on the order. */
static void sort_rows(pocket *pk)
{
    const feed *f = pk->rows.feed;
    uint32_t starts[RANKS + 1] = {0};
    referee *judge = &pk->candidates->referee; /* no offer is waiting */
    pla_referee_follow(judge, pk->best);
    const span *s;
    for (size_t place = 0; place < f->data.x.rows; place += s->count) {
        s = pla_sequence_window(&pk->rows, place, true);
        float scores[BLOCK_ROWS + 2];
        for (size_t i = 0; i < s->count; i++) {
            if (i % BLOCK_ROWS == 0)
                pla_referee_estimate(judge, s, i, smaller(BLOCK_ROWS, s->count - i), scores);
            const uint16_t rank = rank_of(scores[i % BLOCK_ROWS]);
            pk->ranks[pk->order[place + i]] = rank;
            starts[rank + 1]++;
        }
    }
    for (size_t rank = 1; rank < RANKS; rank++)
        starts[rank] += starts[rank - 1];
    for (size_t row = 0; row < f->data.x.rows; row++)
        pk->order[starts[pk->ranks[row]]++] = (uint32_t)row;
    pla_sequence_complete(&pk->rows, pk->threads);
    pk->judged = 0;
    pk->sorted_for_best = true;
}

static void keep(pocket *pk, plane p)
{
    const pla_matrix *x = &pk->rows.feed->data.x;
    /* After the first offer, only the features that some row stores can have changed. */
    if (pk->errors != SIZE_MAX && x->starts && stored_values(x) < x->features / 8) {
        for (size_t e = x->starts[0]; e < x->starts[x->rows]; e++)
            pk->best.w[x->columns[e]] = p.w[x->columns[e]];
    } else {
        pla_copy_weights(x->features, p.w, pk->best.w);
    }
    pk->best.bias = p.bias;
    pk->sorted_for_best = false;
}

bool pla_pocket_finish(pocket *pk, size_t *bad_row)
{

    pla_pocket_count(pk);
    const size_t waiting = pk->waiting;
    pk->waiting = 0;
    for (const candidate *c = pk->candidates; c < pk->candidates + waiting; c++) {
        if (c->bad_place != SIZE_MAX) {
            *bad_row = pla_sequence_origin(&pk->rows, c->bad_place);
            return false;
        }
        pk->judged += c->judged;
        if (c->errors < pk->errors) {
            keep(pk, c->referee.plane);
            pk->errors = c->errors;
        }
    }
    return true;
}

bool pla_pocket_offer(pocket *pk, plane p, size_t *bad_row)
{
    if (!pk->waiting && !pk->sorted_for_best && pk->judged >= PASSES_PER_SORT * pk->rows.all.count)
        sort_rows(pk);
    candidate *c = &pk->candidates[pk->waiting++];
    if (c->copy)
        p.w = memcpy(c->copy, p.w, pk->rows.all.features * sizeof *p.w);
    pla_referee_follow(&c->referee, p);
    if (pk->fields)
        pla_pocket_enter(pk, pk->waiting - 1, p);
    c->errors = c->judged = 0;
    c->bad_place = SIZE_MAX;
    /* The first offer sets a count for the others to stop at. */
    return (pk->waiting < pk->capacity && pk->errors != SIZE_MAX) || pla_pocket_finish(pk, bad_row);
}

#include "pocket.h"

#include "parallel.h"

#include <math.h>
#include <string.h>

enum { RANKS = 1 << 11, PASSES_PER_SORT = 32, MAX_COPIED_FEATURES = 1 << 16, BLOCK_FLOATS = 4096 };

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
    if (cheap_to_copy && !x->starts && 8 * x->features <= BLOCK_FLOATS)
        pk->fields = pla_pool_zeros(memory, x->features + 2, MAX_CANDIDATES * sizeof *pk->fields);
    pk->order = pla_identity_order(x->rows, memory);
    pk->ranks = pla_pool_array(memory, x->rows, sizeof *pk->ranks);
    pla_sequence_open(&pk->rows, f, pk->order, memory);
    pla_sequence_remember(&pk->rows, memory);
    if (!memory->failed)
        pla_sequence_complete(&pk->rows, threads);
}

static bool may_win(const pocket *pk, const candidate *c)
{
    return c->errors < pk->errors && c->bad_place == SIZE_MAX;
}

typedef struct heat {
    pocket *pocket;
    const span *window;
    size_t place;
} heat;

static float *field_of(const pocket *pk, size_t candidate_index)
{
    const size_t lanes = pk->rows.feed->backend->lanes;
    return pk->fields + candidate_index / lanes * lanes * (pk->rows.all.features + 2);
}

/* The bound is the filter's, for a sum that takes the bias and each product in turn. */
static void enter_field(pocket *pk, size_t index, plane p)
{
    const size_t n = pk->rows.all.features;
    const size_t lanes = pk->rows.feed->backend->lanes;
    float *lane = field_of(pk, index) + index % lanes;
    for (size_t j = 0; j < n; j++)
        lane[j * lanes] = (float)p.w[j];
    const double length = pla_norm(PLA_F64, n, p.w, p.bias);
    filter f;
    pla_filter_bound(&f, pla_filter_precision(1, ARITHMETIC_F32, n, 0), length, p.bias, 0);
    lane[n * lanes] = f.bias;
    lane[(n + 1) * lanes] = length < FILTER_MAX_LENGTH ? f.slack : INFINITY;
}

/* Some rows of a window, as floats in `room`; none if they do not suit a contest. */
static span packed_rows(const pocket *pk, const span *window, size_t first, size_t count,
                        float *room)
{
    const feed *f = pk->rows.feed;
    const size_t n = window->features;
    if (!pk->fields || count % 8 != 0)
        return (span){0};
    for (size_t i = 0; i < count; i++)
        f->backend->rows[f->layout.type].to_floats(n, span_values(window, first + i), room + i * n);
    return (span){.values = room,
                  .features = n,
                  .count = count,
                  .labels = window->labels + first,
                  .norms = window->norms + first};
}

/* Adds a block's errors to the candidates of one vector. A referee counts for any of them that the
 * contest leaves in doubt. Returns whether one was still in the running. */
static bool count_block(const heat *h, size_t from, const span *packed, size_t first, size_t count)
{
    pocket *pk = h->pocket;
    const backend *b = pk->rows.feed->backend;
    int32_t wrong[MAX_LANES] = {0};
    int32_t right[MAX_LANES] = {0};
    bool open = false;
    for (size_t k = 0; k < smaller(b->lanes, pk->waiting - from); k++) {
        candidate *c = &pk->candidates[from + k];
        if (!may_win(pk, c))
            continue;
        if (!open && packed->count)
            b->contest(packed, c->referee.filter.positive, field_of(pk, from), wrong, right);
        open = true;
        if (wrong[k] + right[k] < (int32_t)count) {
            uint64_t errors = 0;
            const size_t judged = pla_referee_judge(&c->referee, h->window, first, count, &errors);
            c->bad_place = judged < count ? h->place + first + judged : SIZE_MAX;
            wrong[k] = __builtin_popcountll(errors);
        }
        c->errors += (size_t)wrong[k];
        c->judged += count;
    }
    return open;
}

/* Counts errors in a window for some vectors of candidates, each until it can no longer win. */
static void count_errors(void *context, size_t from, size_t to)
{
    const heat *h = context;
    const size_t lanes = h->pocket->rows.feed->backend->lanes;
    const size_t fitting = h->pocket->fields ? BLOCK_FLOATS / h->window->features / 8 * 8 : 16;
    const size_t most = smaller(BLOCK_ROWS, fitting);
    _Alignas(CACHE_LINE) float room[BLOCK_FLOATS];
    bool open = true;
    for (size_t first = 0, count; first < h->window->count && open; first += count) {
        count = smaller(most, h->window->count - first);
        count -= count > 8 ? count % 8 : 0;
        const span packed = packed_rows(h->pocket, h->window, first, count, room);
        open = false;
        for (size_t vector = from; vector < to; vector++)
            open |= count_block(h, vector * lanes, &packed, first, count);
    }
}

static void count_for_all(pocket *pk)
{
    const pla_matrix *x = &pk->rows.feed->data.x;
    bool open = true;
    for (heat h = {pk, NULL, 0}; h.place < x->rows && open; h.place += h.window->count) {
        h.window = pla_sequence_window(&pk->rows, h.place, true);
        const size_t lanes = pk->rows.feed->backend->lanes;
        const size_t vectors = (pk->waiting + lanes - 1) / lanes;
        const double cost =
            (double)(lanes * smaller(h.window->count, pk->errors)) * (double)row_cost(x);
        pla_parallel(pla_useful_threads(pk->threads, vectors, cost), vectors, count_errors, &h);
        open = false;
        for (size_t k = 0; k < pk->waiting; k++)
            open |= may_win(pk, &pk->candidates[k]);
    }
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

    count_for_all(pk);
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
        enter_field(pk, pk->waiting - 1, p);
    c->errors = c->judged = 0;
    c->bad_place = SIZE_MAX;
    /* The first offer sets a count for the others to stop at. */
    return (pk->waiting < pk->capacity && pk->errors != SIZE_MAX) || pla_pocket_finish(pk, bad_row);
}

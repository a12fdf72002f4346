/* Counting the errors of the candidates that wait in a pocket. */
#include "parallel.h"
#include "pocket.h"

#include <math.h>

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
void pla_pocket_enter(pocket *pk, size_t index, plane p)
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
    const size_t fitting = h->pocket->fields ? CONTEST_FLOATS / h->window->features / 8 * 8 : 16;
    const size_t most = smaller(BLOCK_ROWS, fitting);
    _Alignas(CACHE_LINE) float room[CONTEST_FLOATS];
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

void pla_pocket_count(pocket *pk)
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

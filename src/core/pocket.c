#include "pocket.h"

#include "parallel.h"

#include <stdatomic.h>
#include <string.h>

enum { RANKS = 1 << 11, PASSES_PER_SORT = 32 };

void pla_pocket_open(pocket *pk, const feed *f, int32_t positive, unsigned threads, plane best,
                     pool *memory)
{
    const size_t rows = f->data.x.rows;
    *pk = (pocket){.best = best, .errors = SIZE_MAX, .threads = threads};
    pk->order = pla_identity_order(rows, memory);
    pk->ranks = pla_pool_array(memory, rows, sizeof *pk->ranks);
    pla_referee_open(&pk->referee, f, positive, 0, true, memory);
    pla_sequence_open(&pk->rows, f, pk->order, memory);
    pla_sequence_remember(&pk->rows, memory);
    if (!memory->failed)
        pla_sequence_complete(&pk->rows, threads);
}

typedef struct tally {
    const pocket *pocket;
    const span *window;
    size_t first; /* in the window */
    _Atomic size_t errors;
    _Atomic size_t bad_visit;
} tally;

static void count_errors(void *context, size_t first, size_t end)
{
    tally *t = context;
    size_t errors = 0;
    for (size_t i = t->first + first; i < t->first + end; i += BLOCK_ROWS) {
        const size_t count = smaller(BLOCK_ROWS, t->first + end - i);
        uint64_t wrong = 0;
        const size_t judged = pla_referee_judge(&t->pocket->referee, t->window, i, count, &wrong);
        if (judged < count)
            t->bad_visit = i + judged;
        errors += (size_t)__builtin_popcountll(wrong);
    }
    t->errors += errors;
}

/* Counts until the errors match the best. Fewer rows than are still lacking cannot end the count,
 * so that many are judged at a time. */
static bool count_up_to_best(pocket *pk, size_t *errors, size_t *bad_row)
{
    const pla_matrix *x = &pk->rows.feed->data.x;
    tally t = {.pocket = pk, .bad_visit = SIZE_MAX};
    for (size_t place = 0; place < x->rows && t.errors < pk->errors; place += t.window->count) {
        t.window = pla_sequence_window(&pk->rows, place, true);
        for (t.first = 0; t.first < t.window->count && t.errors < pk->errors;) {
            const size_t wanted = larger(larger(pk->errors - t.errors, t.first / 8), BLOCK_ROWS);
            const size_t count = smaller(wanted, t.window->count - t.first);
            pla_parallel(pla_useful_threads(pk->threads, count, (double)row_cost(x)), count,
                         count_errors, &t);
            if (t.bad_visit != SIZE_MAX) {
                *bad_row = pla_sequence_origin(&pk->rows, place + t.bad_visit);
                return false;
            }
            t.first += count;
            pk->counted += count;
        }
    }
    *errors = t.errors;
    return true;
}

/* The top bits of a float, made to ascend with its value. */
static uint16_t rank_of(double signed_score)
{
    const float narrowed = (float)signed_score;
    uint32_t bits;
    memcpy(&bits, &narrowed, sizeof bits);
    bits ^= bits >> 31 ? UINT32_MAX : 1U << 31;
    return (uint16_t)(bits / (UINT32_MAX / RANKS + 1));
}

/* Orders the rows roughly by y * score under the best weights. No count depends on the order. */
static void sort_rows(pocket *pk)
{
    const feed *f = pk->rows.feed;
    uint32_t starts[RANKS + 1] = {0};
    const span *s;
    for (size_t place = 0; place < f->data.x.rows; place += s->count) {
        s = pla_sequence_window(&pk->rows, place, false);
        for (size_t i = 0; i < s->count; i++) {
            const double score = pla_rule_score(&f->layout, span_values(s, i), pk->best);
            const uint16_t rank =
                rank_of(s->labels[i] == pk->referee.filter.positive ? score : -score);
            pk->ranks[pk->order[place + i]] = rank;
            starts[rank + 1]++;
        }
    }
    for (size_t rank = 1; rank < RANKS; rank++)
        starts[rank] += starts[rank - 1];
    for (size_t row = 0; row < f->data.x.rows; row++)
        pk->order[starts[pk->ranks[row]]++] = (uint32_t)row;
    pla_sequence_complete(&pk->rows, pk->threads);
    pk->counted = 0;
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

bool pla_pocket_offer(pocket *pk, plane p, size_t *bad_row)
{
    if (!pk->sorted_for_best && pk->counted > PASSES_PER_SORT * pk->rows.all.count)
        sort_rows(pk);
    pla_referee_follow(&pk->referee, p);
    size_t errors = 0;
    if (!count_up_to_best(pk, &errors, bad_row))
        return false;
    if (errors < pk->errors) {
        keep(pk, p);
        pk->errors = errors;
    }
    return true;
}

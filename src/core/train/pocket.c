#include "core/train/pocket.h"

#include "core/base/parallel.h"
#include "core/data/order.h"
#include "core/scan/exact.h"
#include "core/scan/policy.h"

#include <math.h>
#include <string.h>

enum {
    RANKS = 1 << 11,               /* a rough order serves as well */
    PASSES_PER_SORT = 32,          /* of counting, beside which sorting is cheap */
    MAX_WAITING_FEATURES = 1 << 16 /* wider candidates would not stay in cache together */
};

/* No sum of such terms comes near the largest double. */
#define SAFE_TERM 0x1p980

static double seen_magnitude(const sequence *q, double *room)
{
    double most = q->scaling.sd ? 0 : pla_matrix_magnitude(&q->data.x);
    for (size_t i = 0; q->scaling.sd && i < q->count; i++) {
        const row x = seen_row(q, i, room);
        most = fmax(most, pla_magnitude(PLA_F64, x.length, x.values));
    }
    return most;
}

void pla_pocket_open(pocket *pk, source *from, int32_t positive, unsigned threads,
                     monitor *progress, pool *memory)
{
    const matrix *x = &from->rows.data.x;
    const size_t n = x->features;
    const bool together = can_estimate(x) && n <= MAX_WAITING_FEATURES && x->rows >= MAX_SET;
    const packing p = pla_policy_packing(x, MAX_SET);
    *pk = (pocket){.source = from,
                   .monitor = progress,
                   .best.w = pla_pool_array(memory, n, sizeof(double)),
                   .error = -1,
                   .capacity = together ? MAX_SET : 1,
                   .threads = together ? (unsigned)smaller(larger(threads, 1), MAX_JUDGES) : 1,
                   .rows = in_row_order(&from->rows.data, from->rows.scaling)};
    pk->estimators = pla_estimators_open(p, can_estimate(x) ? n : 0, pk->capacity, memory);
    double *copies = together ? pla_pool_array(memory, MAX_SET * n, sizeof *copies) : NULL;
    if (!pk->rows.data.weights) {
        pk->rows.order = pk->order = pla_identity_order(x->rows, memory);
        pk->ranks = pla_pool_array(memory, x->rows, sizeof *pk->ranks);
    }
    packed_rows packed = pla_packed_rows(&pk->rows, p);
    if (can_estimate(x))
        pla_packed_keep(&packed, &from->spare, memory);
    for (unsigned t = 0; t < pk->threads; t++)
        pla_judge_open(&pk->judges[t], packed, NULL, 0, memory);
    if (memory->refused)
        return;
    for (size_t k = 0; k < pk->capacity; k++) {
        pk->estimators[k].positive = positive;
        pk->candidates[k].plane.w = copies ? copies + k * n : NULL;
    }
    pk->magnitude = seen_magnitude(&pk->rows, pk->judges->scaled);
}

static bool may_stop(const pocket *pk, const candidate *c)
{
    return c->bad_row != SIZE_MAX || (pk->error >= 0 && c->error >= pk->error && !c->may_overflow);
}

static void count_strip(const judge *j, size_t slot, const estimator *e, candidate *c)
{
    const samples *data = &j->packed.rows->data;
    uint64_t wrong;
    c->bad_row = pla_judge_mistakes(j, slot, e, c->plane, true, &wrong);
    c->judged += j->count;
    if (!data->weights)
        c->error += __builtin_popcountll(wrong);
    for (; data->weights && wrong; wrong &= wrong - 1) {
        const size_t i = j->first + (size_t)__builtin_ctzll(wrong);
        c->error += weight_of(data, i, rule_y(data->labels[i], e->positive));
    }
}

typedef struct count {
    pocket *pocket;
    unsigned threads;
} count;

/* Counts for one judge's share of the candidates, each until it can no longer win. */
static void count_errors(void *context, size_t share, size_t end)
{
    const count *all = context;
    pocket *pk = all->pocket;
    for (; share < end; share++) {
        judge *j = &pk->judges[share];
        estimator set[MAX_SET];
        candidate *members[MAX_SET];
        size_t left = 0;
        for (size_t k = share * pk->waiting / all->threads;
             k < (share + 1) * pk->waiting / all->threads; k++) {
            set[left] = pk->estimators[k];
            members[left++] = &pk->candidates[k];
        }
        for (size_t first = 0; first < pk->rows.count && left; first += j->count) {
            pla_judge_estimate(j, first, set, left);
            for (size_t slot = left; slot-- > 0;) {
                count_strip(j, slot, &set[slot], members[slot]);
                if (may_stop(pk, members[slot])) {
                    set[slot] = set[--left];
                    members[slot] = members[left];
                }
            }
        }
    }
}

static void judge_offers(pocket *pk)
{
    const matrix *x = &pk->rows.data.x;
    const double rows = pk->order ? fmin(fabs(pk->error), (double)x->rows) : (double)x->rows;
    count all = {pk, pla_useful_threads(pk->threads, pk->waiting, rows * row_cost(x))};
    pla_parallel(all.threads, all.threads, count_errors, &all);
    const candidate *winner = NULL;
    for (const candidate *c = pk->candidates; c < pk->candidates + pk->waiting; c++) {
        if (c->bad_row != SIZE_MAX)
            pla_monitor_fail(pk->monitor, PLA_ERROR_OVERFLOW, c->bad_row);
        pk->judged += c->judged;
        if (pk->error < 0 || c->error < pk->error) {
            winner = c;
            pk->error = c->error;
        }
    }
    pk->waiting = 0;
    if (!winner)
        return;
    memcpy(pk->best.w, winner->plane.w, x->features * sizeof(double));
    pk->best.bias = winner->plane.bias;
    pk->sorted_for_best = false;
}

/* The top bits of a float, made to ascend with its value. */
static uint16_t rank_of(float signed_score)
{
    uint32_t bits;
    memcpy(&bits, &signed_score, sizeof bits);
    bits ^= bits >> 31 ? UINT32_MAX : 1U << 31;
    return (uint16_t)(bits / (UINT32_MAX / RANKS + 1));
}

static void set_estimator(pocket *pk, size_t k, plane p)
{
    if (pk->judges->estimating)
        pla_estimator_set(&pk->estimators[k], pk->judges->packed.packing, pk->rows.data.x.features,
                          p, 0);
}

/* Orders the rows roughly by y * score under the best weights. No offer may be waiting. */
static void sort_rows(pocket *pk)
{
    const sequence *q = &pk->rows;
    judge *j = pk->judges;
    uint32_t starts[RANKS + 1] = {0};
    set_estimator(pk, 0, pk->best);
    for (size_t first = 0; first < q->count; first += j->count) {
        pla_judge_estimate(j, first, pk->estimators, 1);
        for (size_t at = 0; at < j->count; at++) {
            const size_t i = pk->order[first + at];
            const double score =
                j->estimating ? j->estimates->scores[0][at]
                              : pla_rule_score(seen_form(q), seen_row(q, i, j->scaled), pk->best);
            pk->ranks[i] =
                rank_of((float)(rule_y(q->data.labels[i], pk->estimators->positive) * score));
            starts[pk->ranks[i] + 1]++;
        }
    }
    for (size_t rank = 1; rank < RANKS; rank++)
        starts[rank] += starts[rank - 1];
    for (size_t i = 0; i < q->count; i++)
        pk->order[starts[pk->ranks[i]]++] = (uint32_t)i;
    pla_packed_forget(&j->packed);
    for (unsigned t = 0; t < pk->threads; t++)
        judge_forget(&pk->judges[t]);
    pk->judged = 0;
    pk->sorted_for_best = true;
}

void pla_pocket_offer(pocket *pk, plane p)
{
    const size_t n = pk->rows.data.x.features;
    if (pk->order && !pk->waiting && !pk->sorted_for_best &&
        pk->judged >= PASSES_PER_SORT * pk->rows.count)
        sort_rows(pk);
    candidate *c = &pk->candidates[pk->waiting];
    if (pk->capacity > 1)
        p.w = memcpy(c->plane.w, p.w, n * sizeof *p.w);
    set_estimator(pk, pk->waiting++, p);
    const double term = pla_magnitude(PLA_F64, n, p.w) * pk->magnitude + fabs(p.bias);
    *c = (candidate){p, .may_overflow = !(term < SAFE_TERM), .bad_row = SIZE_MAX};
    /* The first offer sets a count for the others to stop at. */
    if (pk->waiting == pk->capacity || pk->error < 0)
        judge_offers(pk);
}

const plane *pla_pocket_best(pocket *pk)
{
    if (pk->waiting && !has_failed(pk->monitor))
        judge_offers(pk);
    return &pk->best;
}

void pla_pocket_close(pocket *pk)
{
    pla_packed_return(&pk->judges->packed, &pk->source->spare);
}

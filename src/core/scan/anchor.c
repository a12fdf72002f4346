/* The bound.
 *
 * Write b for the base, w for the weights and u = 2^-24. The rule's score is b . x + (w - b) . x
 * but for its own roundings. An estimator's band covers the second term, and the roundings that
 * scale with |w - b|. The rest scale with |b| and the row's norm: u for storing the anchor's score,
 * u for adding it, 4 u for the margin, and far less for the sums in doubles, even through MAX_BLOCK
 * updates. ANCHOR_ROUNDING covers those. A base too long for floats leaves nothing sure. */
#include "core/scan/anchor.h"

#include <math.h>
#include <string.h>

#define ANCHOR_ROUNDING 0x1p-21

void pla_anchor_open(anchor *a, const sequence *q, pool *memory)
{
    const size_t n = q->data.x.features;
    pool trial = {0};
    *a = (anchor){.base.w = pla_pool_array(&trial, n, sizeof(double)),
                  .scores = pla_pool_zeros(&trial, q->count, sizeof(float)),
                  .room = pla_pool_array(&trial, n, sizeof(double)),
                  .gathered = pla_pool_zeros(&trial, MAX_BLOCK, sizeof(float))};
    a->rows = pla_pool_adopt(memory, &trial) ? q : NULL;
}

void pla_anchor_set(anchor *a, plane weights)
{
    const sequence *q = a->rows;
    const size_t n = q->data.x.features;
    const size_t ahead = pla_rows_ahead(&q->data.x);
    const row_kernels *kernels = &pla_simd()->rows[seen_form(q).type];
    const double length = pla_norm(PLA_F64, n, weights.w, weights.bias);
    memcpy(a->base.w, weights.w, n * sizeof *weights.w);
    a->base.bias = weights.bias;
    a->error = length < MAX_ESTIMATED_LENGTH ? (float)(ANCHOR_ROUNDING * length) : INFINITY;
    for (size_t visit = 0; visit < q->count; visit++) {
        const row x = seen_row(q, row_of(q, visit), a->room);
        const row later = row_at(&q->data.x, row_of(q, smaller(visit + ahead, q->count - 1)));
        a->scores[visit] =
            (float)(kernels->dot(n, x.values, later.values, weights.w).sum + weights.bias);
    }
}

void pla_anchor_estimator(const anchor *a, estimator *e, plane weights, double growth)
{
    const size_t n = a->rows->data.x.features;
    memcpy(a->room, weights.w, n * sizeof *weights.w);
    pla_axpy_f64(n, -1, a->base.w, a->room);
    pla_estimator_set(e, AS_BYTES, n, (plane){a->room, weights.bias - a->base.bias}, growth);
    e->error += a->error;
}

const float *pla_anchor_scores(const anchor *a, const sequence *q, size_t first, size_t count)
{
    if (!q->places)
        return a->scores + first;
    for (size_t i = 0; i < count; i++)
        a->gathered[i] = a->scores[q->places[first + i]];
    return a->gathered;
}

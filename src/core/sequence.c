#include "sequence.h"

#include "filter.h"
#include "parallel.h"

enum {
    WINDOW_BYTES = 16 << 10,         /* measured and then scanned while still in L1 */
    SCALED_WINDOW_BYTES = 128 << 10, /* larger, since updates must be settled at its end */
    MAX_WINDOW_ROWS = 1024,

    TILE_ROWS = 8,                    /* `measure` writes whole tiles */
    MAX_FEATURES_IN_INTEGERS = 33025, /* 255^2 times this fits in 31 bits */
    UNMEASURED_WINDOW_ROWS = 1 << 14
};

void pla_sequence_open(sequence *q, const feed *f, const uint32_t *order, pool *memory)
{
    *q = (sequence){.feed = f, .all = pla_matrix_span(&f->data.x)};
    q->all.rows = order;
    q->all.weights = f->data.weights;

    const size_t row_bytes = f->layout.sparse ? 1 : f->layout.features * type_size(f->layout.type);
    const size_t fitting = (f->pending.sd ? SCALED_WINDOW_BYTES : WINDOW_BYTES) / row_bytes;
    const size_t rows = smaller(larger(fitting / TILE_ROWS, 1) * TILE_ROWS, MAX_WINDOW_ROWS);
    q->window_rows = smaller(rows, q->all.count);
    q->norms = pla_pool_array(memory, q->window_rows, sizeof *q->norms);
    if (order)
        q->labels = pla_pool_array(memory, q->window_rows, sizeof *q->labels);
    if (f->pending.sd) {
        q->values = pla_pool_array(memory, q->window_rows, row_bytes);
        q->weights = pla_pool_array(memory, q->window_rows, sizeof *q->weights);
    }
}

void pla_sequence_remember(sequence *q, pool *memory)
{
    if (q->feed->pending.sd || !can_filter(&q->feed->layout))
        return;
    const remembered kept = {
        .labels = q->all.rows ? pla_pool_optional(memory, q->all.count, sizeof(int32_t)) : NULL,
        .norms = pla_pool_optional(memory, q->all.count, sizeof(float))};
    if (kept.norms && (kept.labels || !q->all.rows))
        q->kept = kept;
}

/* The labels are gathered in `room` at `offset`, if they are not in order already. */
static span slice(const sequence *q, size_t first, size_t count, int32_t *room, size_t offset)
{
    span s = q->all;
    s.count = count;
    s.extent -= first;
    if (s.rows) {
        int32_t *labels = room + offset;
        s.rows += first;
        for (size_t i = 0; i < count; i++)
            labels[i] = q->feed->data.labels[s.rows[i]];
        s.labels = labels;
    } else {
        s.values = span_values(&q->all, first);
        s.labels = q->feed->data.labels + first;
        s.weights = s.weights ? s.weights + first : NULL;
    }
    return s;
}

static void measure(const feed *f, span *s, float *norms)
{
    const bool integers = f->layout.type == PLA_U8 && s->features <= MAX_FEATURES_IN_INTEGERS;
    const arithmetic a = integers ? ARITHMETIC_U8_I16 : float_arithmetic(f->layout.type);
    span rows = *s;
    if (!rows.rows && s->count * s->pitch <= 2 * (size_t)WINDOW_BYTES)
        rows.lookahead =
            0; /* the scan of the last window fetched these, while it had work to overlap */
    f->backend->filters[a].measure(&rows, 0, s->count, norms);
    s->norms = norms;
}

static span keep_slice(const sequence *q, size_t first, size_t count)
{
    span s = slice(q, first, count, q->kept.labels, first);
    measure(q->feed, &s, q->kept.norms + first);
    return s;
}

static void keep_tiles(void *context, size_t first, size_t end)
{
    const sequence *q = context;
    keep_slice(q, first * TILE_ROWS, smaller(end * TILE_ROWS, q->all.count) - first * TILE_ROWS);
}

void pla_sequence_complete(sequence *q, unsigned threads)
{
    if (!q->kept.norms)
        return;
    const size_t tiles = (q->all.count + TILE_ROWS - 1) / TILE_ROWS;
    const double cost = (double)(TILE_ROWS * row_cost(&q->feed->data.x));
    pla_parallel(pla_useful_threads(threads, tiles, cost), tiles, keep_tiles, q);
    q->kept.count = q->all.count;
}

static void standardize_window(sequence *q)
{
    const feed *f = q->feed;
    span *s = &q->window;
    for (size_t i = 0; i < s->count; i++) {
        if (s->rows && i + 2 < s->extent)
            prefetch_bytes(span_values(s, i + 2), s->features * type_size(f->data.x.type));
        f->backend->rows[f->data.x.type].standardize(s->features, span_values(s, i),
                                                     f->pending.mean, f->pending.sd,
                                                     q->values + i * s->features);
        if (s->weights)
            q->weights[i] = s->weights[span_row(s, i)];
    }
    *s = (span){.values = q->values,
                .pitch = s->features * sizeof *q->values,
                .features = s->features,
                .count = s->count,
                .labels = s->labels,
                .weights = s->weights ? q->weights : NULL};
}

static span *fresh_window(sequence *q, size_t first, size_t count)
{
    q->window = slice(q, first, count, q->labels, 0);
    if (q->feed->pending.sd)
        standardize_window(q);
    return &q->window;
}

const span *pla_sequence_window(sequence *q, size_t first, bool measured)
{
    const size_t left = q->all.count - first;
    if (q->kept.count == q->all.count && first == 0) {
        q->window = q->all;
        q->window.labels = q->kept.labels ? q->kept.labels : q->feed->data.labels;
        q->window.norms = q->kept.norms;

        if (!q->all.rows && q->all.pitch > LONG_ROW_BYTES && q->feed->layout.type != PLA_U8)
            q->window.lookahead = 0;
        return &q->window;
    }
    const size_t count = smaller(left, q->window_rows);
    if (!measured || !can_filter(&q->feed->layout)) {
        const bool needs_room = q->all.rows || q->feed->pending.sd;
        return fresh_window(q, first, needs_room ? count : smaller(left, UNMEASURED_WINDOW_ROWS));
    }
    if (q->kept.norms && first <= q->kept.count) {
        q->window = keep_slice(q, first, count);
        q->kept.count = larger(q->kept.count, first + count);
        return &q->window;
    }
    measure(q->feed, fresh_window(q, first, count), q->norms);
    return &q->window;
}

const span *pla_sequence_row(sequence *q, size_t place)
{
    return fresh_window(q, place, 1);
}

size_t pla_sequence_origin(const sequence *q, size_t place)
{
    const size_t row = span_row(&q->all, place);
    return q->feed->origin ? q->feed->origin[row] : row;
}

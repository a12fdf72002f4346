#include "core/data/packed.h"

#include <sched.h>
#include <string.h>

enum {
    BLOCK_BYTES = 128 << 10, /* a block, and the rows that it updates on, fit the second cache */
    WIDE_BYTES = 768 << 10,  /* of floats, since a few wide rows do not repay an estimator */
    STRIP_BYTES = 16 << 10,  /* rows that are read once fit the first cache */
    GROUP_ROWS = 4,          /* that are packed together */
    AHEAD_BYTES = 8 << 10,   /* in flight from memory, to hide its latency */
    CACHED_BYTES = 4 << 20,  /* of rows that are near enough without a prefetch */
    HELPED_BLOCKS = 4        /* that a thread packs while it waits for another's */
};

enum { HEAD_BYTES = sizeof(float) + sizeof(int32_t) }; /* a row's norm and label */

enum { EMPTY, FILLING, READY };

/* A copy of floats is padded to whole vectors only if it is then still smaller than its rows. */
static size_t pitch_for(packing p, const sequence *q)
{
    const size_t n = q->data.x.features;
    const size_t padded = round_up(n, pla_simd()->lanes) * sizeof(float);
    if (has_integers(p))
        return round_up(n * packed_size(p) + sizeof(row_tail),
                        p == AS_BYTES ? MAX_LANES : CACHE_LINE);
    return p == AS_FLOATS && padded <= n * type_size(q->data.x.form.type) ? padded
                                                                          : n * sizeof(float);
}

/* The rows that are scored together. */
static size_t tile_rows(packing p)
{
    return p == AS_PANELS ? MAX_LANES : GROUP_ROWS;
}

static bool is_lossless(const sequence *q, packing p)
{
    return seen_form(q).type == (p == AS_BYTES ? PLA_U8 : PLA_F32) && p != AS_SHORTS;
}

/* Vectors run past the end of a block, so the caller must have a line more. */
static bool can_stay(const packed_rows *p)
{
    const sequence *q = p->rows;
    const matrix *x = &q->data.x;
    const size_t last_rows = (q->count - 1) % p->block_rows + 1;
    return is_lossless(q, p->packing) && !q->order && x->stride == x->features &&
           last_rows * x->features * type_size(x->form.type) >= CACHE_LINE;
}

/* A block takes up to `bytes`, or up to `strip_bytes` if that is needed to hold a strip. */
static packed_rows in_blocks(const sequence *q, packing p, size_t bytes, size_t strip_bytes)
{
    packed_rows made = {q, p, pitch_for(p, q), .block_rows = MAX_BLOCK};
    while (made.block_rows > tile_rows(p) &&
           (made.block_rows * made.pitch > (made.block_rows > STRIP ? bytes : strip_bytes) ||
            made.block_rows / 2 >= q->count))
        made.block_rows /= 2;
    made.in_place = can_stay(&made);
    return made;
}

/* Shorts have as many rows to a block as bytes, since each block starts by rounding the weights. */
packed_rows pla_packed_rows(const sequence *q, packing p)
{
    const size_t bytes = p == AS_SHORTS ? 2 * BLOCK_BYTES : BLOCK_BYTES;
    return in_blocks(q, p, bytes, p == AS_FLOATS ? WIDE_BYTES : bytes);
}

packed_rows pla_packed_strips(const sequence *q, packing p)
{
    return in_blocks(q, p, STRIP_BYTES, BLOCK_BYTES);
}

packed_rows pla_packed_picks(const sequence *q, const packed_rows *whole, const uint32_t *picks)
{
    packed_rows made = pla_packed_rows(q, whole->packing);
    /* Floats are as quick to pack again. */
    if (has_integers(whole->packing) && !whole->in_place &&
        whole->kept_rows == whole->rows->count) {
        made.whole = whole;
        made.picks = picks;
    }
    return made;
}

/* The norms, the labels, and then the rows with a line to spare. */
static size_t head_bytes(const packed_rows *p)
{
    return larger(p->block_rows, MAX_LANES) * HEAD_BYTES;
}

static size_t block_bytes(const packed_rows *p)
{
    return head_bytes(p) + round_up(p->block_rows * p->pitch, CACHE_LINE) + CACHE_LINE;
}

/* From one kept block to the next. */
static size_t block_stride(const packed_rows *p)
{
    return p->in_place ? head_bytes(p) : block_bytes(p);
}

static block block_in(const packed_rows *p, char *memory, size_t first)
{
    const matrix *x = &p->rows->data.x;
    const bool in_place = p->in_place && first + p->block_rows < p->rows->count;
    return (block){.features = x->features,
                   .pitch = in_place ? x->features * packed_size(p->packing) : p->pitch,
                   .in_place = in_place,
                   .lossless = is_lossless(p->rows, p->packing),
                   .count = smaller(p->block_rows, p->rows->count - first),
                   .values = in_place ? (char *)row_at(x, first).values : memory + head_bytes(p),
                   .norms = (float *)memory,
                   .labels = (int32_t *)(memory + head_bytes(p) / 2)};
}

static size_t block_index(const packed_rows *p, size_t visit)
{
    return visit >> __builtin_ctzll(p->block_rows);
}

static size_t kept_blocks(const packed_rows *p)
{
    return block_index(p, p->kept_rows + p->block_rows - 1);
}

static size_t kept_row_bytes(const packed_rows *p)
{
    return p->in_place ? HEAD_BYTES : p->pitch;
}

void pla_packed_keep(packed_rows *p, budget *spare, pool *memory)
{
    const size_t rows = p->rows->count;
    const size_t taken =
        pla_budget_take(spare, rows, smaller(rows, p->block_rows), kept_row_bytes(p));
    p->kept_rows = taken == rows ? rows : taken - taken % p->block_rows;
    *spare += (taken - p->kept_rows) * kept_row_bytes(p);
    if (!p->kept_rows)
        return;
    const size_t unused =
        kept_blocks(p) * p->block_rows - round_up(p->kept_rows, tile_rows(p->packing));
    pool copy = {0};
    p->kept = pla_pool_array(
        &copy, 1, (kept_blocks(p) - 1) * block_stride(p) + block_bytes(p) - unused * p->pitch);
    p->states = pla_pool_zeros(&copy, kept_blocks(p), sizeof *p->states);
    if (!pla_pool_adopt(memory, &copy))
        pla_packed_return(p, spare);
}

void pla_packed_return(packed_rows *p, budget *spare)
{
    *spare += p->kept_rows * kept_row_bytes(p);
    p->kept_rows = 0;
}

void pla_packed_forget(packed_rows *p)
{
    for (size_t index = 0; index < kept_blocks(p); index++)
        p->states[index] = EMPTY;
}

packer pla_packer_open(const packed_rows *p, pool *memory)
{
    const size_t room = pla_sequence_room(p->rows);
    return (packer){pla_pool_array(memory, 1, block_bytes(p)),
                    room ? pla_pool_array(memory, GROUP_ROWS * room, sizeof(double)) : NULL};
}

size_t pla_rows_ahead(const matrix *x)
{
    const size_t rows = AHEAD_BYTES / (x->features * type_size(x->form.type));
    return smaller(larger(rows, GROUP_ROWS), MAX_AHEAD);
}

void pla_list_rows(const sequence *q, size_t first, size_t count, const void **rows)
{
    const char *values = q->data.x.values;
    const size_t pitch = q->data.x.stride * type_size(q->data.x.form.type);
    const size_t there = smaller(count, q->count - first);
    const uint32_t *order = q->order;
    for (size_t i = 0; order && i < there; i++)
        rows[i] = values + order[first + i] * pitch;
    for (size_t i = 0; !order && i < there; i++)
        rows[i] = values + (first + i) * pitch;
    for (size_t i = there; i < count; i++)
        rows[i] = values + row_of(q, q->count - 1) * pitch;
}

static void pack_scaled(const packed_rows *p, size_t first, size_t count, const block *b,
                        double *room)
{
    const sequence *q = p->rows;
    const size_t n = b->features;
    const void *const scaled[GROUP_ROWS] = {room, room + n, room + 2 * n, room + 3 * n};
    for (size_t i = 0; i < count; i += GROUP_ROWS) {
        for (size_t r = 0; r < GROUP_ROWS; r++) {
            const size_t visit = smaller(first + i + r, q->count - 1);
            prefetch_visit(q->data.x.form, q, visit);
            (void)seen_row(q, row_of(q, visit), room + r * n);
        }
        pla_simd()->rows[PLA_F64].pack[p->packing](scaled, GROUP_ROWS, 0, b, i);
    }
}

static const char *kept_row(const packed_rows *p, size_t visit)
{
    return p->kept + block_index(p, visit) * block_bytes(p) + head_bytes(p) +
           (visit & (p->block_rows - 1)) * p->pitch;
}

static void pick_rows(const packed_rows *p, size_t first, size_t count, const block *b)
{
    const packed_rows whole = *p->whole;
    const size_t ahead = larger(AHEAD_BYTES / b->pitch, 1);
    const size_t last = p->rows->count - 1;
    for (size_t i = 0; i < count; i++) {
        const char *later = kept_row(&whole, p->picks[smaller(first + i + ahead, last)]);
        for (size_t j = 0; j < b->pitch + CACHE_LINE - 1; j += CACHE_LINE)
            __builtin_prefetch(later + j, 0, 2);
        memcpy(b->values + i * b->pitch, kept_row(&whole, p->picks[smaller(first + i, last)]),
               b->pitch);
    }
}

static void fill(const packed_rows *p, size_t first, const block *b, const packer *room)
{
    const sequence *q = p->rows;
    const size_t count = round_up(b->count, tile_rows(p->packing));
    if (q->data.labels && !q->order)
        memcpy(b->labels, q->data.labels + first, b->count * sizeof *b->labels);
    for (size_t i = 0; q->data.labels && q->order && i < b->count; i++)
        b->labels[i] = q->data.labels[q->order[first + i]];
    if (p->whole) {
        pick_rows(p, first, count, b);
        return;
    }
    if (q->scaling.sd) {
        pack_scaled(p, first, count, b, room->scaled);
        return;
    }
    if (b->in_place && p->packing == AS_PANELS)
        return;
    const void *rows[MAX_BLOCK + MAX_AHEAD];
    const size_t ahead = pla_rows_ahead(&q->data.x);
    pla_list_rows(q, first, count + ahead, rows);
    if (b->in_place)
        pla_simd()->rows[q->data.x.form.type].measure(rows, count, ahead, b);
    else
        pla_simd()->rows[q->data.x.form.type].pack[p->packing](rows, count, ahead, b, 0);
}

static block kept_block(const packed_rows *p, size_t index)
{
    return block_in(p, p->kept + index * block_stride(p), index * p->block_rows);
}

static void fill_if_empty(const packed_rows *p, size_t index, const packer *room)
{
    unsigned char empty = EMPTY;
    if (!atomic_compare_exchange_strong(&p->states[index], &empty, FILLING))
        return;
    const block b = kept_block(p, index);
    fill(p, index * p->block_rows, &b, room);
    p->states[index] = READY;
}

/* Rows that were just packed are in cache, and those to be packed next are worth fetching. */
static origin origin_of(const packed_rows *p, size_t first, bool just_packed)
{
    const sequence *q = p->rows;
    const matrix *x = &q->data.x;
    const size_t size = type_size(x->form.type);
    origin o = {x->values, x->stride * size, q->data.weights, q->data.own_offset,
                q->order,  q->places,        .first = first};
    if (matrix_bytes(x) <= CACHED_BYTES)
        return o;
    const size_t next = first + p->block_rows;
    if ((!just_packed || p->whole) && !is_lossless(q, p->packing))
        o.cold_bytes = x->features * size;
    if (!just_packed && next < p->kept_rows && !p->in_place) {
        o.next = kept_row(p, next);
        o.next_pitch = p->pitch;
    } else if (!q->order && next < q->count && x->stride == x->features) {
        o.next = o.values + next * o.pitch;
        o.next_pitch = o.pitch;
    }
    return o;
}

static block await_block(const packed_rows *p, size_t index, const packer *room)
{
    for (size_t next = index; p->states[index] != READY; next++) {
        if (next < smaller(index + HELPED_BLOCKS, kept_blocks(p)))
            fill_if_empty(p, next, room);
        else
            sched_yield();
    }
    return kept_block(p, index);
}

block pla_packed_block(const packed_rows *p, size_t first, const packer *room)
{
    const bool kept = first < p->kept_rows;
    const bool ready = kept && p->states[block_index(p, first)] == READY;
    block b = kept ? await_block(p, block_index(p, first), room) : block_in(p, room->block, first);
    if (!kept)
        fill(p, first, &b, room);
    b.origin = origin_of(p, first, !ready);
    return b;
}

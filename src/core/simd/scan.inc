/* The rule, run on estimators, for one packing.
 *
 *   PACKING, FORMAT  its constant, and the suffix of its functions
 *   TILES            the prefix of its steps; see tile.h */

#include "core/simd/short_rows.h"

#define STEP(step) PASTE(TILES, step)
#define PARTS STEP(PARTS)
#define LANES ((size_t)STEP(LANES))
#define HEIGHT (PARTS * LANES)
#define DEPTH STEP(DEPTH)
#define SCORES STEP(scores)
#define WORD(word) STEP(WORD)(word)

/* Sets what is the same for all of a block's tiles. */
INLINE void NAME(open_tiles)(tile *t, const block *b, const scan_rule *r, size_t estimators,
                             fetcher *f)
{
    t->features = b->features;
    t->pitch = b->pitch;
    t->columns = r->columns;
    t->pace = !is_transposed(PACKING) && b->origin.next ? even_pace(PACKING, b, estimators) : 0;
    t->fetcher = f;
    f->added = f->done = f->offset = 0;
    f->row_bytes = b->origin.cold_bytes;
}

INLINE void NAME(load_tile)(tile *t, const block *b, size_t first, const scan_rule *r)
{
    t->first = first;
    t->labels = b->labels + first;
    t->rows = b->values + first * b->pitch;
    t->ahead = t->pace ? b->origin.next + first * b->origin.next_pitch : t->rows;
    STEP(load)(t, b, r->precision);
}

/* In passes of nearly equal depth, since a shallow one waits on its loads. */
static void NAME(score_set)(tile *t, const estimator *set, unsigned count, SCORES *scores)
{
    for (unsigned passes = (count + DEPTH - 1) / DEPTH; passes > 0; passes--) {
        const unsigned depth = (count + passes - 1) / passes;
        switch (depth) {
#define CASE(depth)                                                                                \
    case depth:                                                                                    \
        if ((depth) <= DEPTH)                                                                      \
            STEP(score)(PACKING, t, smaller(depth, DEPTH), set, scores);                           \
        break;
            ONE_TO_8(CASE)
#undef CASE
        default:
            break;
        }
        set += depth;
        scores += (size_t)depth * PARTS;
        count -= depth;
    }
}

static void NAME(estimate)(const block *b, size_t first, const scan_rule *r, const estimator *set,
                           size_t count, estimates *out)
{
    tile t;
    fetcher f;
    NAME(open_tiles)(&t, b, r, count, &f);
    for (size_t i = 0; i < smaller(STRIP, b->count - first); i += HEIGHT) {
        SCORES scores[MAX_SET * PARTS];
        NAME(load_tile)(&t, b, first + i, r);
        NAME(score_set)(&t, set, (unsigned)count, scores);
        memcpy(out->norms + i, t.norms, sizeof(float[HEIGHT]));
        memcpy(out->slacks + i, t.slacks, sizeof(float[HEIGHT]));
        for (size_t k = 0; k < count; k++)
            for (size_t part = 0; part < PARTS; part++)
                WORD(store)(out->scores[k] + i + part * LANES, scores[k * PARTS + part]);
    }
}

/* Returns a bit for each row whose y * score is not surely above the margin. */
INLINE unsigned NAME(doubts)(const tile *t, const scan_rule *r, const estimator *e,
                             const SCORES *scores)
{
    unsigned sure = 0;
    UNROLLED
    for (size_t i = 0; i < HEIGHT; i += LANES) {
        const SCORES band =
            WORD(mul_add)(WORD(mul_add)(r->margin - (SCORES){0}, e->error - (SCORES){0},
                                        WORD(load)(t->norms + i)),
                          e->length - (SCORES){0}, WORD(load)(t->slacks + i));
        sure |= WORD(above)(WORD(signed)(scores[i / LANES], t->labels + i, e->positive), band) << i;
    }
    return ~sure;
}

/* Fetches the caller's row, which a replay is going to read. */
INLINE void NAME(fetch_row)(const tile *t, const origin *o, size_t i)
{
    if (has_integers(PACKING) && o->cold_bytes >= FETCH_RATE * t->features)
        fetch_later(t->fetcher, origin_row(o, i));
    else
        prefetch_bytes(origin_row(o, i), o->cold_bytes);
}

/* Makes a move whose step has that size. Returns false if the estimator cannot follow it. */
INLINE bool NAME(update)(const tile *t, move m, float size, estimator *e)
{
    const float norm = t->norms[m.row];
    const float slack = t->slacks[m.row];
    if (__builtin_expect(!take_room(e, size, norm) || !STEP(add)(PACKING, t, m, e), 0)) {
        e->exact = false;
        return false;
    }
    e->bias += m.step * m.bias_input;
    widen_band(has_integers(PACKING) && e->exact, e, size, norm, slack);
    return true;
}

/* Visits the first of the `open` rows, and returns those that are open after it. */
INLINE unsigned NAME(visit)(tile *t, const origin *o, const scan_rule *r, estimator *e,
                            unsigned open, unsigned valid, SCORES *scores, unsigned *fetched)
{
    static const float signs[2] = {-1, 1};
    const size_t at = (size_t)__builtin_ctz(open);
    const size_t i = t->first + at;
    if (!is_transposed(PACKING) && o->cold_bytes && !(*fetched >> at & 1)) {
        *fetched |= 1U << at;
        NAME(fetch_row)(t, o, i);
    }
    const float y = signs[t->labels[at] == e->positive];
    const float lead = y * ((const float *)scores)[at] - r->margin;
    const double weight = origin_weight(o, i, t->labels[at] == e->positive);
    const float band = e->error * t->norms[at] + e->length * t->slacks[at];
    if (!note_row(e, i, -lead > band, lead > 0, weight))
        return open & (open - 1);

    const float size = (float)(o->weights ? r->eta * weight : r->eta);
    const move m = {at, size * y, r->bias_input};
    if (!NAME(update)(t, m, size, e)) {
        e->end = (uint32_t)i + 1;
        return 0;
    }
    const unsigned later = valid & ~1U << at;
    if (!is_transposed(PACKING) && !later)
        return 0;
    STEP(rescore)(PACKING, t, m, e, scores);
    return NAME(doubts)(t, r, e, scores) & later;
}

/* A bit for each row of the tile at `at` that lies from `first` to `end` - 1. */
INLINE unsigned NAME(rows_within)(size_t at, size_t first, size_t end)
{
    return (unsigned)first_bits(smaller(end - at, HEIGHT)) & ~0U << (larger(first, at) - at);
}

/* A panel is finished before the next is loaded. Other tiles start again after each doubt, which
 * wastes no more scores, and leaves only one branch to predict. */
static void NAME(scan_one)(const block *rows, size_t first, const scan_rule *rule, estimator *one)
{
    /* Local copies stay in registers across the stores to the weights. */
    const block b = *rows;
    const scan_rule r = *rule;
    const size_t last_tile = (b.count - 1) / HEIGHT * HEIGHT;
    estimator e = *one;
    tile t;
    fetcher f;
    NAME(open_tiles)(&t, &b, &r, 1, &f);
    for (size_t next = first; next < e.end;) {
        const size_t at = smaller(next, last_tile);
        SCORES scores[PARTS];
        unsigned fetched = 0;
        NAME(load_tile)(&t, &b, at, &r);
        STEP(score)(PACKING, &t, 1, &e, scores);
        unsigned open = NAME(doubts)(&t, &r, &e, scores) & (unsigned)first_bits(HEIGHT);
        const unsigned valid = open ? NAME(rows_within)(at, next, e.end) : 0;
        next = at + HEIGHT;
        for (open &= valid; open && is_transposed(PACKING);)
            open = NAME(visit)(&t, &b.origin, &r, &e, open, valid, scores, &fetched);
        if (open) {
            next = at + (size_t)__builtin_ctz(open) + 1;
            NAME(visit)(&t, &b.origin, &r, &e, open, 0, scores, &fetched);
        }
    }
    fetch_the_rest(&f);
    *one = e;
}

/* Returns the row at which `scan_one` is to take over. */
static __attribute__((noinline)) size_t NAME(scan_short)(const block *b, size_t first,
                                                         const scan_rule *r, estimator *e)
{
    while (suits_registers(PACKING, b, r, e) && first + SHORT_ROWS <= e->end) {
        if (has_integers(PACKING) && (e->range = range_left(b->features, e->w)) <= UINT8_MAX)
            break;
        first = scan_short_rows(PACKING, b, first, r, e);
    }
    return first;
}

/* Each visit of one estimator waits for its last, so the estimators take turns. */
static void NAME(scan)(const block *rows, size_t first, const scan_rule *rule, estimator *set,
                       size_t count)
{
    bool apart = count == 1 || (has_integers(PACKING) && count <= MOST_APART);
    for (size_t k = 0; count > 1 && apart && k < count; k++)
        apart = suits_registers(PACKING, rows, rule, &set[k]);
    for (size_t k = 0; apart && k < count; k++)
        NAME(scan_one)(rows, NAME(scan_short)(rows, first, rule, &set[k]), rule, &set[k]);
    if (apart)
        return;
    const block b = *rows;
    const scan_rule r = *rule;
    tile t;
    fetcher f;
    NAME(open_tiles)(&t, &b, &r, count, &f);
    for (size_t at = first - first % HEIGHT; at < b.count; at += HEIGHT) {
        SCORES scores[MAX_SET * PARTS];
        unsigned open[MAX_SET];
        unsigned fetched = 0;
        uint32_t waiting = 0;
        NAME(load_tile)(&t, &b, at, &r);
        NAME(score_set)(&t, set, (unsigned)count, scores);
        const unsigned valid = NAME(rows_within)(at, first, b.count);
        for (size_t k = count; k-- > 0;) {
            open[k] = NAME(doubts)(&t, &r, &set[k], scores + k * PARTS) & valid;
            waiting = 2 * waiting + (open[k] != 0);
        }
        while (waiting) {
            uint32_t turns = waiting;
            for (waiting = 0; turns; turns &= turns - 1) {
                const size_t k = (size_t)__builtin_ctz(turns);
                if (__builtin_expect(set[k].end <= at, 0))
                    continue;
                open[k] = NAME(visit)(&t, &b.origin, &r, &set[k], open[k], valid,
                                      scores + k * PARTS, &fetched);
                waiting |= (uint32_t)(open[k] != 0) << k;
            }
        }
    }
    fetch_the_rest(&f);
}

#include "core/simd/joint.inc"

#undef PACKING
#undef TILES
#undef STEP
#undef FORMAT
#undef PARTS
#undef LANES
#undef HEIGHT
#undef DEPTH
#undef SCORES
#undef WORD

/* The joint rule, run on estimators. This is a part of scan.inc, and has its parameters.
 *
 * A verdict compares two scores, so its band is twice that of the widest estimator. The two
 * subtractions and the margin round at twice the size of one score: 10 u in the terms of
 * scan/estimator.c, where the two bands allow 8 u, and their spare quarters over 6 u more. */

#define FLOATS NAME(lane_floats)
#define MASK NAME(lane_mask)
typedef float FLOATS __attribute__((vector_size(sizeof(SCORES)), aligned(4), may_alias));
typedef int32_t MASK __attribute__((vector_size(sizeof(SCORES)), aligned(4), may_alias));

/* For each row of a tile. */
typedef struct NAME(standing) {
    FLOATS own[PARTS];
    FLOATS rival[PARTS]; /* at least the best other score, since it never falls */
    MASK own_class[PARTS];
    float error; /* the greatest of any estimator */
    float length;
} NAME(standing);

INLINE FLOATS NAME(either)(MASK first, FLOATS a, FLOATS b)
{
    return (FLOATS)(((MASK)a & first) | ((MASK)b & ~first));
}

INLINE void NAME(enter)(NAME(standing) * s, const tile *t, const estimator *set, size_t k,
                        const SCORES *scores)
{
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        const FLOATS score = ((const FLOATS *)scores)[k * PARTS + part];
        const MASK own = ((const MASK *)t->labels)[part] == set[k].positive;
        s->own[part] = NAME(either)(own, score, s->own[part]);
        s->rival[part] = NAME(either)((score > s->rival[part]) & ~own, score, s->rival[part]);
        s->own_class[part] |= own & (int32_t)k;
    }
}

INLINE void NAME(cover)(NAME(standing) * s, const estimator *e)
{
    s->error = e->error > s->error ? e->error : s->error;
    s->length = e->length > s->length ? e->length : s->length;
}

/* Returns a bit for each row whose own class does not surely lead by more than the margin. */
INLINE unsigned NAME(joint_doubts)(const tile *t, const scan_rule *r, const NAME(standing) * s)
{
    unsigned sure = 0;
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        const FLOATS excess = s->own[part] - s->rival[part] - r->margin;
        const SCORES band = 2 * s->error * WORD(load)(t->norms + part * LANES) +
                            2 * s->length * WORD(load)(t->slacks + part * LANES);
        sure |= WORD(above)(WORD(load)((const float *)&excess), band) << part * LANES;
    }
    return ~sure;
}

/* The rival of the row at `at` if it is surely a mistake against that class; `own` if it is surely
 * right; and otherwise `count`. */
INLINE size_t NAME(find_rival)(const tile *t, const scan_rule *r, const NAME(standing) * s,
                               size_t at, size_t own, size_t count)
{
    float *scores = r->scores + at;
    const float own_score = scores[own * HEIGHT];
    float best = -INFINITY;
    float second = -INFINITY;
    size_t rival = 0;
    scores[own * HEIGHT] = -INFINITY;
    for (size_t k = 0; k < count; k++) {
        const float score = scores[k * HEIGHT];
        const float loser = score < best ? score : best;
        second = loser > second ? loser : second;
        rival ^= (rival ^ k) & (0 - (size_t)(score > best));
        best = best > score ? best : score;
    }
    const float excess = own_score - best - r->margin;
    const float band = 2 * s->error * t->norms[at] + 2 * s->length * t->slacks[at];
    return excess > band ? own : -excess > band && best - second > band ? rival : count;
}

/* Notes and makes both moves of an update. Returns false if an estimator cannot follow. */
INLINE bool NAME(update_pair)(tile *t, const scan_rule *r, estimator *set, const size_t *pair,
                              size_t at, float size, NAME(standing) * s)
{
    SCORES *scores = (SCORES *)r->scores;
    bool followed = true;
    for (size_t side = 0; side < 2; side++) {
        estimator *e = &set[pair[side]];
        const move m = {at, side ? -size : size, r->bias_input};
        e->notes[e->noted++] = (uint16_t)((t->first + at) | NOTE_UPDATED | NOTE_SURE);
        followed = followed && NAME(update)(t, m, size, e);
        NAME(cover)(s, e);
        if (!followed || at + 1 == HEIGHT)
            continue;
        STEP(rescore)(PACKING, t, m, e, scores + pair[side] * PARTS);
        NAME(enter)(s, t, set, pair[side], scores);
    }
    return followed;
}

/* Visits the `valid` rows of a tile that has been scored. Returns false if the scan is to end. */
INLINE bool NAME(visit_jointly)(tile *t, const origin *o, const scan_rule *r, estimator *set,
                                size_t count, unsigned valid, NAME(standing) * s, joint_scan *done)
{
    for (unsigned open; (open = NAME(joint_doubts)(t, r, s) & valid);) {
        const size_t at = (size_t)__builtin_ctz(open);
        const size_t i = t->first + at;
        const size_t own = (size_t)s->own_class[at / LANES][at % LANES];
        const size_t pair[2] = {own, NAME(find_rival)(t, r, s, at, own, count)};
        const double weight = origin_weight(o, i, true);
        valid &= ~1U << at;
        if (pair[1] == count) {
            done->end = i;
            done->in_doubt = true;
            return false;
        }
        if (pair[1] == own || weight == 0)
            continue;
        if (!is_transposed(PACKING) && o->cold_bytes)
            NAME(fetch_row)(t, o, i);
        done->updates--;
        if (!NAME(update_pair)(t, r, set, pair, at, (float)(r->eta * weight), s) ||
            !done->updates) {
            done->end = i + 1;
            return false;
        }
    }
    return true;
}

static joint_scan NAME(scan_jointly)(const block *rows, size_t first, const scan_rule *rule,
                                     estimator *set, size_t count, uint64_t updates)
{
    const block b = *rows;
    const scan_rule r = *rule;
    joint_scan done = {b.count, false, updates};
    NAME(standing) s = {0};
    tile t;
    fetcher f;
    NAME(open_tiles)(&t, &b, &r, count, &f);
    for (size_t k = 0; k < count; k++)
        NAME(cover)(&s, &set[k]);
    for (size_t at = first - first % HEIGHT; at < b.count; at += HEIGHT) {
        NAME(load_tile)(&t, &b, at, &r);
        NAME(score_set)(&t, set, (unsigned)count, (SCORES *)r.scores);
        UNROLLED
        for (size_t part = 0; part < PARTS; part++) {
            s.rival[part] = -INFINITY - (FLOATS){0};
            s.own_class[part] = (MASK){0};
        }
        for (size_t k = 0; k < count; k++)
            NAME(enter)(&s, &t, set, k, (const SCORES *)r.scores);
        if (!NAME(visit_jointly)(&t, &b.origin, &r, set, count,
                                 NAME(rows_within)(at, first, b.count), &s, &done))
            break;
    }
    fetch_the_rest(&f);
    return done;
}

#undef FLOATS
#undef MASK

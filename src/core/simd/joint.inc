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
    FLOATS rival[PARTS];  /* another class's score: the best, unless it has since fallen */
    FLOATS second[PARTS]; /* at least that of each of the rest */
    MASK own_class[PARTS];
    MASK rival_class[PARTS];
    float error; /* the greatest of any estimator */
    float length;
} NAME(standing);

INLINE FLOATS NAME(either)(MASK first, FLOATS a, FLOATS b)
{
    return (FLOATS)(((MASK)a & first) | ((MASK)b & ~first));
}

/* Takes in the scores of class k, for the first time or `again`. */
INLINE void NAME(enter)(NAME(standing) * s, const tile *t, const scan_rule *r, const estimator *set,
                        size_t k, bool again)
{
    const FLOATS lowest = -INFINITY - (FLOATS){0};
    const MASK number = (int32_t)k + (MASK){0};
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        const FLOATS score = ((const FLOATS *)r->scores)[k * PARTS + part];
        const MASK own = ((const MASK *)t->labels)[part] == set[k].positive;
        const FLOATS other = NAME(either)(own, lowest, score);
        const FLOATS rival =
            again ? NAME(either)(s->rival_class[part] == number, lowest, s->rival[part])
                  : s->rival[part];
        const MASK leads = other > rival;
        const FLOATS loser = NAME(either)(leads, rival, other);
        s->own[part] = NAME(either)(own, score, s->own[part]);
        if (!again)
            s->own_class[part] |= own & number;
        s->second[part] = NAME(either)(loser > s->second[part], loser, s->second[part]);
        s->rival[part] = NAME(either)(leads, other, rival);
        s->rival_class[part] = (leads & number) | (~leads & s->rival_class[part]);
    }
}

static void NAME(rank_afresh)(NAME(standing) * standing, const tile *t, const scan_rule *r,
                              const estimator *set, size_t count)
{
    NAME(standing) s = {.error = standing->error, .length = standing->length};
    UNROLLED
    for (size_t part = 0; part < PARTS; part++)
        s.rival[part] = s.second[part] = -INFINITY - (FLOATS){0};
    for (size_t k = 0; k < count; k++)
        NAME(enter)(&s, t, r, set, k, false);
    *standing = s;
}

INLINE void NAME(cover)(NAME(standing) * s, const estimator *e)
{
    s->error = e->error > s->error ? e->error : s->error;
    s->length = e->length > s->length ? e->length : s->length;
}

/* Each has a bit for each row. A sure mistake has a sure rival too. */
INLINE verdicts NAME(judge_jointly)(const tile *t, const scan_rule *r, const NAME(standing) * s)
{
    unsigned right = 0;
    unsigned wrong = 0;
    UNROLLED
    for (size_t part = 0; part < PARTS; part++) {
        const SCORES own = WORD(load)((const float *)&s->own[part]);
        const SCORES rival = WORD(load)((const float *)&s->rival[part]);
        const SCORES second = WORD(load)((const float *)&s->second[part]);
        const SCORES band = 2 * s->error * WORD(load)(t->norms + part * LANES) +
                            2 * s->length * WORD(load)(t->slacks + part * LANES);
        right |= (WORD(above)(own - rival - r->margin, band) &
                  WORD(above)(own - second - r->margin, band))
                 << part * LANES;
        wrong |= (WORD(above)(rival - own + r->margin, band) & WORD(above)(rival - second, band))
                 << part * LANES;
    }
    return (verdicts){~right, wrong};
}

/* Marks the classes that could be the rival of the row at `at`. NaN marks them all. */
static void NAME(mark_contenders)(const tile *t, const scan_rule *r, const NAME(standing) * s,
                                  size_t at, size_t count)
{
    const float band = 2 * s->error * t->norms[at] + 2 * s->length * t->slacks[at];
    for (size_t k = 0; k < count; k++)
        r->contenders[k] = !(s->rival[at / LANES][at % LANES] - r->scores[k * HEIGHT + at] > band);
}

/* Makes the update for the mistake at `at`. Returns false if the scan is to end. */
INLINE bool NAME(correct)(tile *t, const origin *o, const scan_rule *r, estimator *set, size_t at,
                          size_t rival, NAME(standing) * s, joint_scan *scan)
{
    const size_t pair[2] = {(size_t)s->own_class[at / LANES][at % LANES], rival};
    const double weight = origin_weight(o, t->first + at, true);
    const float size = (float)(r->eta * weight);
    if (weight == 0)
        return true;
    if (!is_transposed(PACKING) && o->cold_bytes)
        NAME(fetch_row)(t, o, t->first + at);
    for (size_t side = 0; side < 2; side++) {
        estimator *e = &set[pair[side]];
        const move m = {at, side ? -size : size, r->bias_input};
        e->notes[e->noted++] = (uint16_t)((t->first + at) | NOTE_UPDATED | NOTE_SURE);
        scan->followed = scan->followed && NAME(update)(t, m, size, e);
        e->exact &= scan->followed;
        NAME(cover)(s, e);
        if (!scan->followed || at + 1 == HEIGHT)
            continue;
        STEP(rescore)(PACKING, t, m, e, (SCORES *)r->scores + pair[side] * PARTS);
        NAME(enter)(s, t, r, set, pair[side], true);
    }
    return --scan->updates && scan->followed;
}

/* Visits the `valid` rows of a tile that has been scored. Returns false if the scan is to end. */
INLINE bool NAME(visit_jointly)(tile *t, const origin *o, const scan_rule *r, estimator *set,
                                size_t count, unsigned valid, NAME(standing) * s, joint_scan *scan)
{
    NAME(rank_afresh)(s, t, r, set, count);
    for (bool fresh = true;; scan->rival = NO_RIVAL) {
        const verdicts v = NAME(judge_jointly)(t, r, s);
        const bool known = scan->rival != NO_RIVAL;
        const uint64_t open = known ? valid : v.doubtful & valid;
        if (!open)
            return true;
        const size_t at = (size_t)__builtin_ctzll(open);
        scan->next = t->first + at;
        if (known || v.mistakes >> at & 1) {
            const size_t rival =
                known ? scan->rival : (size_t)s->rival_class[at / LANES][at % LANES];
            valid &= ~1U << at;
            scan->next++;
            fresh = false;
            if (!NAME(correct)(t, o, r, set, at, rival, s, scan))
                return false;
        } else if (fresh) {
            NAME(mark_contenders)(t, r, s, at, count);
            scan->in_doubt = true;
            return false;
        } else {
            NAME(rank_afresh)(s, t, r, set, count);
            fresh = true;
        }
    }
}

static void NAME(scan_jointly)(const block *rows, const scan_rule *rule, estimator *set,
                               size_t count, joint_scan *place)
{
    const block b = *rows;
    const scan_rule r = *rule;
    const size_t first = place->next;
    joint_scan scan = {first, place->rival, place->updates, .followed = true};
    NAME(standing) s = {0};
    tile t;
    fetcher f;
    NAME(open_tiles)(&t, &b, &r, count, &f);
    for (size_t k = 0; k < count; k++)
        NAME(cover)(&s, &set[k]);
    for (size_t at = first - first % HEIGHT; at < b.count; at += HEIGHT) {
        NAME(load_tile)(&t, &b, at, &r);
        NAME(score_set)(&t, set, (unsigned)count, (SCORES *)r.scores);
        if (!NAME(visit_jointly)(&t, &b.origin, &r, set, count,
                                 NAME(rows_within)(at, first, b.count), &s, &scan))
            break;
        scan.next = smaller(at + HEIGHT, b.count);
    }
    fetch_the_rest(&f);
    *place = scan;
}

#undef FLOATS
#undef MASK

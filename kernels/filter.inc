/* The filter kernels for one arithmetic.
 *
 *   FORMAT               the suffix of the names
 *   ELEMENT, WEIGHT      the types in a row and in the weights
 *   WORD(word)           the vocabulary's word for the weights' type
 *   VECTOR, LANES, SUM   a vector of weights, its length, and a vector of sums of their products
 *   LOAD, LOAD_FIRST     load elements as a VECTOR
 *   SUMS(vectors)        the sum of each of GROUP_LANES vectors, as a group
 *   UPDATE(w, step, x)   w + step * x, which may be fused where w is only a stand-in */

#include "tile.inc"

/* In doubles this is the rule's own update. The weights' padding takes the last lanes. */
INLINE void NAME(add_row)(size_t vectors, size_t n, WEIGHT step, const ELEMENT *x, WEIGHT *w)
{
    const size_t whole = vectors ? (vectors - 1) * LANES : (n - 1) / LANES * LANES;
    size_t j = 0;
#pragma GCC unroll 4
    for (; j < whole; j += LANES)
        WORD(store)(w + j, UPDATE(WORD(load)(w + j), step, LOAD(x + j)));
    const VECTOR last = n - j == LANES ? (VECTOR)LOAD(x + j) : (VECTOR)LOAD_FIRST(x + j, n - j);
    WORD(store)(w + j, UPDATE(WORD(load)(w + j), step, last));
}

INLINE scan_result NAME(scan_tiles)(const span *rows, scan *state, size_t until, shape shape)
{
    /* Local copies stay in registers across the stores to the weights. */
    const span s = *rows;
    filter f = state->filter;
    const void *const w = f.w;
    const double unit = state->steps[1] * state->step_scale;
    const WEIGHT w_steps[2] = {(WEIGHT)-unit, (WEIGHT)unit};
    const float bias_unit = (float)(state->steps[1] * state->bias_scale);
    const float bias_steps[2] = {-bias_unit, bias_unit};
    size_t at = state->at;
    scan_result result = SCAN_DONE;
    while (at < until) {
        group dots[1][MAX_GROUPS];
        NAME(tile_at)(&s, at, shape, &w, dots);
        const verdicts v = judge_tile(&s, at, shape.height, dots[0], &f, NULL);
        if (!v.doubtful) {
            at += shape.height;
            continue;
        }
        const int first = __builtin_ctzll(v.doubtful);
        at += (size_t)first;
        if (!(v.mistakes >> first & 1)) {
            result = SCAN_UNDECIDED;
            break;
        }

        /* The next tile waits for these two, so without row weights they are only looked up. */
        const size_t i = at++;
        WEIGHT w_step = w_steps[s.labels[i] == f.positive];
        float bias_step = bias_steps[s.labels[i] == f.positive];
        const double step = step_of(state, state->source, i);
        if (__builtin_expect(s.weights != NULL, 0)) {
            if (step == 0)
                continue;
            w_step = (WEIGHT)(step * state->step_scale);
            bias_step = (float)(step * state->bias_scale);
        }
        NAME(add_row)(shape.vectors, s.features, w_step, span_values(&s, i), f.w);
        f.bias += bias_step;
        const float length = fabsf((float)w_step) * s.norms[i];
        f.slack += length * state->slack_per_path;
        state->path += length;
        log_update(state, state->source, i, step);
        if (state->source->values != s.values && s.lookahead)
            prefetch_bytes(span_values(state->source, i), smaller(state->source->pitch, 1024));
        if (state->log.count == state->log_limit || !(state->path <= state->path_limit)) {
            result = SCAN_FULL;
            break;
        }
    }
    state->filter = f;
    state->at = smaller(at, s.count);
    return result;
}

static scan_result NAME(scan)(const span *s, scan *state, size_t until)
{
    if (state->height == 1)
        return NAME(scan_tiles)(s, state, until, (shape){.height = 1, .depth = 1});
    if (state->height == 4)
        return NAME(scan_tiles)(s, state, until, (shape){.height = 4, .depth = 1});
    return BY_WIDTH(s, 8, 1, false, NAME(scan_tiles), state, until);
}

INLINE verdicts NAME(judge_tiles)(const span *rows, size_t first, size_t count, const filter *f,
                                  float *scores, shape shape)
{
    const span s = *rows;
    const void *const w = f->w;
    verdicts all = {0, 0};
    for (size_t i = 0; i < count; i += shape.height) {
        group dots[1][MAX_GROUPS];
        NAME(tile_at)(&s, first + i, shape, &w, dots);
        const verdicts v =
            judge_tile(&s, first + i, shape.height, dots[0], f, scores ? scores + i : NULL);
        all.doubtful |= v.doubtful << i;
        all.mistakes |= v.mistakes << i;
    }
    const uint64_t wanted = UINT64_MAX >> (BLOCK_ROWS - count);
    return (verdicts){all.doubtful & wanted, all.mistakes & wanted};
}

static verdicts NAME(judge)(const span *s, size_t first, size_t count, const filter *f,
                            float *scores)
{
    if (s->lookahead && s->features * sizeof(ELEMENT) > 512)
        return NAME(judge_tiles)(s, first, count, f, scores, (shape){.height = 2, .depth = 1});
    return BY_WIDTH(s, 8, 1, false, NAME(judge_tiles), first, count, f, scores);
}

INLINE void NAME(estimate_tiles)(const span *rows, size_t first, size_t count, const void *const *w,
                                 float *const *out, shape shape)
{
    const span s = *rows;
    for (size_t i = 0; i < count; i += shape.height) {
        group dots[MAX_DEPTH][MAX_GROUPS];
        NAME(tile_at)(&s, first + i, shape, w, dots);
        UNROLLED
        for (size_t k = 0; k < shape.depth; k++) {
            UNROLLED
            for (size_t r = 0; r < shape.height; r += GROUP_LANES) {
                const group dot = dots[k][r / GROUP_LANES];
                const bool squares = shape.squares && k + 1 == shape.depth;
                group_store(out[k] + i + r, squares ? norms_from_squares(dot, s.features) : dot);
            }
        }
    }
}

static void NAME(estimate)(const span *s, size_t first, size_t count, const void *const w[2],
                           float *const out[2])
{
    if (w[1])
        NAME(estimate_tiles)(s, first, count, w, out, (shape){.height = 4, .depth = 2});
    else
        BY_WIDTH(s, 4, 2, true, NAME(estimate_tiles), first, count, w, out);
}

static void NAME(measure)(const span *s, size_t first, size_t count, float *norms)
{
    BY_WIDTH(s, 8, 1, true, NAME(estimate_tiles), first, count, NULL, &norms);
}

#undef FORMAT
#undef ELEMENT
#undef WEIGHT
#undef WORD
#undef VECTOR
#undef LANES
#undef SUM
#undef LOAD
#undef LOAD_FIRST
#undef SUMS
#undef UPDATE

/* Estimates from rows as they lie, in the precision that they need no narrowing to. Parameters: see
 * type.inc. */

#define WORD(word) PASTE(PRECISION, word)

INLINE void NAME(direct_step)(const void *const *rows, size_t j, VECTOR w, VECTOR *dots,
                              VECTOR *squares)
{
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r++) {
        VECTOR x = PASTE(WORD(load), FORMAT)((const ELEMENT *)rows[r] + j);
        KEEP_IN_REGISTER(x);
        squares[r] = WORD(mul_add)(squares[r], x, x);
        dots[r] = WORD(mul_add)(dots[r], x, w);
    }
}

INLINE void NAME(prefetch_group)(const void *const *rows, size_t j)
{
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r++)
        prefetch((const ELEMENT *)rows[r] + j);
}

/* The last vector overlaps the one before, where its weights are 0 and its squares do no harm. A
 * group's rows share one norm, of them all. Sums across lanes come last, where none waits. */
static void NAME(estimate_rows)(const void *const *rows, size_t count, size_t ahead, size_t n,
                                float precision, const estimator *e, estimates *restrict out)
{
    enum { STEPS = sizeof(ELEMENT[2 * LANES]) <= CACHE_LINE ? 2 : 1 }; /* for each prefetch */
    const float *w = e->w;
    const size_t last = (n - 1) / LANES * LANES;
    float tail[LANES] = {0};
    for (size_t k = 0; k < LANES; k++)
        tail[k] = n - LANES + k < last ? 0 : w[n - LANES + k];
    const VECTOR last_weights = WORD(load_f32)(tail);
    VECTOR dots[STRIP];
    VECTOR group_squares[STRIP / GROUP_LANES];
    for (size_t i = 0; i < count; i += GROUP_LANES) {
        VECTOR sums[GROUP_LANES] = {0};
        VECTOR squares[GROUP_LANES] = {0};
        size_t j = 0;
        for (; j + (size_t)STEPS * LANES <= last; j += (size_t)STEPS * LANES) {
            NAME(prefetch_group)(rows + i + ahead, j);
            UNROLLED
            for (size_t k = 0; k < (size_t)STEPS * LANES; k += LANES)
                NAME(direct_step)(rows + i, j + k, WORD(load_f32)(w + j + k), sums, squares);
        }
        NAME(prefetch_group)(rows + i + ahead, j);
        if (j < last)
            NAME(direct_step)(rows + i, j, WORD(load_f32)(w + j), sums, squares);
        NAME(direct_step)(rows + i, n - LANES, last_weights, sums, squares);
        UNROLLED
        for (size_t r = GROUP_LANES - 1; r > 0; r--)
            squares[partner(r)] += squares[r];
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++)
            dots[i + r] = sums[r];
        group_squares[i / GROUP_LANES] = squares[0];
    }
    for (size_t i = 0; i < count; i += GROUP_LANES) {
        const float squares = (float)WORD(sum)(group_squares[i / GROUP_LANES]);
        const group norms = norms_from_squares(squares - (group){0}, n);
        group_store(out->norms + i, norms);
        group_store(out->slacks + i, precision * norms);
        group_store(out->scores[0] + i, WORD(group_sums)(dots + i) + e->bias);
    }
}

#undef WORD

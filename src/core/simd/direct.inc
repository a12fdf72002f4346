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

/* The last vector overlaps the one before, where its weights are 0 and its squares do no harm. */
static void NAME(estimate_rows)(const void *const *rows, size_t count, size_t ahead, size_t n,
                                float precision, const estimator *e, estimates *restrict out)
{
    const float *w = e->w;
    const size_t last = (n - 1) / LANES * LANES;
    float tail[LANES] = {0};
    memcpy(tail + LANES - (n - last), w + last, (n - last) * sizeof *w);
    const VECTOR last_weights = WORD(load_f32)(tail);
    for (size_t i = 0; i < count; i += GROUP_LANES) {
        VECTOR dots[GROUP_LANES] = {0};
        VECTOR squares[GROUP_LANES] = {0};
        for (size_t j = 0; j < last; j += LANES) {
            UNROLLED
            for (size_t r = 0; r < GROUP_LANES; r++)
                prefetch((const ELEMENT *)rows[i + ahead + r] + j);
            NAME(direct_step)(rows + i, j, WORD(load_f32)(w + j), dots, squares);
        }
        NAME(direct_step)(rows + i, n - LANES, last_weights, dots, squares);
        const group norms = norms_from_squares(WORD(group_sums)(squares), n);
        group_store(out->norms + i, norms);
        group_store(out->slacks + i, precision * norms);
        group_store(out->scores[0] + i, WORD(group_sums)(dots) + e->bias);
    }
}

#undef WORD

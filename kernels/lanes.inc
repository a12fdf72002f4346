/* The sums that pla_dot and pla_dot_rows define. Parameters: see real.inc.
 *
 * The lanes are fixed in bytes, so each instruction set holds them in however many of its vectors
 * that takes, and every one forms the same sums. A halving tree does not notice a rotation of its
 * lanes, so they are turned to end with the last whole vector.
 *
 * Sums start at -0 here, since adding that changes nothing and the compiler leaves it out. By
 * definition they start at +0, which differs only in that no result is -0. So callers add 0. */

INLINE VECTOR NAME(products)(const ELEMENT *x, const ELEMENT *y)
{
    return LOAD(x) * LOAD(y);
}

/* Fusing changes nothing where the product is exact. */
INLINE VECTOR NAME(add_product)(VECTOR sum, VECTOR a, VECTOR b)
{
    if (EXACT_PRODUCTS)
        return WORD(mul_add)(sum, a, b);
    return sum + a * b;
}

/* The products of the n % LANES > 0 elements after the `whole` vectors. */
INLINE VECTOR NAME(last_products)(size_t whole, size_t n, const ELEMENT *x, const ELEMENT *y)
{
    if (whole)
        return WORD(last_lanes)(NAME(products)(x + n - LANES, y + n - LANES), n % LANES);
    return LOAD_FIRST(x, n) * LOAD_FIRST(y, n);
}

/* For each of `height` rows, folds `count` vectors of lanes into one. `whole` is n / LANES, and
 * best a constant. `before` is NULL, or the products that precede a single row. */
INLINE void NAME(fold_lanes)(size_t count, size_t height, size_t whole, size_t n,
                             const ELEMENT *const *x, const ELEMENT *w, const VECTOR *before,
                             VECTOR *folded)
{
    const size_t lead = whole % count;
    VECTOR sums[GROUP_LANES][DOT_BYTES / sizeof(VECTOR)];
    UNROLLED
    for (size_t k = 1; k <= count; k++) {
        const size_t j = (lead - k) * LANES;
        UNROLLED
        for (size_t r = 0; r < height; r++) {
            sums[r][count - k] = -(VECTOR){0};
            if (k < count && k <= lead)
                sums[r][count - k] = NAME(products)(x[r] + j, w + j);
            else if (before && k == lead + 1)
                sums[r][count - k] = *before;
        }
    }
    for (size_t j = lead * LANES; j < whole * LANES; j += count * LANES) {
        UNROLLED
        for (size_t k = 0; k < count; k++) {
            UNROLLED
            for (size_t r = 0; r < height; r++)
                sums[r][k] = NAME(add_product)(sums[r][k], LOAD(x[r] + j + k * LANES),
                                               LOAD(w + j + k * LANES));
        }
    }
    UNROLLED
    for (size_t r = 0; r < height; r++) {
        if (n % LANES)
            sums[r][0] += NAME(last_products)(whole, n, x[r], w);
        UNROLLED
        for (size_t k = count - 1; k > 0; k--)
            sums[r][partner(k)] += sums[r][k];
        folded[r] = sums[r][0];
    }
}

/* The finished sum for a constant n <= 8, without the cost of a partial vector. */
INLINE REAL NAME(dot_few)(size_t n, const ELEMENT *x, const ELEMENT *y)
{
    REAL sums[8] = {0};
    UNROLLED
    for (size_t j = 0; j < n; j++)
        sums[j] = VALUE(x[j]) * VALUE(y[j]);
    UNROLLED
    for (size_t j = 7; j > 0; j--)
        if (j < n)
            sums[partner(j)] += sums[j];
    return sums[0] + 0;
}

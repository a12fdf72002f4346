/* pla_dot_rows. Parameters: see real.inc. */

/* Scores one group of rows, as many at a time as the registers hold. */
INLINE void NAME(dot_group)(size_t whole, size_t n, const ELEMENT *const *x, const ELEMENT *w,
                            REAL *scores)
{
    enum { COUNT = DOT_ROWS_BYTES / sizeof(VECTOR) };
    enum { HEIGHT = GROUP_LANES > 1 && GROUP_LANES * COUNT > REGISTERS / 2 ? 2 : GROUP_LANES };
    VECTOR folded[GROUP_LANES];
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r += HEIGHT)
        NAME(fold_lanes)
    (COUNT, HEIGHT, whole, n, x + r, w, NULL, folded + r);
    STORE_SUMS(scores, folded);
    UNROLLED
    for (size_t r = 0; r < GROUP_LANES; r++)
        scores[r] += 0;
}

/* Whole groups against one weight vector. Returns how many rows that is. */
INLINE size_t NAME(dot_groups)(size_t whole, size_t rows, size_t n, const ELEMENT *x, size_t stride,
                               const ELEMENT *restrict w, REAL *restrict out)
{
    size_t i = 0;
    for (; i + GROUP_LANES <= rows; i += GROUP_LANES) {
        const ELEMENT *row[GROUP_LANES];
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++)
            row[r] = x + (i + r) * stride;
        NAME(dot_group)(whole, n, row, w, out + i);
    }
    return i;
}

/* The same, with each row of a group from its own part of the block. Memory then sees a few long
 * streams, which the CPU prefetches; neighbouring short rows that are read in step defeat it. */
static size_t NAME(dot_streams)(size_t rows, size_t n, const ELEMENT *x, size_t stride,
                                const ELEMENT *restrict w, REAL *restrict out)
{
    const size_t part = rows / GROUP_LANES;
    for (size_t i = 0; i < part; i++) {
        const ELEMENT *row[GROUP_LANES];
        REAL scores[GROUP_LANES];
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++)
            row[r] = x + (i + r * part) * stride;
        NAME(dot_group)(n / LANES, n, row, w, scores);
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++)
            out[i + r * part] = scores[r];
    }
    return part * GROUP_LANES;
}

/* Packed rows of a few elements, which the compiler turns into a row per lane. */
INLINE size_t NAME(dot_tiny_rows)(size_t rows, size_t n, const ELEMENT *x,
                                  const ELEMENT *restrict w, REAL *restrict out)
{
    for (size_t i = 0; i < rows; i++)
        out[i] = NAME(dot_few)(n, x + i * n, w);
    return rows;
}

INLINE size_t NAME(dot_most_rows)(size_t rows, size_t n, const ELEMENT *x, size_t stride,
                                  const ELEMENT *w, REAL *out)
{
    if (IS_NARROW)
        return NAME(dot_streams)(rows, n, x, stride, w, out);
    if (n == stride && n == 1)
        return NAME(dot_tiny_rows)(rows, 1, x, w, out);
    if (n == stride && n == 2)
        return NAME(dot_tiny_rows)(rows, 2, x, w, out);
    if (n == stride && n == 3)
        return NAME(dot_tiny_rows)(rows, 3, x, w, out);
    if (n == stride && n == 4 && sizeof(REAL) == 4)
        return NAME(dot_tiny_rows)(rows, 4, x, w, out);
    switch (n / LANES) {
#define CASE(whole)                                                                                \
    case whole:                                                                                    \
        return NAME(dot_groups)(whole, rows, n, x, stride, w, out);
        UP_TO_8(CASE)
#undef CASE
    default:
        if (rows * stride >= STREAM_BYTES / sizeof *x)
            return NAME(dot_streams)(rows, n, x, stride, w, out);
        return NAME(dot_groups)(n / LANES, rows, n, x, stride, w, out);
    }
}

/* The `count` elements from j. Narrow ones have no masked load, so they reach back if they can. */
INLINE VECTOR NAME(load_part)(const ELEMENT *p, size_t j, size_t count)
{
    if (count == LANES)
        return LOAD(p + j);
    return IS_NARROW && j ? WORD(last_lanes)(LOAD(p + j + count - LANES), count)
                          : LOAD_FIRST(p + j, count);
}

INLINE void NAME(tile_step)(size_t j, size_t count, const ELEMENT *const *x,
                            const ELEMENT *const *w, VECTOR sums[][GROUP_LANES])
{
    VECTOR weights[GROUP_LANES];
    UNROLLED
    for (size_t k = 0; k < GROUP_LANES; k++) {
        weights[k] = NAME(load_part)(w[k], j, count);
        KEEP_IN_REGISTER(weights[k]);
    }
    UNROLLED
    for (size_t r = 0; r < TILE_ROWS; r++) {
        VECTOR values = NAME(load_part)(x[r], j, count);
        KEEP_IN_REGISTER(values);
        UNROLLED
        for (size_t k = 0; k < GROUP_LANES; k++)
            sums[r][k] = NAME(add_product)(sums[r][k], values, weights[k]);
    }
}

/* One vector's worth of the lanes, those from element j on, for TILE_ROWS rows and a group of
 * weight vectors. */
INLINE void NAME(tile_lanes)(size_t j, size_t n, const ELEMENT *const *x, const ELEMENT *const *w,
                             VECTOR sums[][GROUP_LANES])
{
    for (; j + LANES <= n; j += DOT_ROWS_BYTES / sizeof(REAL))
        NAME(tile_step)(j, LANES, x, w, sums);
    if (j < n)
        NAME(tile_step)(j, n % LANES, x, w, sums);
}

/* Each load serves several products. The last rows and vectors repeat, to fill the tile. */
static void NAME(dot_tile)(size_t rows, size_t n, const ELEMENT *first, size_t stride,
                           size_t vectors, const ELEMENT *weights, REAL *out, size_t out_stride)
{
    enum { COUNT = DOT_ROWS_BYTES / sizeof(VECTOR) };
    const ELEMENT *x[TILE_ROWS];
    const ELEMENT *w[GROUP_LANES];
    VECTOR parts[COUNT][TILE_ROWS][GROUP_LANES];
    for (size_t r = 0; r < TILE_ROWS; r++)
        x[r] = first + smaller(r, rows - 1) * stride;
    for (size_t k = 0; k < GROUP_LANES; k++)
        w[k] = weights + smaller(k, vectors - 1) * n;
    for (size_t part = 0; part < COUNT; part++) {
        VECTOR sums[TILE_ROWS][GROUP_LANES] = {0};
        NAME(tile_lanes)(part * LANES, n, x, w, sums);
        memcpy(parts[part], sums, sizeof sums);
    }
    UNROLLED
    for (size_t r = 0; r < TILE_ROWS; r++) {
        REAL scores[GROUP_LANES];
        UNROLLED
        for (size_t at = (size_t)COUNT * GROUP_LANES - 1; at >= GROUP_LANES; at--)
            parts[partner(at / GROUP_LANES)][r][at % GROUP_LANES] +=
                parts[at / GROUP_LANES][r][at % GROUP_LANES];
        STORE_SUMS(scores, parts[0][r]);
        if (r < rows && vectors >= GROUP_LANES)
            memcpy(out + r * out_stride, scores, sizeof scores);
        for (size_t k = 0; r < rows && vectors < GROUP_LANES && k < vectors; k++)
            out[r * out_stride + k] = scores[k];
    }
}

static void NAME(dot_tiles)(size_t rows, size_t n, const ELEMENT *x, size_t stride, size_t vectors,
                            const ELEMENT *w, REAL *out)
{
    const size_t cached = round_up(CACHED_ROW_BYTES / sizeof(ELEMENT) / (n + 1) + 1, TILE_ROWS);
    for (size_t from = 0; from < rows; from += cached) {
        for (size_t k = 0; k < vectors; k += GROUP_LANES) {
            for (size_t i = from; i < smaller(from + cached, rows); i += TILE_ROWS) {
                const ELEMENT *first = x + i * stride;
                REAL *to = out + i * vectors + k;
                NAME(dot_tile)(rows - i, n, first, stride, vectors - k, w + k * n, to, vectors);
            }
        }
    }
}

static void NAME(dot_rows)(size_t rows, size_t n, const ELEMENT *x, size_t stride, size_t vectors,
                           const ELEMENT *w, REAL *out)
{
    if (vectors >= LEAST_TILED && rows >= LEAST_TILED) {
        NAME(dot_tiles)(rows, n, x, stride, vectors, w, out);
        return;
    }
    size_t i = vectors == 1 ? NAME(dot_most_rows)(rows, n, x, stride, w, out) : 0;
    for (; i < rows; i += GROUP_LANES) {
        const size_t height = smaller(rows - i, GROUP_LANES);
        const ELEMENT *row[GROUP_LANES];
        UNROLLED
        for (size_t r = 0; r < GROUP_LANES; r++)
            row[r] = x + (i + smaller(r, height - 1)) * stride;
        for (size_t k = 0; k < vectors; k++) {
            REAL scores[GROUP_LANES];
            NAME(dot_group)(n / LANES, n, row, w + k * n, scores);
            UNROLLED
            for (size_t r = 0; r < GROUP_LANES; r++)
                if (r < height)
                    out[(i + r) * vectors + k] = scores[r];
        }
    }
}

ENTRIES(NAME(dot_rows)) = {NAME(dot_rows)};

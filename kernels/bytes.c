/* The public kernels for int8, over one vocabulary. Integer sums are exact in any order. The build
 * compiles this for each backend, and once more for the CPUs that have an integer dot product. */
#include "backend.h"

#include "vocabulary.h"

enum {
    I8_LANES = sizeof(i8v),
    RUN = 1 << 16, /* products, each at most 2^14, whose sum fits 32 bits */
    TILE_ROWS = 4,
    TILE_VECTORS = 2,
    WAYS = 4 /* sums for a lone row, which do not wait on each other */
};

/* Rows and weight vectors that are scored together. Functions take their numbers as constants. */
typedef struct tile {
    const int8_t *x[TILE_ROWS];
    const int8_t *w[TILE_VECTORS];
    int64_t totals[TILE_ROWS][TILE_VECTORS];
} tile;

/* All ones in the last n lanes. */
INLINE i8v last_lanes(size_t n)
{
    static const int8_t window[2 * CACHE_LINE] = {[CACHE_LINE... 2 * CACHE_LINE - 1] = -1};
    return i8_load(window + CACHE_LINE - I8_LANES + n);
}

INLINE void add_vector(size_t rows, size_t vectors, const tile *t, size_t j, i8v mask,
                       i32v sums[][TILE_VECTORS])
{
    UNROLLED
    for (size_t r = 0; r < rows; r++) {
        i8v x = i8_load(t->x[r] + j);
        KEEP_IN_REGISTER(x);
        UNROLLED
        for (size_t k = 0; k < vectors; k++)
            sums[r][k] = i8_mul_add(sums[r][k], x, (i8v)(i8_load(t->w[k] + j) & mask));
    }
}

/* Adds the products from j to `end`, which is at least I8_LANES. */
INLINE void add_run(size_t rows, size_t vectors, tile *t, size_t j, size_t end)
{
    const size_t ways = rows == 1 ? WAYS : 1;
    const i8v all = (i8v) ~(i8v){0};
    i32v sums[WAYS][TILE_ROWS][TILE_VECTORS] = {0};
    for (; j + ways * I8_LANES <= end; j += ways * I8_LANES) {
        UNROLLED
        for (size_t k = 0; k < ways; k++)
            add_vector(rows, vectors, t, j + k * I8_LANES, all, sums[k]);
    }
    for (; j + I8_LANES <= end; j += I8_LANES)
        add_vector(rows, vectors, t, j, all, sums[0]);
    if (j < end)
        add_vector(rows, vectors, t, end - I8_LANES, last_lanes(end - j), sums[0]);
    UNROLLED
    for (size_t k = 1; k < ways; k++)
        sums[0][0][0] += sums[k][0][0];
    UNROLLED
    for (size_t e = 0; e < rows * vectors; e++)
        t->totals[e % rows][e / rows] += i32_sum(sums[0][e % rows][e / rows]);
}

/* n is at least I8_LANES. */
INLINE void score_tile(size_t rows, size_t vectors, tile *t, size_t n)
{
    for (size_t j = 0; j < n; j += RUN)
        add_run(rows, vectors, t, j, smaller(j + RUN, n));
}

static int64_t dot(size_t n, const int8_t *x, const int8_t *y)
{
    if (n < I8_LANES) {
        int32_t sum = 0;
        for (size_t j = 0; j < n; j++)
            sum += x[j] * y[j];
        return sum;
    }
    tile t = {{x}, .w = {y}};
    score_tile(1, 1, &t, n);
    return t.totals[0][0];
}

/* TILE_ROWS rows against `width` vectors. */
INLINE void dot_tile(size_t width, size_t n, const int8_t *x, size_t stride, const int8_t *w,
                     int64_t *out, size_t out_stride)
{
    tile t = {0};
    UNROLLED
    for (size_t r = 0; r < TILE_ROWS; r++)
        t.x[r] = x + r * stride;
    UNROLLED
    for (size_t k = 0; k < width; k++)
        t.w[k] = w + k * n;
    score_tile(TILE_ROWS, width, &t, n);
    UNROLLED
    for (size_t e = 0; e < TILE_ROWS * width; e++)
        out[e / width * out_stride + e % width] = t.totals[e / width][e % width];
}

static void dot_rows(size_t rows, size_t n, const int8_t *x, size_t stride, size_t vectors,
                     const int8_t *w, int64_t *out)
{
    /* As in dot_rows.inc, each row of a tile comes from its own part of the block. */
    const size_t part = n >= I8_LANES ? rows / TILE_ROWS : 0;
    for (size_t i = 0; i < part; i++) {
        const int8_t *first = x + i * stride;
        int64_t *to = out + i * vectors;
        size_t k = 0;
        for (; k + TILE_VECTORS <= vectors; k += TILE_VECTORS)
            dot_tile(TILE_VECTORS, n, first, part * stride, w + k * n, to + k, part * vectors);
        for (; k < vectors; k++)
            dot_tile(1, n, first, part * stride, w + k * n, to + k, part * vectors);
    }
    for (size_t i = part * TILE_ROWS; i < rows; i++)
        for (size_t k = 0; k < vectors; k++)
            out[i * vectors + k] = dot(n, x + i * stride, w + k * n);
}

ENTRIES(dot_i8) = {dot};
ENTRIES(dot_rows_i8) = {dot_rows};

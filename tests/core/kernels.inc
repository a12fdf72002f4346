/* The tests of the public kernels for one type. Parameters: REAL and SUFFIX. */

#define KERNEL(name) JOIN(pla_##name, SUFFIX)
#define OWN(name) JOIN(name, SUFFIX)

/* The sum as the header defines it. */
static REAL OWN(lane_sum)(size_t bytes, size_t n, const REAL *x, const REAL *y)
{
    REAL lanes[64] = {0};
    size_t count = bytes / sizeof(REAL);
    for (size_t i = 0; i < n; i++)
        lanes[i % count] += x[i] * y[i];
    while (count /= 2)
        for (size_t i = 0; i < count; i++)
            lanes[i] += lanes[i + count];
    return lanes[0];
}

static void OWN(fill)(generator *g, size_t n, REAL *x)
{
    for (size_t i = 0; i < n; i++)
        x[i] = (REAL)(uniform(g) - 0.5);
}

static bool OWN(identical)(REAL a, REAL b)
{
    return a == b && !signbit(a) == !signbit(b);
}

/* Whether dot and axpy give their definitions' bits. Changes y. */
static bool OWN(follow_definitions)(size_t n, const REAL *x, REAL *y)
{
    static REAL expected[LONGEST];
    bool same = OWN(identical)(KERNEL(dot)(n, x, y), OWN(lane_sum)(256, n, x, y));
    for (size_t i = 0; i < n; i++)
        expected[i] = y[i] + (REAL)0.3 * x[i];
    KERNEL(axpy)(n, (REAL)0.3, x, y);
    for (size_t i = 0; i < n; i++)
        same &= OWN(identical)(y[i], expected[i]);
    return same;
}

TYPED_TEST(nothing_outside_the_arrays_is_touched)
{
    generator g = {1};
    const fenced a = fence(300 * sizeof(REAL));
    const fenced b = fence(300 * sizeof(REAL));
    FOR_EACH_BACKEND (name) {
        for (size_t placing = 0; placing / 4 <= 300; placing++) {
            const size_t n = placing / 4;
            REAL *x = placing & 1 ? (REAL *)a.end - n : a.start;
            REAL *y = placing & 2 ? (REAL *)b.end - n : b.start;
            OWN(fill)(&g, n, x);
            OWN(fill)(&g, n, y);
            REAL score;
            KERNEL(dot_rows)(1, n, x, n, 1, y, &score);
            if (!OWN(identical)(score, OWN(lane_sum)(64, n, x, y)) ||
                !OWN(follow_definitions)(n, x, y))
                cr_assert_fail("%s, n = %zu", name, n);
        }
    }
}

TYPED_TEST(every_alignment_gives_the_same_bits)
{
    static const size_t lengths[] = {5, 67, 255, 256, 515, 777, LONGEST};
    static _Alignas(64) REAL x[LONGEST + 16];
    static _Alignas(64) REAL y[LONGEST + 17];
    generator g = {2};
    OWN(fill)(&g, LONGEST + 16, x);
    FOR_EACH_BACKEND (name) {
        OWN(fill)(&g, LONGEST + 17, y);
        for (size_t i = 0; i < 256 * sizeof lengths / sizeof *lengths; i++) {
            const size_t n = lengths[i / 256];
            const REAL after = y[i % 16 + n];
            if (!OWN(follow_definitions)(n, x + i / 16 % 16, y + i % 16) || y[i % 16 + n] != after)
                cr_assert_fail("%s, n = %zu, offsets %zu and %zu", name, n, i / 16 % 16, i % 16);
        }
    }
}

TYPED_TEST(no_tail_is_dropped)
{
    static REAL ones[LONGEST];
    static REAL counting[LONGEST];
    for (size_t i = 0; i < LONGEST; i++) {
        ones[i] = 1;
        counting[i] = (REAL)(i + 1);
    }
    FOR_EACH_BACKEND (name)
        for (size_t n = 0; n <= LONGEST; n++)
            if (2 * KERNEL(dot)(n, ones, counting) != (REAL)(n * (n + 1)))
                cr_assert_fail("%s, n = %zu", name, n);
}

TYPED_TEST(negative_zeros_sum_to_positive_zero)
{
    static REAL zeros[LONGEST];
    static REAL minus_ones[LONGEST];
    for (size_t i = 0; i < LONGEST; i++)
        minus_ones[i] = -1;
    FOR_EACH_BACKEND (name) {
        for (size_t n = 0; n < LONGEST; n++) {
            REAL score;
            KERNEL(dot_rows)(1, n, zeros + 1, n, 1, minus_ones, &score);
            if (!OWN(identical)(KERNEL(dot)(n, zeros + 1, minus_ones), 0) ||
                !OWN(identical)(score, 0))
                cr_assert_fail("%s, n = %zu", name, n);
        }
    }
}

TYPED_TEST(axpy_takes_one_array_as_both)
{
    static REAL x[LONGEST + 1];
    generator g = {3};
    FOR_EACH_BACKEND (name) {
        for (size_t n = 1; n <= LONGEST; n += 1 + n / 8) {
            OWN(fill)(&g, n, x + 1);
            cr_assert(OWN(follow_definitions)(n, x + 1, x + 1), "%s, n = %zu", name, n);
        }
    }
}

TYPED_TEST(blocks_of_rows_follow_their_definition)
{
    enum { ROWS = 21, WIDTH = 150, VECTORS = 5 };
    const fenced rows_end = fence(sizeof(REAL[ROWS][WIDTH + 2]));
    const fenced out_end = fence(sizeof(REAL[ROWS][VECTORS]));
    static REAL w[VECTORS * WIDTH];
    generator g = {4};
    OWN(fill)(&g, (size_t)((REAL *)rows_end.end - (REAL *)rows_end.start), rows_end.start);
    OWN(fill)(&g, sizeof w / sizeof *w, w);
    FOR_EACH_BACKEND (name) {
        for (size_t trial = 0; trial < 1000; trial++) {
            const size_t rows = 1 + random_below(&g, ROWS);
            const size_t n = random_below(&g, trial % 2 ? 34 : WIDTH + 1);
            const size_t stride = n + random_below(&g, 3);
            const size_t vectors = trial % 3 ? 1 : 1 + random_below(&g, VECTORS);
            const REAL *x = (REAL *)rows_end.end - (rows - 1) * stride - n;
            REAL *out = (REAL *)out_end.end - rows * vectors;
            KERNEL(dot_rows)(rows, n, x, stride, vectors, w, out);
            for (size_t e = 0; e < rows * vectors; e++)
                if (!OWN(identical)(out[e], OWN(lane_sum)(64, n, x + e / vectors * stride,
                                                          w + e % vectors * n)))
                    cr_assert_fail("%s, %zu rows of %zu", name, rows, n);
        }
    }
}

/* The rows are taken in several parts, each of which stays in cache or is a stream from memory. */
TYPED_TEST(long_blocks_of_rows_follow_their_definition)
{
    enum { ROWS = 103, WIDTH = 777, VECTORS = 9 };
    static REAL x[ROWS][WIDTH];
    static REAL w[VECTORS][WIDTH];
    static REAL out[ROWS][VECTORS];
    REAL scores[ROWS];
    generator g = {5};
    for (size_t i = 0; i < ROWS; i++)
        OWN(fill)(&g, WIDTH, x[i]);
    for (size_t k = 0; k < VECTORS; k++)
        OWN(fill)(&g, WIDTH, w[k]);
    FOR_EACH_BACKEND (name) {
        KERNEL(dot_rows)(ROWS, WIDTH, (REAL *)x, WIDTH, VECTORS, (REAL *)w, (REAL *)out);
        for (size_t i = 0; i < ROWS; i++)
            for (size_t k = 0; k < VECTORS; k++)
                if (!OWN(identical)(out[i][k], OWN(lane_sum)(64, WIDTH, x[i], w[k])))
                    cr_assert_fail("%s, row %zu, vector %zu", name, i, k);
        KERNEL(dot_rows)(ROWS, WIDTH, (REAL *)x, WIDTH, 1, w[1], scores);
        for (size_t i = 0; i < ROWS; i++)
            if (!OWN(identical)(scores[i], out[i][1]))
                cr_assert_fail("%s, row %zu against one vector", name, i);
    }
}

#undef KERNEL
#undef OWN
#undef REAL
#undef SUFFIX

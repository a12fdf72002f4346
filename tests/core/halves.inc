/* The tests of the public kernels for a 16-bit type. Parameters: SUFFIX and EXPONENT_BITS. */

#define KERNEL(name) JOIN(pla_##name, SUFFIX)
#define OWN(name) JOIN(name, SUFFIX)
#define ONE ((1 << 14) - (1 << (15 - EXPONENT_BITS)))

static float OWN(defined_sum)(size_t bytes, size_t n, const uint16_t *x, const uint16_t *y)
{
    static float wide[2][WIDEST];
    for (size_t i = 0; i < n; i++) {
        wide[0][i] = half_value(EXPONENT_BITS, x[i]);
        wide[1][i] = half_value(EXPONENT_BITS, y[i]);
    }
    return lane_sum_f32(bytes, n, wide[0], wide[1]);
}

/* Each pattern takes its turn in a lane of each vector, on either side of the product. */
TYPED_TEST(every_pattern_has_its_value)
{
    enum { N = 19 };
    FOR_EACH_BACKEND (name) {
        for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
            uint16_t x[N] = {0};
            uint16_t y[N] = {0};
            x[bits % N] = (uint16_t)bits;
            y[bits % N] = ONE;
            const float value = half_value(EXPONENT_BITS, (uint16_t)bits) + 0;
            float scores[2] = {KERNEL(dot)(N, x, y)};
            KERNEL(dot_rows)(1, N, y, N, 1, x, &scores[1]);
            for (size_t i = 0; i < 2; i++)
                if (isnan(value) ? !isnan(scores[i]) : !identical_f32(scores[i], value))
                    cr_assert_fail("%s, pattern %04x", name, bits);
        }
    }
}

/* Values of like size, whose sums round, or else of every size below 2. */
static fenced OWN(random_halves)(generator *g, size_t count, bool alike)
{
    const fenced f = random_fenced(g, count * sizeof(uint16_t));
    for (uint16_t *p = f.start; p != f.end; p++)
        *p = (uint16_t)((*p & 0xbfff) | (alike ? 0x3800 : 0));
    return f;
}

TYPED_TEST(sums_are_those_of_floats_and_stay_inside_their_arrays)
{
    generator g = {6};
    const fenced scores = fence(sizeof(float[MOST_ROWS][MOST_VECTORS]));
    for (int alike = 0; alike < 2; alike++) {
        const fenced a = OWN(random_halves)(&g, (size_t)MOST_ROWS * (WIDEST + 2), alike);
        const fenced b = OWN(random_halves)(&g, (size_t)MOST_VECTORS * WIDEST, alike);
        for (size_t trial = 0; trial < TRIALS; trial++) {
            const block_shape s = random_shape(&g, trial);
            const uint16_t *x = trial & 1 ? (uint16_t *)a.end - s.elements : a.start;
            const uint16_t *w = trial & 2 ? (uint16_t *)b.end - s.vectors * s.n : b.start;
            float *out = (float *)scores.end - s.rows * s.vectors;
            float expected[MOST_ROWS * MOST_VECTORS];
            for (size_t e = 0; e < s.rows * s.vectors; e++)
                expected[e] = OWN(defined_sum)(64, s.n, x + e / s.vectors * s.stride,
                                               w + e % s.vectors * s.n);
            const float dot = OWN(defined_sum)(256, s.n, x, w);
            FOR_EACH_BACKEND (name) {
                memset(out, -1, s.rows * s.vectors * sizeof *out);
                KERNEL(dot_rows)(s.rows, s.n, x, s.stride, s.vectors, w, out);
                if (!identical_f32(KERNEL(dot)(s.n, x, w), dot) ||
                    memcmp(out, expected, s.rows * s.vectors * sizeof *out) != 0)
                    cr_assert_fail("%s, %zu rows of %zu", name, s.rows, s.n);
            }
        }
    }
}

#undef KERNEL
#undef OWN
#undef ONE
#undef SUFFIX
#undef EXPONENT_BITS

#include "problems.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LONGEST = 1200 };

/* Memory with a page that faults on either side. */
typedef struct fenced {
    void *start;
    void *end;
} fenced;

static fenced fence(size_t bytes)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t usable = (bytes + page - 1) / page * page;
    char *memory = mmap(NULL, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    cr_assert(memory != MAP_FAILED && mprotect(memory + page, usable, PROT_READ | PROT_WRITE) == 0);
    return (fenced){memory + page, memory + page + usable};
}

static fenced random_fenced(generator *g, size_t bytes)
{
    const fenced f = fence(bytes);
    for (uint8_t *p = f.start; p != f.end; p++)
        *p = (uint8_t)random_bits(g);
    return f;
}

enum { TRIALS = 600, MOST_ROWS = 11, MOST_VECTORS = 6, WIDEST = 1300 };

typedef struct block_shape {
    size_t rows;
    size_t n;
    size_t stride;
    size_t vectors;
    size_t elements; /* from the first row's start to the last one's end */
} block_shape;

/* Every short length comes first. The strides include 1, at which rows overlap. */
static block_shape random_shape(generator *g, size_t trial)
{
    block_shape s = {.rows = 1 + random_below(g, MOST_ROWS)};
    s.n = trial < 280 ? trial / 4 : random_below(g, trial % 5 ? 300 : WIDEST);
    s.stride = trial % 7 ? s.n + random_below(g, 3) : 1;
    s.vectors = trial % 3 ? 1 + random_below(g, MOST_VECTORS) : 1;
    s.elements = (s.rows - 1) * s.stride + s.n;
    return s;
}

#define JOIN_EXPANDED(a, b) a##_##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define TEST_IN(suite, name) Test(suite, name)
#define TYPED_TEST(name) TEST_IN(SUFFIX, name)

#define REAL float
#define SUFFIX f32
#include "kernels.inc"

#define REAL double
#define SUFFIX f64
#include "kernels.inc"

#define SUFFIX f16
#define EXPONENT_BITS 5
#include "halves.inc"

#define SUFFIX bf16
#define EXPONENT_BITS 8
#include "halves.inc"

static int64_t exact_sum(size_t n, const int8_t *x, const int8_t *y)
{
    int64_t sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += (int64_t)x[i] * y[i];
    return sum;
}

Test(i8, sums_are_exact_and_stay_inside_their_arrays)
{
    generator g = {8};
    const fenced a = random_fenced(&g, sizeof(int8_t[MOST_ROWS][WIDEST + 2]));
    const fenced b = random_fenced(&g, sizeof(int8_t[MOST_VECTORS][WIDEST]));
    const fenced scores = fence(sizeof(int64_t[MOST_ROWS][MOST_VECTORS]));
    FOR_EACH_BACKEND (name) {
        for (size_t trial = 0; trial < TRIALS; trial++) {
            const block_shape s = random_shape(&g, trial);
            const int8_t *x = trial & 1 ? (int8_t *)a.end - s.elements : a.start;
            const int8_t *w = trial & 2 ? (int8_t *)b.end - s.vectors * s.n : b.start;
            int64_t *out = (int64_t *)scores.end - s.rows * s.vectors;
            bool same = pla_dot_i8(s.n, x, w) == exact_sum(s.n, x, w);
            pla_dot_rows_i8(s.rows, s.n, x, s.stride, s.vectors, w, out);
            for (size_t e = 0; e < s.rows * s.vectors; e++)
                same &=
                    out[e] == exact_sum(s.n, x + e / s.vectors * s.stride, w + e % s.vectors * s.n);
            if (!same)
                cr_assert_fail("%s, %zu rows of %zu", name, s.rows, s.n);
        }
    }
}

/* Neighbours are equal, which is when a sum of two products is nearest to saturating. */
Test(i8, every_pair_of_values_multiplies_exactly)
{
    enum { N = 64 };
    static int8_t values[256][N];
    static int64_t out[256][256];
    for (int i = 0; i < 256; i++)
        memset(values[i], i, N);
    FOR_EACH_BACKEND (name) {
        pla_dot_rows_i8(256, N, (int8_t *)values, N, 256, (int8_t *)values, (int64_t *)out);
        for (size_t i = 0; i < 256; i++)
            for (size_t k = 0; k < 256; k++)
                if (out[i][k] != (int64_t)N * values[i][0] * values[k][0] ||
                    pla_dot_i8(N, values[i], values[k]) != out[i][k])
                    cr_assert_fail("%s, %d times %d", name, values[i][0], values[k][0]);
    }
}

/* The longest overflows each lane of the widest vector. */
Test(i8, extremes_do_not_overflow_32_bits)
{
    enum { N = (1 << 21) + 67, ROWS = 4, VECTORS = 3 };
    static const size_t lengths[] = {1 << 16, (1 << 16) + 1, 1 << 17, N};
    static int8_t lowest[VECTORS * N];
    static int8_t highest[N];
    memset(lowest, INT8_MIN, sizeof lowest);
    memset(highest, INT8_MAX, sizeof highest);
    FOR_EACH_BACKEND (name) {
        for (size_t i = 0; i < 2 * sizeof lengths / sizeof *lengths; i++) {
            const size_t n = lengths[i / 2];
            const int8_t *x = i % 2 ? highest : lowest;
            const int64_t expected = (int64_t)n * x[0] * INT8_MIN;
            int64_t out[ROWS * VECTORS];
            cr_assert_eq(pla_dot_i8(n, x, lowest), expected, "%s, n = %zu", name, n);
            cr_assert_eq(pla_dot_i8(n, lowest, x), expected, "%s, n = %zu", name, n);
            pla_dot_rows_i8(ROWS, n, x, 0, VECTORS, lowest, out);
            for (size_t e = 0; e < sizeof out / sizeof *out; e++)
                cr_assert_eq(out[e], expected, "%s, n = %zu", name, n);
        }
    }
}

Test(f32, axpy_is_not_fused)
{
    FOR_EACH_BACKEND (name) {
        float x[95];
        float y[95];
        for (size_t i = 0; i < 95; i++) {
            x[i] = 1 + 0x1p-12F;
            y[i] = -(1 + 0x1p-11F);
        }
        pla_axpy_f32(95, x[0], x, y);
        for (size_t i = 0; i < 95; i++)
            cr_assert(y[i] == 0, "%s", name);
    }
}

Test(backends, an_unknown_or_unsupported_one_is_refused)
{
    cr_assert(pla_backend_select("scalar"));
    cr_assert_not(pla_backend_select("avx1024"));
    cr_assert_not(pla_backend_available(NULL));
    cr_assert_not(pla_backend_available("sse2") && pla_backend_available("neon"));
    for (size_t i = 0; pla_backend_name(i); i++) {
        const char *name = pla_backend_name(i);
        cr_assert(pla_backend_select("scalar"));
        cr_assert_eq(pla_backend_select(name), pla_backend_available(name));
        cr_assert_str_eq(pla_backend(), pla_backend_available(name) ? name : "scalar");
    }
}

Test(backends, the_environment_forces_one)
{
    setenv("PLA_BACKEND", "scalar", 1);
    cr_assert_str_eq(pla_backend(), "scalar");
}

Test(backends, a_bad_name_in_the_environment_fails_training_but_not_the_kernels)
{
    setenv("PLA_BACKEND", pla_backend_available("neon") ? "avx2" : "neon", 1);
    const double x[] = {3, 4};
    const pla_data data = {{PLA_F64, x, .rows = 2, .features = 1},
                           .labels = (const int32_t[]){0, 1}};
    pla_model *model;
    cr_assert(pla_dot_f64(2, x, x) == 25);
    cr_assert_null(pla_backend());
    cr_assert_eq(pla_train(&data, NULL, &model, NULL, NULL), PLA_ERROR_BACKEND);
    cr_assert(pla_backend_select(NULL));
    cr_assert_eq(pla_train(&data, NULL, &model, NULL, NULL), PLA_OK);
    pla_model_free(model);
}

/* Every backend on every CPU must reproduce these recorded checksums. A plain program, so that it
 * runs under any emulator. */
#include "problems.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const uint64_t RECORDED_KERNELS = 0xf1173f707681b9b0U;
static const uint64_t RECORDED_NARROW = 0xb26bb536e3c13758U;
static const uint64_t RECORDED_MODELS = 0xbaa41749f5c67cbdU;

enum { LONGEST = 1400, ROWS = 7, VECTORS = 3 };

/* By value, so that byte order does not matter. A float widens exactly. */
static void mix(uint64_t *sum, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    *sum = random_bits(&(generator){*sum ^ bits});
}

#define MIX_KERNELS(real, suffix)                                                                  \
    static void mix_kernels_##suffix(uint64_t *sum, generator *g, size_t n)                        \
    {                                                                                              \
        static real x[ROWS * (LONGEST + 1) + 16];                                                  \
        static real w[VECTORS * LONGEST + 16];                                                     \
        real scores[ROWS * VECTORS];                                                               \
        const size_t from = n % 16;                                                                \
        for (size_t i = 0; i < ROWS * (n + 1) + from; i++)                                         \
            x[i] = (real)(uniform(g) - 0.5);                                                       \
        for (size_t i = 0; i < VECTORS * n + 1; i++)                                               \
            w[i] = (real)(uniform(g) - 0.5);                                                       \
        mix(sum, pla_dot_##suffix(n, x + from, w));                                                \
        pla_dot_rows_##suffix(ROWS, n, x + from, n + 1, VECTORS, w, scores);                       \
        for (size_t i = 0; i < sizeof scores / sizeof *scores; i++)                                \
            mix(sum, scores[i]);                                                                   \
        pla_axpy_##suffix(n, (real)0.3, w, x + from);                                              \
        for (size_t i = 0; i <= n; i++)                                                            \
            mix(sum, x[from + i]);                                                                 \
    }

MIX_KERNELS(float, f32)
MIX_KERNELS(double, f64)

static uint64_t kernel_checksum(void)
{
    uint64_t sum = 0;
    generator g = {1};
    for (size_t n = 0; n <= LONGEST; n += n < 140 ? 1 : 97) {
        mix_kernels_f32(&sum, &g, n);
        mix_kernels_f64(&sum, &g, n);
    }
    return sum;
}

/* The mask leaves a 16-bit float finite. One vector and several take different loops. */
#define MIX_NARROW(element, result, suffix, mask)                                                  \
    static void mix_kernels_##suffix(uint64_t *sum, generator *g, size_t n)                        \
    {                                                                                              \
        static element x[(ROWS + VECTORS) * (LONGEST + 1) + 16];                                   \
        result scores[ROWS * (VECTORS + 1)];                                                       \
        const size_t from = n % 16;                                                                \
        const size_t weights = from + ROWS * (n + 1);                                              \
        for (size_t i = 0; i < weights + VECTORS * n; i++)                                         \
            x[i] = (element)(random_bits(g) & (mask));                                             \
        mix(sum, (double)pla_dot_##suffix(n, x + from, x + weights));                              \
        pla_dot_rows_##suffix(ROWS, n, x + from, n + 1, 1, x + weights, scores);                   \
        pla_dot_rows_##suffix(ROWS, n, x + from, n + 1, VECTORS, x + weights, scores + ROWS);      \
        for (size_t i = 0; i < sizeof scores / sizeof *scores; i++)                                \
            mix(sum, (double)scores[i]);                                                           \
    }

MIX_NARROW(uint16_t, float, f16, 0xbfff)
MIX_NARROW(uint16_t, float, bf16, 0xbfff)
MIX_NARROW(int8_t, int64_t, i8, 0xff)

static uint64_t narrow_checksum(void)
{
    uint64_t sum = 0;
    generator g = {3};
    for (size_t n = 0; n <= LONGEST; n += n < 140 ? 1 : 97) {
        mix_kernels_f16(&sum, &g, n);
        mix_kernels_bf16(&sum, &g, n);
        mix_kernels_i8(&sum, &g, n);
    }
    return sum;
}

static void mix_model(uint64_t *sum, const pla_data *view, const pla_options *options,
                      policy_fn *policy)
{
    pla_model *model;
    size_t errors;
    double loss;
    if (pla_train_with(view, options, (hooks){.policy = policy}, &model, NULL, NULL) ||
        pla_evaluate(model, view, 1, &errors, &loss, NULL, NULL))
        abort();
    for (size_t k = 0; k < pla_model_classifiers(model); k++) {
        for (size_t j = 0; j < view->x.features; j++)
            mix(sum, pla_model_weights(model)[k * view->x.features + j]);
        mix(sum, pla_model_bias(model)[k]);
    }
    mix(sum, (double)errors);
    mix(sum, loss);
    pla_model_free(model);
}

/* The periods of the choices are coprime, so the cases meet many of their combinations. */
static uint64_t model_checksum(pla_type first_type, size_t cases)
{
    static const size_t widths[] = {1, 3, 8, 13, 16, 21, 32, 47, 64, 70, 131};
    uint64_t sum = 0;
    generator g = {2};
    for (size_t i = 0; i < cases; i++) {
        const pla_type type = (pla_type)(first_type + i % 3);
        const flavour kind = type_size(type) == 1 ? BYTES : (flavour)(i % 5);
        problem p = make_problem(&g, 60, widths[i % 11], i % 7 < 2 ? 3 + i % 7 : 2, kind, type,
                                 i % 2 ? 0.1 : 0);
        pla_data view = make_view(&p, type, i % 13 == 12, i % 2);
        pla_options options = PLA_OPTIONS_INIT;
        options.eta = i % 4 < 2 ? 0.1 : 1;
        options.order = (pla_order)(i % 17 < 4 ? i % 17 : i % 2);
        options.keep = (pla_keep)(i / 3 % 4);
        options.standardize = i % 19 == 0;
        options.max_epochs = 6;
        options.seed = i;
        mix_model(&sum, &view, &options, test_policy((unsigned)(i / 2 % POLICIES)));
        free_view(&view);
        free_problem(&p);
    }
    return sum;
}

int main(void)
{
    int passed = 0;
    int failed = 0;
    const char *expected = getenv("PLA_TEST_EXPECT_BACKEND");
    if (expected) {
        const char *chosen = pla_backend() ? pla_backend() : "none";
        printf("chosen %s, expected %s\n", chosen, expected);
        ++*(strcmp(chosen, expected) == 0 ? &passed : &failed);
    }
    FOR_EACH_BACKEND (name) {
        const uint64_t kernels = kernel_checksum();
        const uint64_t narrow = narrow_checksum() ^ model_checksum(PLA_F16, 33);
        const uint64_t models = model_checksum(PLA_F64, 132);
        const bool same =
            kernels == RECORDED_KERNELS && narrow == RECORDED_NARROW && models == RECORDED_MODELS;
        printf("%-7s kernels %016" PRIx64 " narrow %016" PRIx64 " models %016" PRIx64 " %s\n", name,
               kernels, narrow, models, same ? "ok" : "DIFFERENT");
        ++*(same ? &passed : &failed);
    }
    printf("fingerprint: %d passed, %d failed\n", passed, failed);
    return failed || !passed;
}

/* The data generator, through the library. */
#include <pla/generate.h>

#include <criterion/criterion.h>
#include <fenv.h>
#include <math.h>
#include <string.h>

enum { ROWS = 20000, FEATURES = 5 };

static double values[ROWS * FEATURES];
static int32_t labels[ROWS];
static double distances[ROWS];

static pla_recipe gaussian(double gap, double flip)
{
    return (pla_recipe){sizeof(pla_recipe), .type = PLA_F64, .features = FEATURES,
                        .gap = gap,         .flip = flip,    .seed = 7};
}

static void draw(pla_recipe recipe, size_t piece)
{
    pla_generator *source;
    cr_assert_eq(pla_generator_create(&recipe, &source, NULL), PLA_OK);
    for (size_t i = 0; i < ROWS; i += piece)
        pla_generator_draw(source, piece, values + i * recipe.features, labels + i);
    const pla_matrix x = {recipe.type, values, ROWS, .features = recipe.features};
    cr_assert_eq(pla_distance(pla_generator_separator(source), &x, 1, distances, NULL), PLA_OK);
    pla_generator_free(source);
}

static uint64_t checksum(void)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        sum = sum * 1099511628211U + bits + (uint64_t)labels[i / FEATURES];
    }
    return sum;
}

Test(source, the_bits_depend_on_neither_cpu_nor_pieces_nor_rounding_mode)
{
    const uint64_t recorded = 0x10069df335ac0aa4U;
    draw(gaussian(0.1, 0.1), ROWS);
    cr_expect_eq(checksum(), recorded, "%llx", (unsigned long long)checksum());
    fesetround(FE_UPWARD);
    draw(gaussian(0.1, 0.1), 1);
    cr_expect_eq(checksum(), recorded);
}

Test(source, rows_keep_the_gap_on_their_own_side)
{
    pla_recipe recipes[] = {gaussian(0.25, 0), gaussian(0.25, 0), gaussian(0.25, 0)};
    recipes[1].type = PLA_F32;
    recipes[2].pattern = PLA_PATTERN_MOONS;
    recipes[2].features = 2;
    for (size_t r = 0; r < 3; r++) {
        draw(recipes[r], ROWS);
        double least = INFINITY;
        for (size_t i = 0; i < ROWS; i++)
            least = fmin(least, labels[i] * distances[i]);
        cr_expect(least >= 0.25 && least < 0.251, "recipe %zu: %g", r, least);
    }
}

/* Each tolerance is about four standard errors. */
Test(source, noisy_rows_are_gaussian_with_a_tenth_flipped)
{
    draw(gaussian(0, 0.1), ROWS);
    double moments[3] = {0};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        moments[0] += values[i] / ROWS / FEATURES;
        moments[1] += pow(values[i], 2) / ROWS / FEATURES;
        moments[2] += pow(values[i], 4) / ROWS / FEATURES;
    }
    cr_expect_float_eq(moments[0], 0, 0.013);
    cr_expect_float_eq(moments[1], 1, 0.018);
    cr_expect_float_eq(moments[2], 3, 0.125);
    double flipped = 0;
    double offset = 0;
    for (size_t i = 0; i < ROWS; i++) {
        flipped += labels[i] * distances[i] < 0;
        offset += distances[i];
    }
    cr_expect_float_eq(flipped / ROWS, 0.1, 0.009);
    cr_expect_float_eq(offset / ROWS, 0.3, 0.03);
}

Test(source, a_gap_that_would_never_finish_is_refused)
{
    const pla_recipe recipes[] = {gaussian(3.5, 0), gaussian(NAN, 0), gaussian(0, NAN)};
    for (size_t r = 0; r < 3; r++) {
        pla_generator *source;
        cr_expect_eq(pla_generator_create(&recipes[r], &source, NULL), PLA_ERROR_ARGUMENT);
        cr_expect_null(source);
    }
}

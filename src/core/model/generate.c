/* Only + - * / and sqrt appear here. IEEE 754 fixes their results, as it does not those of log. */
#include <pla/generate.h>

#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/random.h"
#include "core/base/sized.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PAIRS = 128, POOL = 2 * PAIRS };

static const double PLANE_OFFSET = 0.3;
static const double MOON_INNER = 0.7;
static const double MOON_OUTER = 1.3;

struct pla_generator {
    pla_recipe recipe;
    generator random;
    pla_model *separator;
    size_t used; /* of the pool */
    double pool[POOL];
    double row[];
};

static double uniform(generator *g)
{
    return (double)(random_bits(g) >> 11) * 0x1p-53;
}

/* For a positive normal x = m * 2^e with m near 1: e log 2 + 2 atanh((m - 1) / (m + 1)). The
 * series is cut where its relative error is under 1e-13. */
static double logarithm(double x)
{
    const uint64_t root_half = 0x3fe6a09e667f3bcdU;
    const uint64_t one = 0x3ff0000000000000U;
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits += one - root_half;
    const int exponent = (int)(bits >> 52) - 1023;
    bits = (bits & 0x000fffffffffffffU) + root_half;
    double m;
    memcpy(&m, &bits, sizeof m);

    const double z = (m - 1) / (m + 1);
    const double z2 = z * z;
    double series = 0;
    for (int k = 15; k > 0; k -= 2)
        series = series * z2 + 1.0 / k;
    return exponent * 0x1.62e42fefa39efp-1 + 2 * z * series;
}

/* Uniform on (-1, 1), and never 0. */
static double centred(uint32_t bits)
{
    return (bits + 0.5) * 0x1p-31 - 1;
}

/* Marsaglia's polar method, in two passes so that the first has no branch to mispredict and the
 * second vectorizes. */
static void refill_pool(pla_generator *source)
{
    double *u = source->pool;
    double *v = source->pool + PAIRS;
    for (size_t i = 0; i < PAIRS;) {
        const uint64_t bits = random_bits(&source->random);
        u[i] = centred((uint32_t)bits);
        v[i] = centred((uint32_t)(bits >> 32));
        i += u[i] * u[i] + v[i] * v[i] < 1;
    }
    for (size_t i = 0; i < PAIRS; i++) {
        const double square = u[i] * u[i] + v[i] * v[i];
        const double scale = sqrt(-2 * logarithm(square) / square);
        u[i] *= scale;
        v[i] *= scale;
    }
    source->used = 0;
}

static double gaussian(pla_generator *source)
{
    if (source->used == POOL)
        refill_pool(source);
    return source->pool[source->used++];
}

static double as_stored(const pla_generator *source, double value)
{
    return source->recipe.type == PLA_F32 ? (double)(float)value : value;
}

/* These fill source->row and return its label, or 0 if the row is to be left out. */

static int32_t try_gaussian_row(pla_generator *source)
{
    const double *normal = pla_model_weights(source->separator);
    const size_t features = source->recipe.features;
    double distance = 0;
    for (size_t j = 0; j < features; j++) {
        source->row[j] = as_stored(source, gaussian(source));
        distance += normal[j] * source->row[j];
    }
    distance += PLANE_OFFSET;
    return (distance > source->recipe.gap) - (distance < -source->recipe.gap);
}

static int32_t try_moon_row(pla_generator *source)
{
    const double across = (2 * uniform(&source->random) - 1) * MOON_OUTER;
    const double up = uniform(&source->random) * MOON_OUTER;
    const int32_t side = random_bits(&source->random) >> 63 ? 1 : -1;
    const double radius = sqrt(across * across + up * up);
    source->row[0] = as_stored(source, across - 0.5 * side);
    source->row[1] = as_stored(source, side * (up + source->recipe.gap));
    const bool clear = side * source->row[1] > source->recipe.gap;
    return clear && radius >= MOON_INNER && radius <= MOON_OUTER ? side : 0;
}

static int32_t next_row(pla_generator *source)
{
    const bool moons = source->recipe.pattern == PLA_PATTERN_MOONS;
    int32_t label = 0;
    while (label == 0)
        label = moons ? try_moon_row(source) : try_gaussian_row(source);
    return uniform(&source->random) < source->recipe.flip ? -label : label;
}

IN_DEFAULT_MODE void draw(pla_generator *source, size_t rows, void *values, int32_t *labels)
{
    const size_t features = source->recipe.features;
    for (size_t i = 0; i < rows; i++) {
        labels[i] = next_row(source);
        if (source->recipe.type == PLA_F64)
            memcpy((double *)values + i * features, source->row, features * sizeof(double));
        else
            for (size_t j = 0; j < features; j++)
                ((float *)values)[i * features + j] = (float)source->row[j];
    }
}

void pla_generator_draw(pla_generator *source, size_t rows, void *values, int32_t *labels)
{
    const float_mode host_mode = enter_default_mode();
    draw(source, rows, values, labels);
    restore_mode(host_mode);
}

static pla_status plant_separator(pla_generator *source, pla_error *error)
{
    static const int32_t labels[] = {-1, 1};
    const size_t features = source->recipe.features;
    if (source->recipe.pattern == PLA_PATTERN_MOONS)
        return pla_model_create(2, 2, labels, (double[]){0, 1}, NULL, &source->separator, error);

    double *normal = source->row;
    double squares = 0;
    for (size_t j = 0; j < features; j++) {
        normal[j] = gaussian(source);
        squares += normal[j] * normal[j];
    }
    for (size_t j = 0; j < features; j++)
        normal[j] /= sqrt(squares);
    return pla_model_create(features, 2, labels, normal, &PLANE_OFFSET, &source->separator, error);
}

static pla_status check_recipe(const pla_recipe *recipe, pla_error *error)
{
    const bool moons = recipe->pattern == PLA_PATTERN_MOONS;
    const double least_gap = moons ? -PLA_MAX_GAP : 0;
    if (!moons && recipe->pattern != PLA_PATTERN_GAUSSIAN)
        return FAIL(error, PLA_ERROR_ARGUMENT, "unknown pattern");
    if (recipe->type != PLA_F32 && recipe->type != PLA_F64)
        return FAIL(error, PLA_ERROR_ARGUMENT, "generated values must be f32 or f64");
    if (recipe->features == 0)
        return FAIL(error, PLA_ERROR_ARGUMENT, "there must be at least one feature");
    if (recipe->features > PLA_MAX_FEATURES)
        return FAIL(error, PLA_ERROR_LIMIT, "the limit is %zu features", PLA_MAX_FEATURES);
    if (moons && recipe->features != 2)
        return FAIL(error, PLA_ERROR_ARGUMENT, "moons have exactly 2 features");
    if (!(recipe->gap >= least_gap && recipe->gap <= PLA_MAX_GAP))
        return FAIL(error, PLA_ERROR_ARGUMENT, "the gap must be from %g to %g%s", least_gap,
                    PLA_MAX_GAP, moons ? "" : ": a wider one leaves out nearly every row");
    if (!(recipe->flip >= 0 && recipe->flip <= 1))
        return FAIL(error, PLA_ERROR_ARGUMENT, "the chance of a flip must be from 0 to 1");
    return PLA_OK;
}

HAS_NO_TAIL_PADDING(pla_recipe, seed);

void pla_recipe_init(pla_recipe *recipe, size_t size)
{
    write_sized(recipe, size, &(pla_recipe)PLA_RECIPE_INIT, sizeof *recipe);
}

IN_DEFAULT_MODE pla_status create(const pla_recipe *given, pla_generator **source, pla_error *error)
{
    pla_recipe *recipe = &(pla_recipe)PLA_RECIPE_INIT;
    *source = NULL;
    if (!read_sized(given, recipe, sizeof *recipe))
        return FAIL(error, PLA_ERROR_ARGUMENT, "the recipe must start from PLA_RECIPE_INIT");
    pla_status status = check_recipe(recipe, error);
    if (status != PLA_OK)
        return status;
    pla_generator *made = malloc(sizeof *made + recipe->features * sizeof(double));
    if (!made)
        return out_of_memory(error);
    *made = (pla_generator){.recipe = *recipe, .random = {recipe->seed}, .used = POOL};
    status = plant_separator(made, error);
    if (status == PLA_OK)
        *source = made;
    else
        free(made);
    return status;
}

pla_status pla_generator_create(const pla_recipe *recipe, pla_generator **source, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(create(recipe, source, error));
}

void pla_generator_free(pla_generator *source)
{
    if (source)
        pla_model_free(source->separator);
    free(source);
}

const pla_model *pla_generator_separator(const pla_generator *source)
{
    return source->separator;
}

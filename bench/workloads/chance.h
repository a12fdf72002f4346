/* The random sources of generated data. They give the same bits on every machine. */
#ifndef PLA_BENCH_CHANCE_H
#define PLA_BENCH_CHANCE_H

#include "core/base/random.h"
#include "support.h"

#include <pla/generate.h>

#include <stdlib.h>

enum { SEED = 1 };

/* `chance` is good to three decimals. */
static inline bool happens(generator *g, double chance)
{
    return random_below(g, 1000) < 1000 * chance;
}

/* Rows of doubles, for pla_generator_free. */
static inline pla_generator *gaussian_rows(size_t features, double gap, double flip)
{
    pla_recipe wanted = PLA_RECIPE_INIT;
    wanted.features = features;
    wanted.gap = gap;
    wanted.flip = flip;
    wanted.seed = SEED;
    pla_generator *source = NULL;
    pla_error error;
    if (pla_generator_create(&wanted, &source, &error) != PLA_OK)
        die(EXIT_FAILURE, "%s", error.message);
    return source;
}

#endif

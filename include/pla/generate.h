/* Seeded two-class data. A recipe gives the same bits on every CPU and C library.
 *
 * The rules at the top of pla.h hold here too. */
#ifndef PLA_GENERATE_H
#define PLA_GENERATE_H

#include <pla/pla.h>

#ifdef __cplusplus
extern "C" {
#endif

/* At this gap about one Gaussian row in 250 is kept, and the share falls steeply beyond it. */
#define PLA_MAX_GAP 3.0

typedef enum pla_pattern {
    /* Standard Gaussian rows, labelled by the side of a plane with a random unit normal and offset
     * 0.3. Rows nearer to the plane than the gap are left out. */
    PLA_PATTERN_GAUSSIAN,
    /* Two features: two half rings of radius 1 and width 0.6, each `gap` away from the line
     * x2 = 0. A negative gap interlocks them, so that no line separates them. */
    PLA_PATTERN_MOONS
} pla_pattern;

/* Start from PLA_RECIPE_INIT. Separable data has a gap and no flips. The noisy data of the
 * benchmarks has no gap and flip = 0.1. */
typedef struct pla_recipe {
    size_t size; /* sizeof(pla_recipe), so that the struct can grow */
    pla_pattern pattern;
    pla_type type;   /* PLA_F64 (the default) or PLA_F32; the gap holds for the values as stored */
    size_t features; /* default 2 */
    double gap;      /* at most PLA_MAX_GAP in size; default 0 */
    double flip;     /* the chance that a label is flipped, from 0 to 1; default 0 */
    uint64_t seed;
} pla_recipe;

#define PLA_RECIPE_INIT                                                                            \
    {                                                                                              \
        sizeof(pla_recipe), PLA_PATTERN_GAUSSIAN, PLA_F64, 2, 0.0, 0.0, 0                          \
    }

/* As PLA_RECIPE_INIT, for callers without the macro. `size` is as in pla_options_init. */
PLA_API void pla_recipe_init(pla_recipe *recipe, size_t size);

/* An endless stream of rows. One thread at a time may use it. */
typedef struct pla_generator pla_generator;

/* Starts a stream, which the caller releases with pla_generator_free. */
PLA_API pla_status pla_generator_create(const pla_recipe *recipe, pla_generator **generator,
                                        pla_error *error);

/* Releases a stream. NULL is allowed. */
PLA_API void pla_generator_free(pla_generator *generator);

/* Writes the next rows: rows * features values of the recipe's type, and a label of -1 or +1 for
 * each row. How a stream is cut into calls does not change it. This cannot fail. */
PLA_API void pla_generator_draw(pla_generator *generator, size_t rows, void *values,
                                int32_t *labels);

/* The planted separator: a unit normal as weights, and the offset as bias. The model belongs to
 * the stream. */
PLA_API const pla_model *pla_generator_separator(const pla_generator *generator);

#ifdef __cplusplus
}
#endif

#endif

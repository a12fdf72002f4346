/* Seeded problems, their views in each type and layout, and the comparison with the oracle. */
#ifndef PLA_TESTS_PROBLEMS_H
#define PLA_TESTS_PROBLEMS_H

#include "core/base/random.h"
#include "core/train/train.h"
#include "oracle.h"
#include "policies.h"

typedef enum flavour {
    SMALL_INTEGERS, /* -3 to 3: near-ties abound once eta is 0.1 */
    TENTHS,         /* the same over 10, so that the products round too */
    BELL,           /* roughly normal */
    OFF_CENTRE,     /* the same, around 100 */
    BYTES,
    SMALL_BYTES,   /* 0 to 3 */
    INDICATORS,    /* 0, or now and then 1 */
    MOSTLY_ZERO,   /* with some rows all zero */
    ROW_SCALES,    /* rows times 1e-150 to 1e150, subnormals among them */
    COLUMN_SCALES, /* columns times 1e-12 to 1e12 */
    ONE_SCALE,     /* all rows at one of those extremes */
    VERY_SPARSE,   /* about three real values in a row, however wide */
    FLAVOUR_COUNT
} flavour;

/* Uniform on [0, 1). */
double uniform(generator *g);

/* The value of a 16-bit float with so many bits of exponent, worked out apart from the library. */
float half_value(int exponent_bits, uint16_t bits);

/* Every value fits `type`; for PLA_U8 the flavour is BYTES, SMALL_BYTES or INDICATORS. Labels
 * follow planted planes, but for a fraction `noise`, and every class occurs. */
problem make_problem(generator *g, size_t rows, size_t features, size_t classes, flavour kind,
                     pla_type type, double noise);

/* Dense rows are followed by `padding` elements that would spoil any result that used them. */
pla_data make_view(const problem *p, pla_type type, bool sparse, size_t padding);
void free_view(pla_data *view);

/* Gives a sparse view indexes of `size` bytes, as SciPy has them. */
void use_indexes(pla_data *view, size_t size);

/* Some rows of a view that has the library's own indexes. */
pla_data slice_view(const pla_data *view, size_t first, size_t count);

/* NULL if the library trains `view` to the oracle's bits and predicts as it does; else what
 * differs. */
const char *differs_from_oracle(const problem *p, const pla_data *view, const pla_options *options,
                                hooks h);

/* Selects the next available backend after `previous`, or the first for NULL, and returns its name,
 * or NULL after the last. */
const char *next_backend(const char *previous);

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `name`
#define FOR_EACH_BACKEND(name) for (const char *name = NULL; (name = next_backend(name));)

#endif

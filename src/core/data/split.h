/* Holding rows out, by class and from a seed. docs/training.md says which. */
#ifndef PLA_DATA_SPLIT_H
#define PLA_DATA_SPLIT_H

#include "core/data/classes.h"

/* Copies of the rows on either side of a split, each in row order. */
typedef struct division {
    samples kept;
    samples held;
    const uint32_t *numbers; /* of the kept rows, and then of the held, in the whole */
} division;

/* The rows' numbers, shuffled and then sorted by class; or NULL if memory runs out. */
const uint32_t *pla_split_list(const samples *data, class_list classes, uint64_t seed,
                               pool *memory);

/* Holds out one of the split's folds, or its fraction. A `list` of NULL is a lack of memory. */
pla_status pla_split_rows(const samples *data, const uint32_t *list, const pla_split *split,
                          size_t fold, pool *memory, division *parts, pla_error *error);

#endif

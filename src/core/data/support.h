/* Numbering only the features that occur, so that wide sparse rows cost by their entries. */
#ifndef PLA_DATA_SUPPORT_H
#define PLA_DATA_SUPPORT_H

#include "core/base/pool.h"
#include "core/data/matrix.h"

/* A set of features. Add them all, and then number them. */
typedef struct support {
    size_t width;
    uint64_t *bits;
    uint32_t *before; /* for each word of `bits` that is not 0, the features in earlier ones */
    size_t count;
    uint32_t *features; /* ascending */
} support;

/* Whether the width is so far beyond the entries that renumbering pays. */
bool pla_is_too_wide(const matrix *x);

/* Whether training that many classifiers will leave most pages of their weights unwritten. */
bool pla_writes_few(const matrix *x, size_t classifiers);

/* Starts with the features of x. These return false if memory runs out. */
bool pla_support_open(support *s, const matrix *x, pool *memory);
bool pla_support_number(support *s, pool *memory);

static inline void support_add(support *s, size_t feature)
{
    s->bits[feature / 64] |= (uint64_t)1 << feature % 64;
}

/* The number of a feature that is in the set. */
static inline size_t support_rank(const support *s, size_t feature)
{
    const uint64_t below = s->bits[feature / 64] & (((uint64_t)1 << feature % 64) - 1);
    return s->before[feature / 64] + (size_t)__builtin_popcountll(below);
}

/* Gives x a copy of its columns in the set's numbers. Returns false if memory runs out. */
bool pla_support_renumber(const support *s, matrix *x, pool *memory);

#endif

/* The rule itself: the stage that defines every result, and decides what no other can. */
#ifndef PLA_CORE_RULE_H
#define PLA_CORE_RULE_H

#include "matrix.h"

/* Does `statement` for each e from `first` to `end` - 1: by fours, then a pair, then one. A short
 * row takes few branches, and rows of like lengths take like ones. */
#define FOR_ENTRIES(first, end, statement)                                                         \
    do {                                                                                           \
        size_t e = (first);                                                                        \
        const size_t stop = (end);                                                                 \
        while (e + 4 <= stop)                                                                      \
            (statement), e++, (statement), e++, (statement), e++, (statement), e++;                \
        if (e + 2 <= stop)                                                                         \
            (statement), e++, (statement), e++;                                                    \
        if (e < stop)                                                                              \
            (statement);                                                                           \
    } while (0)

/* How to read the rows of a span. */
typedef struct layout {
    pla_type type;
    size_t features;
    bool sparse;
    const void *values;      /* sparse: the entries */
    const uint32_t *columns; /* sparse */
    const double *divisor;   /* sparse: NULL, or what each column's values are divided by */
} layout;

static inline layout layout_of(const pla_matrix *x)
{
    return (layout){x->type, x->features, x->starts != NULL, x->values, x->columns, NULL};
}

typedef struct plane {
    double *w;
    double bias;
} plane;

/* Stores only what differs, so that a wide, sparse model's untouched pages stay so. */
void pla_copy_weights(size_t n, const double *from, double *to);

/* score(x), for a row as span_values gives it. */
double pla_rule_score(const layout *l, const void *row, plane p);

/* Visits rows as the filters' scan does, but updates `p`. SCAN_UNDECIDED means a score that is not
 * finite. */
scan_result pla_rule_scan(const layout *l, const span *s, scan *state, size_t until, double margin,
                          plane *p);

/* w += steps[i] * rows[i], for each i in turn. */
void pla_rule_add(const backend *b, const layout *l, size_t count, const void *const *rows,
                  const double *steps, double *w);

#endif

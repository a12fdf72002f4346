/* Facts about the gathered columns of a frame. They decide nothing. */
#ifndef PLA_IO_COLUMNS_PROFILE_H
#define PLA_IO_COLUMNS_PROFILE_H

#include "io/columns/frame.h"

/* Of a column's numbers, its other cells aside. */
typedef struct integers {
    bool all; /* there are some, and every one is whole; if not, the rest is unset */
    double least, most;
    bool ascending;
    size_t round; /* multiples of ten */
    size_t distinct;
} integers;

pla_status pla_profile_integers(frame *f, size_t slot, integers *found);

/* Of a column's words, its missing values aside. */
typedef struct vocabulary {
    size_t distinct;
    bool has_units; /* each is a number with a currency sign or the same unit, as "$5" or "12 kg" */
} vocabulary;

pla_status pla_profile_words(frame *f, tally *t, vocabulary *found);

/* For each slot, false if it cannot hold consecutive whole numbers, in any order. An ordinary
 * column shows that within a few rows, by a fraction, a repeat or a leap. */
pla_status pla_profile_may_count(frame *f, bool *may);

/* For each of the first `slots`, the median size of its numbers in a spread of the rows. Other
 * cells count as 0. */
pla_status pla_profile_typical_sizes(frame *f, size_t slots, double *typical);

/* How many values a column has in a spread of the rows at hand, counted up to `most`, at most 32.
 */
size_t pla_profile_few_values(const frame *f, size_t slot, size_t most);

/* Whether a name such as "id", "user_id", "PassengerId" or "Row number" says so. */
bool pla_profile_names_identifier(span name);

#endif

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

/* This sorts the column. Fails if memory is short. */
bool pla_profile_integers(const frame *f, size_t slot, integers *found);

/* False if the column cannot hold consecutive whole numbers, in any order. An ordinary column shows
 * that within a few rows, by a fraction, a repeat or a leap. */
bool pla_profile_may_count(const frame *f, size_t slot);

/* The median size of a column's numbers in a spread of its rows. Other cells count as 0. */
double pla_profile_typical_size(const frame *f, size_t slot);

/* How many values a column has in a spread of its rows, counted up to `most`, at most 32. */
size_t pla_profile_few_values(const frame *f, size_t slot, size_t most);

/* Whether every word is a number with a currency sign or the same unit, as "$5" or "12 kg". */
bool pla_profile_has_units(const tally *t);

/* Whether a name such as "id", "user_id", "PassengerId" or "Row number" says so. */
bool pla_profile_names_identifier(span name);

#endif

/* Numbers and missing values as people spell them. */
#ifndef PLA_IO_NUMBER_H
#define PLA_IO_NUMBER_H

#include "io/text.h"

/* What a text means under each decimal mark. "1,234" has both readings, and they differ. */
typedef struct readings {
    double point; /* NaN if there is no such reading */
    double comma;
    bool has_point;
    bool has_comma;
} readings;

readings pla_number_readings(span text);

/* How one file writes numbers. */
typedef struct notation {
    char mark;    /* '.' or ',', or 0 until a number shows which */
    bool grouped; /* the other one is known to separate thousands */
    bool wary;    /* "1.500" does not show the mark, and is a fraction only for the time being */
} notation;

/* Reads a number, and learns the mark from it if that is still open. Returns NULL, or why the text
 * cannot be read, as the end of a sentence about it. */
const char *pla_number_read(span text, notation *style, double *value);

/* Whether `text` is a number under either mark. */
bool pla_number_is_spelled(span text);

/* Whether `text` is only digits, after any sign. */
bool pla_number_is_integer(span text);

/* 1 for "true" and 0 for "false", in any case, and otherwise NaN. */
double pla_number_truth(span text);

/* Whether `text` stands for a missing feature. */
bool pla_number_is_missing(span text);

#endif

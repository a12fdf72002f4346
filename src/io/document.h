/* A JSON document whose arrays of numbers are kept apart, as plain doubles.
 *
 * A tree node for each weight would take several times the memory and the time. So each such array
 * is read here, and Jansson parses the rest with "[n]" in place of array n.
 *
 * Any value may stand under a key that nobody asks for. What C cannot hold, a string with a NUL or
 * a number past the range of a double, reads as null, and so is refused only where it is used. */
#ifndef PLA_IO_DOCUMENT_H
#define PLA_IO_DOCUMENT_H

#include "io/source.h"

#include <jansson.h>

typedef struct document {
    json_t *root;
    buffer numbers; /* double: the arrays, one after another */
    buffer ends;    /* size_t: where each stops */
} document;

typedef struct numbers {
    const double *values; /* NULL if the JSON value is not an array of numbers */
    size_t count;
} numbers;

/* Reads into a zeroed document, which must be freed even if this fails. */
pla_status pla_document_read(document *d, source *in);
void pla_document_free(document *d);

numbers pla_document_numbers(const document *d, const json_t *value);

#endif

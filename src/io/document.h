/* A JSON document whose arrays of numbers are kept apart, as plain doubles.
 *
 * A tree node for each weight would take several times the memory and the time. So each such array
 * is read here, and Jansson parses the rest with "[n]" in place of array n. */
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

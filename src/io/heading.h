/* Telling titles and a header from the rows of a delimited file. */
#ifndef PLA_IO_HEADING_H
#define PLA_IO_HEADING_H

#include "io/sample.h"
#include "io/schema.h"

typedef struct heading {
    size_t first;         /* the sample's first row of data */
    size_t columns;       /* in each row of data */
    const record *header; /* NULL if there is none */
    bool shifted;         /* the header has no cell above a column of row names */
} heading;

/* `known` is NULL, or the schema that the file is read against. */
pla_status pla_heading_find(const sample *s, const source *in, pla_header wish,
                            const pla_schema *known, heading *found);

#endif

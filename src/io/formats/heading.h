/* Telling titles and a header from the rows of a delimited file. */
#ifndef PLA_IO_FORMATS_HEADING_H
#define PLA_IO_FORMATS_HEADING_H

#include "io/formats/sample.h"

typedef struct heading {
    size_t first;         /* the sample's first row of data */
    size_t columns;       /* in each row of data */
    const record *header; /* NULL if there is none */
    bool shifted;         /* the header has no cell above a column of row names */
} heading;

pla_status pla_heading_find(const sample *s, const source *in, const hints *given, heading *found);

/* Some files start with their numbers of rows and columns. If the row `first` could be such a line,
 * this is the number of rows that it would announce, and otherwise 0. */
size_t pla_heading_announced_rows(const sample *s, size_t first);

#endif

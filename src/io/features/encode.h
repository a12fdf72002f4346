/* Step 3 of reading: the cells of a frame become rows of a schema's features. */
#ifndef PLA_IO_FEATURES_ENCODE_H
#define PLA_IO_FEATURES_ENCODE_H

#include "io/columns/frame.h"

typedef struct encoder {
    const pla_schema *schema;
    const uint8_t *roles; /* the frame's, if the schema was made from it; otherwise NULL */
    bool strict;          /* a missing value is an error even in a category */
    bool has_means;       /* there will be some to fill in */
    size_t unseen;        /* cells so far whose value the schema lacks */
} encoder;

/* Lays out a new schema for the frame's columns, with the values of its categories. */
pla_status pla_encode_layout(frame *f, const uint8_t *roles, pla_schema *schema);

/* Turns the frame's rows into features, with NaN for each missing value that is allowed. They stay
 * in the frame if they can, and otherwise go to `spare`. `*result` says which. */
pla_status pla_encode(encoder *e, frame *f, rows *spare, rows **result);

/* Whether dense rows become sparse in the features of a schema that has categories. */
bool pla_encode_is_sparse(const pla_schema *schema);

/* Refuses a missing value, unless it can be dropped or filled. */
pla_status pla_encode_check_gap(const encoder *e, const frame *f, size_t line, size_t column);

#endif

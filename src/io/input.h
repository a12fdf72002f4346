/* A data file being read: the three steps, joined.
 *
 *   formats/   a file yields cells
 *   columns/   the cells are gathered, and rules or a model say what each column is
 *   features/  the cells become rows of features
 *
 * Each step uses only those above it. Once there is a schema, a batch needs nothing from another.
 */
#ifndef PLA_IO_INPUT_H
#define PLA_IO_INPUT_H

#include "io/features/encode.h"

typedef enum purpose {
    TO_TRAIN,
    TO_TRAIN_MORE,
    TO_EVALUATE,
    TO_PREDICT,
    TO_LABEL /* the file holds the labels of another */
} purpose;

/* Its parts point at each other, so it must not move while it is open. */
typedef struct input {
    pla_read_options options;
    purpose purpose;
    const pla_schema *known; /* NULL when the file is to give its own */
    table table;
    plan plan;
    frame frame;
    encoder encoder;
    rows spare;
} input;

/* Opens a file and reads up to its first row. An input must be closed even if this fails. */
pla_status pla_input_open(input *in, const char *path, const pla_read_options *options,
                          purpose goal, const pla_schema *known, pla_error *error);

/* Turns the rows that the frame has gathered into the features of `schema`. They belong to the
 * input. */
pla_status pla_input_encode(input *in, const pla_schema *schema, rows **result);

void pla_input_close(input *in);

#endif

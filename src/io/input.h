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
    const pla_schema *known;  /* NULL when the file is to give its own */
    const char *const *paths; /* of the files that follow the open one */
    size_t paths_left;
    joined_files files;
    table table;
    plan plan;
    frame frame;
    encoder encoder;
    rows spare;
} input;

/* Opens the first of some files that has rows, and reads up to its first. An input must be closed
 * even if this fails. */
pla_status pla_input_open(input *in, const char *const *paths, size_t count,
                          const pla_read_options *options, purpose goal, const pla_schema *known,
                          pla_error *error);

/* Gathers every row of every file, into memory or a spool as the options say. */
pla_status pla_input_gather_all(input *in);

/* Forgets the rows at hand, and gathers a batch of the open file's in their place. */
pla_status pla_input_gather_batch(input *in);

/* After memory ran out, says how much the rows of these files need. `schema` may be NULL. */
void pla_input_describe_shortage(const input *in, const char *const *paths, size_t count,
                                 const pla_schema *schema);

/* Turns the rows that the frame has gathered into the features of `schema`. They belong to the
 * input. */
pla_status pla_input_encode(input *in, const pla_schema *schema, rows **result);

void pla_input_close(input *in);

#endif

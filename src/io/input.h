/* A data file being read, whatever its format. */
#ifndef PLA_IO_INPUT_H
#define PLA_IO_INPUT_H

#include "io/labels.h"
#include "io/number.h"
#include "io/rows.h"
#include "io/source.h"

typedef enum purpose {
    TO_TRAIN,
    TO_TRAIN_MORE,
    TO_EVALUATE,
    TO_PREDICT,
    TO_LABEL /* the file holds the labels of another */
} purpose;

/* A column's role is the number of the feature that it holds, or one of these. */
enum { ROLE_LABEL = -1, ROLE_SKIP = -2 };

typedef struct input input;

struct input {
    source source;
    pla_read_options options; /* `missing` is never PLA_MISSING_AUTO */
    purpose purpose;
    const pla_schema *known; /* NULL when the file is to give its own */
    notation notation;

    size_t columns; /* 0 for LIBSVM */
    names names;    /* one per column, or none */
    bool tentative; /* as in pla_schema */
    bool row_names; /* the first column only names the rows */
    int32_t *roles; /* one per column */
    size_t label;   /* the label's column, or NO_COLUMN */

    dictionary spellings; /* of the labels */
    rows rows;
    bool ended;

    /* Set by the format. `next` adds one row, or sets `ended`. */
    pla_status (*next)(input *in);
    void (*release)(void *state);
    void *state;
};

/* Opens a file and reads up to its first row. An input must be closed even if this fails. */
pla_status pla_input_open(input *in, const char *path, const pla_read_options *options,
                          purpose goal, const pla_schema *known, pla_error *error);
void pla_input_close(input *in);

/* Adds rows until the file ends, or there are `most`, or their values take `bytes`. */
pla_status pla_input_read(input *in, size_t most, size_t bytes);

/* The formats. */
bool pla_array_detect(const source *in);
pla_status pla_array_open(input *in);
pla_status pla_libsvm_detect(input *in, bool *found);
pla_status pla_libsvm_open(input *in);
pla_status pla_delimited_open(input *in);

/* For the formats. A `line` of a binary file is its row. */

static inline bool input_wants_labels(const input *in)
{
    return in->purpose != TO_PREDICT && !in->options.labels_file;
}

/* Such as `column 3 ("height")`. */
shown pla_input_column(const input *in, size_t column);

/* Such as `line 7, column 3 ("height")`. `column` is a LIBSVM file's index, or NO_COLUMN. */
shown pla_input_place(const input *in, size_t line, size_t column);

/* Counts a missing value, or refuses it. */
pla_status pla_input_add_gap(input *in, size_t line, size_t column);

/* `literal` keeps a label such as "NA" from being taken as missing. */
pla_status pla_input_add_label(input *in, span text, bool literal, size_t line);

/* Counts the row whose values and label have been added. */
pla_status pla_input_end_row(input *in, size_t line);

#endif

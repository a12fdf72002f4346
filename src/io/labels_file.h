/* Labels that come in a file of their own. */
#ifndef PLA_IO_LABELS_FILE_H
#define PLA_IO_LABELS_FILE_H

#include "io/input.h"

typedef struct labels_file {
    input input;
    bool header; /* its first row is not a label */
} labels_file;

/* Reads the file in an input's options, which must label `count` rows, and gives the input its
 * spellings. `file->input` must be closed even if this fails. */
pla_status pla_labels_file_read(labels_file *file, input *in, size_t count);

/* Labels the rows that a frame has at hand. */
pla_status pla_labels_file_apply(labels_file *file, frame *f);

#endif

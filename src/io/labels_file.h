/* Labels that come in a file of their own. */
#ifndef PLA_IO_LABELS_FILE_H
#define PLA_IO_LABELS_FILE_H

#include "io/input.h"

/* Labels the rows of an input that has been read to its end, from the file in its options. */
pla_status pla_labels_file_read(input *in);

#endif

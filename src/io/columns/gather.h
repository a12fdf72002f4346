/* Filling a frame from its table. */
#ifndef PLA_IO_COLUMNS_GATHER_H
#define PLA_IO_COLUMNS_GATHER_H

#include "io/columns/frame.h"

/* Prepares a frame whose first five fields are set. It must be freed even if this fails. */
pla_status pla_gather_start(frame *f);

/* Prepares it for the rows of another table, with the same columns. */
pla_status pla_gather_resume(frame *f);

/* Adds rows until the file ends, or those at hand number `most` or take `bytes`. */
pla_status pla_gather(frame *f, size_t most, size_t bytes);

#endif

/* Joining the frames of two pieces of one text file. */
#ifndef PLA_IO_COLUMNS_APPEND_H
#define PLA_IO_COLUMNS_APPEND_H

#include "io/columns/frame.h"

/* Adds the rows of `part`, which start after `lines` lines, as if `whole` had gathered them. The
 * part is spoiled until it is cleared. Fails if memory is short. */
bool pla_frame_append(frame *whole, frame *part, size_t lines);

#endif

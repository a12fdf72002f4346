/* Gathering on several threads. Each parses a piece of the text into a frame of its own, and the
 * frames are appended in the file's order.
 *
 * A piece is parsed on the guess that it starts with a row. If that fails in any way, as when the
 * piece ends inside quotes, the text goes back to the source and is read by one thread. So the rows
 * and the first error never depend on the threads. */
#ifndef PLA_IO_COLUMNS_PIECES_H
#define PLA_IO_COLUMNS_PIECES_H

#include "io/columns/frame.h"

/* Adds rows until the file ends, or those at hand take `bytes`. A frame that spools is kept small,
 * and stops at more labels than MOST_SPELLINGS. */
pla_status pla_pieces_gather(frame *f, unsigned threads, size_t bytes);

#endif

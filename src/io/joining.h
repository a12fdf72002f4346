/* Reading one file after another, as one table. */
#ifndef PLA_IO_JOINING_H
#define PLA_IO_JOINING_H

#include "io/columns/frame.h"

/* Refuses a table whose header is not that of an earlier file, if both have one. */
pla_status pla_joining_check_names(const table *t, const names *earlier, const char *file);

/* Replaces the table of a frame, which has been read to its end, by the file at `path`. That must
 * have the same columns. `files` learns where its lines start among the frame's. */
pla_status pla_joining_next(frame *f, const char *path, joined_files *files);

/* After the last file, makes messages name them all, and the file of each line. */
void pla_joining_finish(table *t, const joined_files *files);

#endif

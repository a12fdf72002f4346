/* The one file that a command writes. */
#ifndef PLA_BENCH_FILES_H
#define PLA_BENCH_FILES_H

#include <stdio.h>

/* These end the process on failure, which leaves any earlier file whole. */
FILE *open_output(const char *path);
void commit_output(void);
void abandon_output(void);

/* Ends the process if both paths lead to one file. `input` may be NULL. */
void refuse_to_replace(const char *input, const char *path);

#endif

/* A stream that compresses what is written to it. */
#ifndef PLA_IO_GZIP_H
#define PLA_IO_GZIP_H

#include <stdio.h>

/* Writes to the file behind `destination`, which stays open. The data is complete once fclose has
 * succeeded. Returns NULL, with errno set, on failure. */
FILE *pla_gzip_open(FILE *destination);

#endif

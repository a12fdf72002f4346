/* Writing files: atomic output, numbers and .npy headers. Internal, and shared with
 * the programs. */
#ifndef PLA_IO_OUTPUT_H
#define PLA_IO_OUTPUT_H

#include <pla/pla.h>

#include <stdio.h>

/* A file that appears whole or not at all. Write to `file` with no checks: the commit finds any
 * failure. A zeroed struct is closed. */
typedef struct pla_output {
    FILE *file;
    const char *path; /* borrowed from the caller */
    char *target;     /* `path` with links followed; NULL when writing straight through */
    char *temporary;
} pla_output;

/* "-" is standard output. Devices and pipes are written straight through. Anything else goes to a
 * temporary file beside the target, with the mode of the file that it will replace. */
pla_status pla_output_open(pla_output *output, const char *path, pla_error *error);

/* Closes the output and puts it in place. On failure the earlier file is left whole. */
pla_status pla_output_commit(pla_output *output, pla_error *error);

/* Closes the output and discards it. Does nothing to one that is closed already. */
void pla_output_abandon(pla_output *output);

enum { PLA_DOUBLE_TEXT = 32 };

/* Writes short text that reads back as exactly `value` in any locale, and returns its length. A
 * finite value gives a JSON number; the others give "nan", "inf" or "-inf". */
size_t pla_format_double(double value, char text[PLA_DOUBLE_TEXT]);

/* Writes the header of a .npy file of rows x columns values, in C order and native byte order. */
void pla_write_npy_header(FILE *file, pla_type type, size_t rows, size_t columns);

#endif

/* Writing files: atomic output, numbers and .npy headers. Internal, and shared with
 * the programs. */
#ifndef PLA_IO_OUTPUT_H
#define PLA_IO_OUTPUT_H

#include "io/draft.h"

#include <pla/pla.h>

#include <stdio.h>

/* A file that appears whole or not at all. Write to `file` with no checks: the commit finds any
 * failure. A zeroed struct is closed. */
typedef struct pla_output {
    FILE *file;
    const char *path; /* borrowed from the caller */
    FILE *stored;     /* `file` itself, or where that sends its bytes once they are compressed */
    pla_draft draft;  /* zeroed when writing straight through */
} pla_output;

/* "-" is standard output. Devices and pipes are written straight through. Anything else goes to a
 * draft first. A name that ends in .gz is gzipped. */
pla_status pla_output_open(pla_output *output, const char *path, pla_error *error);

/* Closes the output and puts it in place. A failed write leaves the earlier file whole. If only
 * the last step fails, the draft is kept and the message names it. */
pla_status pla_output_commit(pla_output *output, pla_error *error);

/* Closes the output and discards it. Does nothing to one that is closed already. */
void pla_output_abandon(pla_output *output);

/* Whether `path`, less any .gz, has this ending in any case. Formats are chosen by this. */
bool pla_output_is_named(const char *path, const char *ending);

enum { PLA_DOUBLE_TEXT = 32 };

/* Writes short text that reads back as exactly `value` in any locale, and returns its length. A
 * finite value gives a JSON number; the others give "nan", "inf" or "-inf". */
size_t pla_format_double(double value, char text[PLA_DOUBLE_TEXT]);

/* Writes the header of a .npy file of rows x columns values, in C order and native byte order. */
void pla_write_npy_header(FILE *file, pla_type type, size_t rows, size_t columns);

#endif

/* Telling a file's format from its content. */
#ifndef PLA_IO_FORMATS_DETECT_H
#define PLA_IO_FORMATS_DETECT_H

#include "io/formats/table.h"

/* Opens a file and reads up to its first row. A table must be closed even if this fails. */
pla_status pla_table_open(table *t, const char *path, const hints *given, pla_error *error);

#endif

/* How a delimited file is written: its delimiter and its numbers. */
#ifndef PLA_IO_FORMATS_DIALECT_H
#define PLA_IO_FORMATS_DIALECT_H

#include "io/formats/sample.h"

/* Samples a held source with whichever delimiter splits it best. */
pla_status pla_dialect_split(sample *s, source *in, const hints *given);

/* How the rows from `first` on write their numbers. */
notation pla_dialect_notation(const sample *s, size_t first, const hints *given);

#endif

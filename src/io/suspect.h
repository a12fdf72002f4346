/* Noticing that the label column is not one. */
#ifndef PLA_IO_SUSPECT_H
#define PLA_IO_SUSPECT_H

#include "io/input.h"

/* Refuses classes that are too many, or that look like a measurement or an ID. */
pla_status pla_suspect_check_classes(const input *in, const names *classes);

pla_status pla_suspect_too_many_classes(const input *in);

#endif

/* Noticing that the label column is not one. */
#ifndef PLA_IO_COLUMNS_LABEL_CHECK_H
#define PLA_IO_COLUMNS_LABEL_CHECK_H

#include "io/columns/frame.h"

/* Refuses labels that look like a measurement or an ID, or that may hold comments. */
pla_status pla_label_check(const frame *f);

/* Refuses labels for their number alone. */
pla_status pla_label_refuse_many(const frame *f);

/* The gathered column that looks most like classes in the rows at hand, or NO_COLUMN. */
size_t pla_label_likelier(const frame *f);

#endif

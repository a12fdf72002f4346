/* Step 2 of reading: deciding what each column is. docs/formats.md has the rules as a table. */
#ifndef PLA_IO_COLUMNS_RULES_H
#define PLA_IO_COLUMNS_RULES_H

#include "io/columns/frame.h"

/* Gives each column of a frame its pla_column_role, or refuses all that the rules cannot tell. */
pla_status pla_rules_decide(const frame *f, uint8_t *roles);

/* Refuses labels that look like a measurement or an ID. */
pla_status pla_rules_check_labels(const frame *f);

/* The gathered column that looks most like classes, or NO_COLUMN. */
size_t pla_rules_likelier_label(const frame *f);

#endif

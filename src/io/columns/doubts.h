/* Saying why columns cannot be decided, and what would settle them. */
#ifndef PLA_IO_COLUMNS_DOUBTS_H
#define PLA_IO_COLUMNS_DOUBTS_H

#include "io/columns/frame.h"

/* The outcomes beyond pla_column_role: what the rules cannot tell. */
enum { STRAY_WORD = 0x80, UNITS, RECORD_NUMBERS, DOUBTFUL_MARK };

/* Refuses a frame, naming every column that has one of those outcomes in `roles`. */
pla_status pla_doubts_refuse(const frame *f, const uint8_t *roles);

/* Refuses a table in which no column is a feature. */
pla_status pla_doubts_refuse_featureless(const table *t, const uint8_t *roles);

#endif

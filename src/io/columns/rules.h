/* Step 2 of reading: deciding what each column is. docs/formats.md has the rules as a table. */
#ifndef PLA_IO_COLUMNS_RULES_H
#define PLA_IO_COLUMNS_RULES_H

#include "io/columns/frame.h"

enum {
    /* So few values may all differ in a small file, and still be classes or a category. */
    FEW_VALUES = 5,
    /* More than this is rare for classes, and too many for typing errors. */
    MANY_VALUES = 20
};

/* "Hardly repeat": under two cells a value, so that most of a new file's would be unseen. */
static inline bool hardly_repeat(size_t values, size_t cells)
{
    return 2 * values > cells;
}

/* Gives each column of a frame its pla_column_role, or refuses all that the rules cannot tell. */
pla_status pla_rules_decide(frame *f, uint8_t *roles);

#endif

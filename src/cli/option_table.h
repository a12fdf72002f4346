/* Every option, described once for both parsing and help. */
#ifndef PLA_CLI_OPTION_TABLE_H
#define PLA_CLI_OPTION_TABLE_H

#include "cli/command.h"

typedef enum value_kind {
    VALUE_FLAG,        /* sets a bool */
    VALUE_PRESET,      /* takes no value, and stores `least` */
    VALUE_TEXT,        /* a string */
    VALUE_LIST,        /* a string that a second use must not replace unnoticed */
    VALUE_CHOICE,      /* stores `least` plus the index of one of `choices` */
    VALUE_WHOLE,       /* from `least` to `most` */
    VALUE_MEBIBYTES,   /* likewise, and stored as bytes */
    VALUE_REAL,        /* a finite double */
    VALUE_POSITIVE,    /* one above 0 */
    VALUE_NONNEGATIVE, /* one from 0 */
    VALUE_SHARE,       /* one from 0 to 1 */
    VALUE_FRACTION,    /* one between them */
    VALUE_DELIMITER    /* a char */
} value_kind;

typedef struct option_entry {
    unsigned group;
    const char *name;
    const char *value; /* its name in the help, or NULL if the option takes none */
    const char *help;
    value_kind kind;
    char letter;
    size_t offset, size; /* of the field in `settings` */
    uint64_t least, most;
    const char *const *choices; /* ends with NULL */
} option_entry;

extern const option_entry OPTIONS[];
extern const size_t OPTION_COUNT;

/* Indexed by pla_order, pla_keep and pla_multiclass. */
extern const char *const ORDER_NAMES[];
extern const char *const KEEP_NAMES[];
extern const char *const MULTICLASS_NAMES[];

#endif

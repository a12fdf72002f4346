#ifndef PLA_IO_SCHEMA_H
#define PLA_IO_SCHEMA_H

#include "io/text.h"

#include <pla/io.h>

#define NO_COLUMN SIZE_MAX

struct pla_schema {
    size_t features;
    names classes;
    pla_missing missing;
    double *means; /* one per feature, or NULL */
    char mark;     /* ',' if the file had decimal commas */

    bool libsvm; /* the file was LIBSVM, and has no columns */
    size_t base; /* the LIBSVM index of feature 0 */

    size_t columns;  /* 0 if unknown */
    size_t label;    /* from 0, or NO_COLUMN */
    buffer skipped;  /* size_t: the columns that are not features, ascending */
    names names;     /* one per column, or none */
    bool headerless; /* the user said that there is no header */
    bool tentative;  /* the names come from a comment that may have been prose */
};

/* A schema with nothing in it, or NULL if memory is short. */
pla_schema *pla_schema_create(void);

/* A copy of all but the classes, or NULL if memory is short. */
pla_schema *pla_schema_copy_layout(const pla_schema *from);

static inline size_t schema_skipped(const pla_schema *schema)
{
    return schema->skipped.size / sizeof(size_t);
}

/* The column of a feature, both counted from 0. */
size_t pla_schema_column(const pla_schema *schema, size_t feature);

#endif

/* What ties a model to files. A table's *inputs* are its columns but those skipped. An input is one
 * feature or, if it is a category, one for each of its values. */
#ifndef PLA_IO_SCHEMA_H
#define PLA_IO_SCHEMA_H

#include "io/dictionary.h"

#include <pla/io.h>

#define NO_COLUMN SIZE_MAX

/* The value of a category's missing cells. */
#define MISSING_VALUE "?"

typedef struct skipped_column {
    size_t column;
    pla_column_role role;
} skipped_column;

typedef struct category {
    size_t column;
    size_t first; /* its first feature */
    dictionary values;
    names features; /* such as "sex=f" */
} category;

struct pla_schema {
    size_t features;
    names classes;
    pla_missing missing;
    double *means; /* one per feature, or NULL */
    char mark;     /* ',' if the file had decimal commas */

    bool libsvm; /* the file was LIBSVM, and has no columns */
    size_t base; /* the LIBSVM index of feature 0 */

    size_t columns;    /* 0 if unknown */
    size_t label;      /* from 0, or NO_COLUMN */
    buffer skipped;    /* skipped_column, ascending; the label is one */
    buffer categories; /* category, ascending */
    names names;       /* one per column, or none */
    bool headerless;   /* the user said that there is no header */
    bool tentative;    /* the names come from a comment that may have been prose */
};

/* A schema with nothing in it, or NULL if memory is short. */
pla_schema *pla_schema_create(void);

/* A copy of all but the classes, or NULL if memory is short. */
pla_schema *pla_schema_copy_layout(const pla_schema *from);

/* Makes a column a category, after any others. The names, and the skipped columns before it, must
 * be in place. A value that is listed twice counts once. Fails if memory is short. */
bool pla_schema_add_category(pla_schema *schema, size_t column, const names *values);

static inline size_t schema_skipped(const pla_schema *schema)
{
    return schema->skipped.size / sizeof(skipped_column);
}

static inline size_t schema_categories(const pla_schema *schema)
{
    return schema->categories.size / sizeof(category);
}

static inline size_t schema_inputs(const pla_schema *schema)
{
    return schema->columns ? schema->columns - schema_skipped(schema) : schema->features;
}

/* The column of an input, both counted from 0. */
size_t pla_schema_input_column(const pla_schema *schema, size_t input);

#endif

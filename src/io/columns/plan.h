/* Which columns of a table are gathered, as far as options and names tell before its rows do. */
#ifndef PLA_IO_COLUMNS_PLAN_H
#define PLA_IO_COLUMNS_PLAN_H

#include "io/formats/table.h"
#include "io/schema.h"

/* What the user, the file's declarations or a model says of a column. */
typedef enum wish { WISH_NONE, WISH_NUMBER, WISH_CATEGORY, WISH_IGNORE, WISH_ROW_NAMES } wish;

enum { NO_SLOT = -1 };

typedef struct plan {
    uint8_t *wishes; /* a wish for each column */
    int32_t *slots;  /* for each column, its place in a gathered row, or NO_SLOT */
    size_t width;    /* of a gathered row */
    size_t label;    /* a column, or NO_COLUMN */
    bool chosen;     /* an option or its name made it the label, not its place */
} plan;

/* Applies the options that name columns. A name that only `known` has is passed over; `known` may
 * be NULL. A plan must be freed even if this fails. */
pla_status pla_plan_start(plan *p, const table *t, const pla_read_options *options,
                          const pla_schema *known);

/* Completes a plan without a model: finds the label if `labelled`, and gathers all else. */
pla_status pla_plan_afresh(plan *p, const table *t, bool labelled);

void pla_plan_free(plan *p);

/* Whether a column may still become the label or a feature. */
static inline bool plan_is_open(const plan *p, size_t column)
{
    return p->wishes[column] < WISH_IGNORE && column != p->label;
}

/* Whether `name` is label, class or target. */
bool pla_plan_is_label_name(span name);

#endif

/* One row, dense or sparse, of any type. */
#ifndef PLA_BASE_ROW_H
#define PLA_BASE_ROW_H

#include "core/base/element.h"
#include "kernels/common.h"

/* How a row is stored. */
typedef struct form {
    pla_type type;
    unsigned column_bytes; /* 4 or 8 for sparse rows, and 0 for dense */
} form;

/* Evaluates function(f, ...) with the form of a common type as a constant, so that each gets its
 * own loop. */
#define WITH_FORM(f, function, ...)                                                                \
    (COMMON_TYPES(FORM_IF, f, function, __VA_ARGS__) function(f, __VA_ARGS__))
#define FORM_IF(constant, suffix, element, value, f, function, ...)                                \
    (f).type == (constant)                                                                         \
        ? ((f).column_bytes == 0   ? function((form){constant, 0}, __VA_ARGS__)                    \
           : (f).column_bytes == 4 ? function((form){constant, 4}, __VA_ARGS__)                    \
                                   : function((form){constant, 8}, __VA_ARGS__))                   \
        :

typedef struct row {
    const void *values;
    const void *columns;
    size_t length;
} row;

INLINE size_t index_at(unsigned bytes, const void *indexes, size_t i)
{
    return bytes == 4 ? ((const uint32_t *)indexes)[i] : (size_t)((const uint64_t *)indexes)[i];
}

/* The feature of entry e. */
INLINE size_t column_at(form f, row x, size_t e)
{
    return f.column_bytes ? index_at(f.column_bytes, x.columns, e) : e;
}

#endif

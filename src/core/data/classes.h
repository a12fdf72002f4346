/* From labels to classes. */
#ifndef PLA_DATA_CLASSES_H
#define PLA_DATA_CLASSES_H

#include "core/base/pool.h"
#include "core/data/matrix.h"

typedef struct class_list {
    size_t count;
    const int32_t *labels; /* ascending */
} class_list;

/* The position of `label`, or classes.count if it is not there. */
size_t pla_class_index(class_list classes, int32_t label);

/* The distinct labels of at least one row. */
pla_status pla_classes_find(const samples *data, pool *memory, class_list *classes,
                            pla_error *error);

/* Adds each row to the size of its class. */
void pla_classes_count(const samples *data, class_list classes, double *sizes);

/* Turns the sizes into the factors that balance them. */
void pla_classes_invert(size_t count, double *sizes);

/* These replace the rows' weights. A lack of memory shows in the pool. */

/* Multiplies each by rows / (classes * rows of its class), over the classes that have rows. */
void pla_classes_balance(samples *data, class_list classes, pool *memory);

/* Multiplies each by its class's factor: for every classifier, or for its own class's alone. */
void pla_classes_weigh(samples *data, class_list classes, const double *factors, bool own_only,
                       pool *memory);

#endif

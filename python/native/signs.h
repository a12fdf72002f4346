#ifndef PLA_PYTHON_SIGNS_H
#define PLA_PYTHON_SIGNS_H

#include <pla/pla.h>

/* Predicts two classes on sparse rows whose columns are in any order. Returns false if the rows or
 * the model are of another kind, or if a row is left in doubt. */
bool find_signs(const pla_model *model, const pla_matrix *x, size_t entries, int32_t *above);

#endif

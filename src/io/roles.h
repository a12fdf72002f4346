/* Deciding what each column of a table is for. */
#ifndef PLA_IO_ROLES_H
#define PLA_IO_ROLES_H

#include "io/input.h"

/* Says whether the first rows hold nothing but known classes in a column. */
typedef bool holds_classes_fn(const input *in, size_t column);

/* Sets the input's roles, label and number of features, from its columns, names and options. */
pla_status pla_roles_assign(input *in, holds_classes_fn *holds_classes);

#endif

/* Checking what a caller asks to be trained. */
#ifndef PLA_CORE_OPTIONS_H
#define PLA_CORE_OPTIONS_H

#include "classes.h"

/* Copies and checks the caller's options, which may be NULL. */
pla_status pla_options_read(const pla_options *given, pla_options *options, pla_error *error);

/* Checks all but the rows' values, and finds the classes that are present. */
pla_status pla_check_training_data(const pla_data *data, const pla_options *options, pool *memory,
                                   class_list *present, pla_error *error);

#endif

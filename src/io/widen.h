/* A LIBSVM file states no width, so schemas and models grow to fit its indexes. */
#ifndef PLA_IO_WIDEN_H
#define PLA_IO_WIDEN_H

#include "io/input.h"

/* Turns the indexes of a LIBSVM file into features, and widens the schema to hold them all. */
pla_status pla_widen_schema(input *in, pla_schema *schema);

/* Replaces a model by one of `features` features, with the old weights `shift` places on. */
pla_status pla_widen_model(pla_model **model, size_t features, size_t shift, pla_error *error);

#endif

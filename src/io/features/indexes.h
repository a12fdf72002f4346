/* From the indexes of a LIBSVM file to features. Such a file states neither its base nor its width,
 * so schemas and models grow to fit it. */
#ifndef PLA_IO_FEATURES_INDEXES_H
#define PLA_IO_FEATURES_INDEXES_H

#include "io/features/encode.h"

/* Widens a schema to hold every index in the frame. `*base`, the file's, is as below. `*shift` is
 * how many features were added before the first. */
pla_status pla_indexes_widen(const frame *f, pla_schema *schema, pla_index_base *base,
                             size_t *shift);

/* Turns indexes into the schema's features, and leaves out any that it lacks. If `*base` is
 * PLA_INDEX_BASE_AUTO, the first rows that have an index settle it. */
pla_status pla_indexes_encode(const encoder *e, frame *f, pla_index_base *base);

/* Replaces a model by one of `features` features, with the old weights `shift` places on. */
pla_status pla_indexes_widen_model(pla_model **model, size_t features, size_t shift,
                                   pla_error *error);

#endif

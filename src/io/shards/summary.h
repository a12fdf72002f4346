/* What a file's schema holds, as JSON that other processes can merge with their own. */
#ifndef PLA_IO_SHARDS_SUMMARY_H
#define PLA_IO_SHARDS_SUMMARY_H

#include "io/schema.h"

#include <jansson.h>

/* NULL if memory is short. */
json_t *pla_summary_make(const pla_dataset *dataset, const char *path);

/* The schema of all the files, laid out as `own`, which is one of theirs. `known` is NULL, or gives
 * the classes. `*class_of` is for `free`, and has the class of each file's classes in turn. The
 * caller releases both, even on failure. */
pla_status pla_summary_merge(const json_t *summaries, const pla_schema *own,
                             const pla_schema *known, pla_schema **merged, int32_t **class_of,
                             pla_error *error);

static inline size_t summary_classes(const json_t *summary)
{
    return json_array_size(json_object_get(summary, "classes"));
}

#endif

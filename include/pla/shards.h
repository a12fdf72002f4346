/* Files that are read apart, even by different processes, and then agree on one schema. They are
 * the shards of pla_train_mixed. This is a part of libpla-io, and the rules of <pla/io.h> hold. */
#ifndef PLA_SHARDS_H
#define PLA_SHARDS_H

#include <pla/io.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pla_shards pla_shards;

/* Reads each file by itself, into memory. `schema` is NULL, or that of a model that is to be
 * trained further. It, the paths and the options' strings must outlive the shards. */
PLA_API pla_status pla_shards_read(const char *const *paths, size_t count,
                                   const pla_read_options *options, const pla_schema *schema,
                                   pla_shards **shards, pla_error *error);

/* Releases shards. NULL is allowed. */
PLA_API void pla_shards_free(pla_shards *shards);

/* A line of text on each file, for the other processes. It belongs to the shards. */
PLA_API const char *pla_shards_summary(const pla_shards *shards);

/* Puts the rows in the classes, categories, width and means of all the files together. `summaries`
 * is those of every process, joined in order, of which these shards' start at line `first`, from 0.
 * Columns that disagree are an error. A file is read a second time if its features have moved. If
 * there was a schema, `*model` is its model, and may be replaced as by pla_dataset_read_more. */
PLA_API pla_status pla_shards_agree(pla_shards *shards, const char *summaries, size_t first,
                                    pla_model **model, pla_error *error);

/* Once they agree: the schema, the rows of each shard, and one shard's counts of missing values. */
PLA_API const pla_schema *pla_shards_schema(const pla_shards *shards);
PLA_API const pla_data *pla_shards_data(const pla_shards *shards);
PLA_API const pla_dataset *pla_shards_dataset(const pla_shards *shards, size_t index);

#ifdef __cplusplus
}
#endif

#endif

/* Data files and model files: libpla-io. docs/formats.md describes the formats.
 *
 * The rules of <pla/pla.h> on ownership, errors and threads hold here too. No result depends on the
 * locale or the floating-point mode. The path "-" is standard input, or standard output when
 * saving. Messages name the file, the line and the column, and may name an option of the `pla`
 * command, which has a field of the same meaning in pla_read_options. */
#ifndef PLA_IO_H
#define PLA_IO_H

#include <pla/pla.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most bytes in one row of a text file. */
#define PLA_MAX_LINE ((size_t)1 << 28)

/* Schemas ------------------------------------------------------------------------------------ */

/* What ties a model to files: its class names, its columns, the LIBSVM index base and the values
 * for missing cells. A schema never changes, so threads may share it. */
typedef struct pla_schema pla_schema;

/* Releases a schema that came from pla_model_load. NULL is allowed. */
PLA_API void pla_schema_free(pla_schema *schema);

/* These cannot fail. Names are UTF-8, may hold control characters, and belong to the schema. */
PLA_API size_t pla_schema_classes(const pla_schema *schema);
PLA_API size_t pla_schema_features(const pla_schema *schema);

/* Class `index` as first spelled in the data, or NULL past the last. */
PLA_API const char *pla_schema_class_name(const pla_schema *schema, size_t index);

/* The name of feature `index`, or NULL if it has none. */
PLA_API const char *pla_schema_feature_name(const pla_schema *schema, size_t index);

/* The number by which the file knows feature `index`: its column, from 1, or its LIBSVM index. */
PLA_API size_t pla_schema_feature_number(const pla_schema *schema, size_t index);

/* Reading options ---------------------------------------------------------------------------- */

typedef enum pla_header { PLA_HEADER_AUTO, PLA_HEADER_YES, PLA_HEADER_NO } pla_header;

typedef enum pla_missing {
    PLA_MISSING_AUTO,  /* as when the schema was made; without one, an error */
    PLA_MISSING_ERROR, /* a missing value is an error */
    PLA_MISSING_DROP,  /* leave the row out */
    PLA_MISSING_MEAN   /* use the column's mean in the training file */
} pla_missing;

/* Start from PLA_READ_OPTIONS_INIT. Wherever options are taken, NULL means these defaults. */
typedef struct pla_read_options {
    size_t size;             /* sizeof(pla_read_options), so that the struct can grow */
    const char *label;       /* the label column: a name, or a number from 1; default the last */
    const char *labels_file; /* a file with one label per row, in place of a label column */
    const char *ignore;      /* columns to leave out: names or numbers, separated by commas */
    const char *encoding;    /* of text, as iconv names it; default UTF-8 */
    pla_header header;
    pla_missing missing;
    char delimiter; /* 0 tells it from the content; ' ' means runs of spaces and tabs */
} pla_read_options;

#define PLA_READ_OPTIONS_INIT                                                                      \
    {                                                                                              \
        sizeof(pla_read_options), NULL, NULL, NULL, NULL, PLA_HEADER_AUTO, PLA_MISSING_AUTO, 0     \
    }

/* Whole files -------------------------------------------------------------------------------- */

typedef struct pla_dataset pla_dataset;

/* Reads labelled rows, in any format. Labels become class indexes, from 0.
 *
 * Without a schema, the file gives its own, with the classes sorted: by value if all are numbers,
 * and otherwise by bytes. With one, the rows come in that schema's features and classes, and labels
 * that it lacks follow as further classes, which pla_evaluate counts as errors.
 *
 * A file with no rows is an error. One class is not: pla_train refuses that. A .npy or IDX file may
 * be mapped, and must then stay unchanged until the dataset is released. */
PLA_API pla_status pla_dataset_read(const char *path, const pla_read_options *options,
                                    const pla_schema *schema, pla_dataset **dataset,
                                    pla_error *error);

/* Reads rows on which to train `*model` further; `schema` is that model's. A label that the model
 * lacks is an error. If a LIBSVM file has further features, `*model` is released and replaced by
 * one that gives them weight 0. Save the result of training with the dataset's schema. */
PLA_API pla_status pla_dataset_read_more(const char *path, const pla_read_options *options,
                                         const pla_schema *schema, pla_model **model,
                                         pla_dataset **dataset, pla_error *error);

/* Releases a dataset, with its rows and its schema. NULL is allowed. */
PLA_API void pla_dataset_free(pla_dataset *dataset);

/* These cannot fail, and what they return belongs to the dataset. */
PLA_API const pla_data *pla_dataset_data(const pla_dataset *dataset);
PLA_API const pla_schema *pla_dataset_schema(const pla_dataset *dataset);

/* How many rows were left out, and how many cells filled, because of missing values. */
PLA_API size_t pla_dataset_dropped(const pla_dataset *dataset);
PLA_API size_t pla_dataset_filled(const pla_dataset *dataset);

/* Where row `row`, counted from 0, starts in the file: its line, or in a binary file its row,
 * counted from 1. */
PLA_API size_t pla_dataset_line(const pla_dataset *dataset, size_t row);

/* Streams ------------------------------------------------------------------------------------ */

/* Reads rows to predict, a batch at a time. One thread may use a reader at a time. */
typedef struct pla_reader pla_reader;

/* Every input row appears in a batch, so that predictions stay lined up with the file. The arrays
 * belong to the reader, and are valid until its next call. */
typedef struct pla_batch {
    pla_matrix x;        /* no rows at the end of the file */
    const bool *dropped; /* per row: it had a missing value, is all zeros, and has no prediction */
    const size_t *lines; /* per row: as pla_dataset_line */
    size_t filled;       /* cells of this batch that were filled with a mean */
} pla_batch;

/* Opens a file whose rows are to come in the features of `schema`. It need not have labels, and any
 * that it has are passed over. `schema` and the options' strings must outlive the reader. */
PLA_API pla_status pla_reader_open(const char *path, const pla_read_options *options,
                                   const pla_schema *schema, pla_reader **reader, pla_error *error);

/* Reads the next batch. After a failure the reader can only be closed. */
PLA_API pla_status pla_reader_next(pla_reader *reader, pla_batch *batch, pla_error *error);

/* Releases a reader. NULL is allowed. */
PLA_API void pla_reader_close(pla_reader *reader);

/* Model files -------------------------------------------------------------------------------- */

/* Saves a model as JSON. On failure, any earlier file at `path` is left whole. `schema` names the
 * model's classes in order; if it is NULL, they are named by the model's labels. */
PLA_API pla_status pla_model_save(const char *path, const pla_model *model,
                                  const pla_schema *schema, pla_error *error);

/* Loads a model. If `schema` is not NULL it receives the model's schema, which the caller releases,
 * and the model's labels are class indexes. If it is NULL, the labels are the class names if those
 * are ascending integers, and otherwise class indexes. */
PLA_API pla_status pla_model_load(const char *path, pla_model **model, pla_schema **schema,
                                  pla_error *error);

#ifdef __cplusplus
}
#endif

#endif

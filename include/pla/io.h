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

/* Releases a schema that came from loading a model. NULL is allowed. */
PLA_API void pla_schema_free(pla_schema *schema);

/* These cannot fail. Names are UTF-8, may hold control characters, and belong to the schema. */
PLA_API size_t pla_schema_classes(const pla_schema *schema);
PLA_API size_t pla_schema_features(const pla_schema *schema);

/* Class `index` as first spelled in the data, or NULL past the last. */
PLA_API const char *pla_schema_class_name(const pla_schema *schema, size_t index);

/* The name of feature `index`, or NULL if it has none. A category's are such as "sex=f". */
PLA_API const char *pla_schema_feature_name(const pla_schema *schema, size_t index);

/* The number by which the file knows feature `index`: its column, from 1, or its LIBSVM index. */
PLA_API size_t pla_schema_feature_number(const pla_schema *schema, size_t index);

/* What a column of the training file is. Those after PLA_COLUMN_LABEL are left out, and later
 * releases may add to them. A model file does not keep the reason, and gives PLA_COLUMN_IGNORED. */
typedef enum pla_column_role {
    PLA_COLUMN_NUMBER,   /* one feature */
    PLA_COLUMN_CATEGORY, /* one feature for each value */
    PLA_COLUMN_LABEL,
    PLA_COLUMN_IGNORED,   /* by an option */
    PLA_COLUMN_ROW_NAMES, /* the first, with no name above it */
    PLA_COLUMN_EMPTY,
    PLA_COLUMN_COUNTER,   /* it numbers the rows */
    PLA_COLUMN_IDENTIFIER /* its values hardly repeat */
} pla_column_role;

/* The number of columns in the training file; 0 for LIBSVM, or if it is not known. */
PLA_API size_t pla_schema_columns(const pla_schema *schema);

/* These take a column's number, from 1 to pla_schema_columns. The name is NULL if there is none. */
PLA_API pla_column_role pla_schema_column_role(const pla_schema *schema, size_t number);
PLA_API const char *pla_schema_column_name(const pla_schema *schema, size_t number);

/* Reading options ---------------------------------------------------------------------------- */

typedef enum pla_header { PLA_HEADER_AUTO, PLA_HEADER_YES, PLA_HEADER_NO } pla_header;

typedef enum pla_missing {
    PLA_MISSING_AUTO,  /* as when the schema was made; without one, an error among numbers */
    PLA_MISSING_ERROR, /* a missing value is an error */
    PLA_MISSING_DROP,  /* leave the row out */
    PLA_MISSING_MEAN   /* use the column's mean in the training file */
} pla_missing;

typedef enum pla_index_base {
    PLA_INDEX_BASE_AUTO,
    PLA_INDEX_BASE_0,
    PLA_INDEX_BASE_1
} pla_index_base;

typedef enum pla_decimal { PLA_DECIMAL_AUTO, PLA_DECIMAL_POINT, PLA_DECIMAL_COMMA } pla_decimal;

/* Where a dataset keeps its rows. Unless that is memory, they come only from pla_dataset_next, the
 * memory does not grow with them, and the schema and the options' strings that were given must
 * outlive the dataset. */
typedef enum pla_storage {
    PLA_STORAGE_MEMORY,
    PLA_STORAGE_SPOOL, /* in a file in $TMPDIR, which has no name and so is never left behind */
    /* As that, for rows that are wanted in one pass only. Rows to evaluate are then mostly read as
     * they are asked for, so their errors, counts and further classes are known only at the end. */
    PLA_STORAGE_ONCE
} pla_storage;

/* Start from PLA_READ_OPTIONS_INIT. Wherever options are taken, NULL means these defaults. A list
 * of columns has names, numbers from 1 and ranges such as 3-7, separated by commas. */
typedef struct pla_read_options {
    size_t size;       /* sizeof(pla_read_options), so that the struct can grow */
    const char *label; /* one column; by default one named label, class or target, or the last */
    const char *labels_file; /* a file with one label per row, in place of a label column */
    const char *ignore;      /* a list of columns to leave out */
    const char *encoding;    /* of text, as iconv names it; default UTF-8 */
    pla_header header;
    pla_missing missing;
    char delimiter; /* 0 tells it from the content; ' ' means runs of spaces and tabs */

    /* A struct whose size ends before these gets their defaults. */
    const char *numeric;       /* a list of columns that are numbers, whatever they look like */
    const char *categorical;   /* likewise, of columns to give one feature for each value */
    pla_index_base index_base; /* of a LIBSVM file */
    pla_decimal decimal;       /* the decimal mark; the other one then separates thousands */
    unsigned threads; /* the most that parse a dataset's text; 0 and 1 both mean the caller's */
    pla_storage storage;
} pla_read_options;

#define PLA_READ_OPTIONS_INIT                                                                      \
    {                                                                                              \
        sizeof(pla_read_options), NULL, NULL, NULL, NULL, PLA_HEADER_AUTO, PLA_MISSING_AUTO, 0,    \
            NULL, NULL, PLA_INDEX_BASE_AUTO, PLA_DECIMAL_AUTO, 1, PLA_STORAGE_MEMORY               \
    }

/* Fills in the defaults, for callers without the macro. `size` is sizeof(pla_read_options) as the
 * caller knows it. */
PLA_API void pla_read_options_init(pla_read_options *options, size_t size);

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

/* Reads `count` files as one table, in order. Each has its own header, delimiter and compression,
 * but their columns must agree. It is as pla_dataset_read if `model` is NULL, and otherwise as
 * pla_dataset_read_more. */
PLA_API pla_status pla_dataset_read_files(const char *const *paths, size_t count,
                                          const pla_read_options *options, const pla_schema *schema,
                                          pla_model **model, pla_dataset **dataset,
                                          pla_error *error);

/* Gives the next batch of rows, which lasts until the next call. One with no rows ends a pass, and
 * the call after that starts another, as pla_stream asks. Rows in memory are one batch. After a
 * failure the dataset can only be released. */
PLA_API pla_status pla_dataset_next(pla_dataset *dataset, pla_data *batch, pla_error *error);

/* Releases a dataset, with its rows and its schema. NULL is allowed. */
PLA_API void pla_dataset_free(pla_dataset *dataset);

/* These cannot fail, and what they return belongs to the dataset. */
PLA_API const pla_data *pla_dataset_data(const pla_dataset *dataset);
PLA_API const pla_schema *pla_dataset_schema(const pla_dataset *dataset);

/* How many rows a pass has. */
PLA_API size_t pla_dataset_rows(const pla_dataset *dataset);

/* How many rows were left out, and how many cells filled, because of missing values. */
PLA_API size_t pla_dataset_dropped(const pla_dataset *dataset);
PLA_API size_t pla_dataset_filled(const pla_dataset *dataset);

/* Where those cells are among the values, for pla_split; or NULL if the means are not this file's.
 */
PLA_API const size_t *pla_dataset_filled_places(const pla_dataset *dataset);

/* How many cells held a value that the schema's category lacks, and so set none of its features. */
PLA_API size_t pla_dataset_unseen(const pla_dataset *dataset);

/* If a table's label column has only one class, the number of a column that is likelier to hold the
 * labels. Otherwise, or if there is none, 0. */
PLA_API size_t pla_dataset_likelier_label(const pla_dataset *dataset);

/* Where row `row`, counted from 0, starts in its file: its line, or in a binary file its row,
 * counted from 1. Only for rows in memory. */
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

/* As pla_dataset_unseen, over all the batches so far. */
PLA_API size_t pla_reader_unseen(const pla_reader *reader);

/* Releases a reader. NULL is allowed. */
PLA_API void pla_reader_close(pla_reader *reader);

/* Model files -------------------------------------------------------------------------------- */

/* Saves a model as JSON, gzipped if `path` ends in ".gz". On failure, any earlier file at `path` is
 * left whole, unless it could only be overwritten in place. `schema` names the model's classes in
 * order; if it is NULL, they are named by the model's labels. */
PLA_API pla_status pla_model_save(const char *path, const pla_model *model,
                                  const pla_schema *schema, pla_error *error);

/* Loads a model. If `schema` is not NULL it receives the model's schema, which the caller releases,
 * and the model's labels are class indexes. If it is NULL, the labels are the class names if those
 * are ascending integers, and otherwise class indexes. */
PLA_API pla_status pla_model_load(const char *path, pla_model **model, pla_schema **schema,
                                  pla_error *error);

/* As pla_model_save, into memory. `*text` ends with a NUL, which `*length` does not count; `length`
 * may be NULL. The caller releases the text with pla_model_text_free, which allows NULL. */
PLA_API pla_status pla_model_save_text(const pla_model *model, const pla_schema *schema,
                                       char **text, size_t *length, pla_error *error);
PLA_API void pla_model_text_free(char *text);

/* As pla_model_load, from the `length` bytes of a model file. They need not end with a NUL. */
PLA_API pla_status pla_model_load_text(const char *text, size_t length, pla_model **model,
                                       pla_schema **schema, pla_error *error);

#ifdef __cplusplus
}
#endif

#endif

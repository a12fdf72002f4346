#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* Wider is valid, but only slows the search. */
enum { WIDEST = 4096 };

void require(bool fact)
{
    if (!fact)
        abort();
}

/* The path of an unnamed scratch file that holds `prefix` and then `bytes`. */
static const char *scratch_file(const char *prefix, size_t prefix_size, const uint8_t *bytes,
                                size_t size)
{
    static FILE *file;
    static char path[32];
    if (!file)
        file = tmpfile();
    require(file != NULL);
    int descriptor = fileno(file);
    require(pwrite(descriptor, prefix, prefix_size, 0) == (ssize_t)prefix_size &&
            pwrite(descriptor, bytes, size, (off_t)prefix_size) == (ssize_t)size &&
            ftruncate(descriptor, (off_t)(prefix_size + size)) == 0);
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    return path;
}

void exercise_model(const pla_model *model, const pla_schema *schema)
{
    char *text = NULL;
    size_t length = 0;
    pla_model *copy = NULL;
    size_t count = pla_model_features(model) * pla_model_classifiers(model);
    require(pla_model_save_text(model, schema, &text, &length, NULL) == PLA_OK);
    require(pla_model_load_text(text, length, &copy, NULL, NULL) == PLA_OK);
    require(pla_model_features(copy) == pla_model_features(model));
    for (size_t j = 0; j < count; j++)
        require(pla_model_weights(copy)[j] == pla_model_weights(model)[j]);
    for (size_t j = 0; schema && j < pla_model_features(model) && j < WIDEST; j++) {
        size_t number = pla_schema_feature_number(schema, j);
        bool encoded = pla_schema_column_role(schema, number) == PLA_COLUMN_CATEGORY;
        require(!encoded || pla_schema_feature_name(schema, j));
        require(pla_schema_column_role(schema, number) < PLA_COLUMN_LABEL);
    }
    pla_model_free(copy);
    pla_model_text_free(text);
}

static void stream(const char *path, const pla_read_options *options, const pla_schema *schema,
                   const pla_model *model)
{
    static int32_t labels[1 << 16];
    pla_reader *reader = NULL;
    pla_batch batch;
    if (pla_reader_open(path, options, schema, &reader, NULL) != PLA_OK)
        return;
    while (pla_reader_next(reader, &batch, NULL) == PLA_OK && batch.x.rows)
        require(pla_predict(model, &batch.x, 1, labels, NULL) == PLA_OK);
    pla_reader_close(reader);
}

/* Evaluation checks that every value is finite and every column in range. */
static void check_rows(const pla_model *model, const pla_dataset *dataset)
{
    size_t errors = 0;
    require(pla_evaluate(model, pla_dataset_data(dataset), 1, &errors, NULL, NULL, NULL) == PLA_OK);
}

/* `own` is NULL, or the dataset that gave the schema. */
static void read_against(const char *path, const pla_read_options *options,
                         const pla_schema *schema, const pla_dataset *own)
{
    pla_model *model = NULL;
    pla_dataset *again = NULL;
    if (pla_schema_features(schema) > WIDEST ||
        pla_model_create(pla_schema_features(schema), pla_schema_classes(schema), NULL, NULL, NULL,
                         &model, NULL) != PLA_OK)
        return;
    exercise_model(model, schema);
    if (own)
        check_rows(model, own);
    stream(path, options, schema, model);
    if (pla_dataset_read(path, options, schema, &again, NULL) == PLA_OK)
        check_rows(model, again);
    pla_dataset_free(again);
    /* A wider LIBSVM file would make a model too large to try quickly. */
    if (pla_schema_columns(schema) &&
        pla_dataset_read_more(path, options, schema, &model, &again, NULL) == PLA_OK) {
        check_rows(model, again);
        pla_dataset_free(again);
    }
    pla_model_free(model);
}

void exercise_readers(const char *prefix, size_t prefix_size, const uint8_t *bytes, size_t size)
{
    /* Each file is also read against the last one that loaded. */
    static pla_dataset *previous;
    if (size < 2)
        return;
    const char *path = scratch_file(prefix, prefix_size, bytes, size - 2);
    uint8_t choice = bytes[size - 1];
    pla_read_options options = PLA_READ_OPTIONS_INIT;
    options.missing = (pla_missing)(choice & 3);
    options.header = (pla_header)((choice >> 2 & 3) % 3);
    options.label = choice & 16 ? "1" : NULL;
    options.ignore = choice & 32 ? "2" : NULL;
    options.labels_file = (choice & 80) == 64 ? path : NULL;
    options.encoding = choice >= 240 ? "UTF-16LE" : NULL;
    static const char *const lists[] = {NULL, "1", "2-3", "2-"};
    choice = bytes[size - 2];
    options.numeric = lists[choice & 3];
    options.categorical = lists[choice >> 2 & 3];
    options.index_base = (pla_index_base)((choice >> 4 & 3) % 3);
    options.decimal = (pla_decimal)((choice >> 6) % 3);
    pla_dataset *dataset = NULL;
    if (previous)
        read_against(path, &options, pla_dataset_schema(previous), NULL);
    if (pla_dataset_read(path, &options, NULL, &dataset, NULL) != PLA_OK)
        return;
    read_against(path, &options, pla_dataset_schema(dataset), dataset);
    pla_dataset_free(previous);
    previous = dataset;
}

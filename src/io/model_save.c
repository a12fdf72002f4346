/* Writing a model as JSON. Numbers are streamed, so that a wide model needs no second copy. */
#include "io/labels.h"
#include "io/output.h"

#include "core/base/error.h"
#include "core/base/float_mode.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>

/* Narrower vectors are always written in full, which is easier to read. */
enum { LEAST_SPARSE = 1024 };

/* The means, or else a classifier's weights. */
typedef struct vector {
    const double *values;
    size_t count;
    const pla_model *model;
    size_t classifier;
} vector;

/* The first value from j on that is not +0. A model must come back bit for bit, so -0 is kept. */
static size_t next_stored(const vector *v, size_t j)
{
    if (v->model)
        return pla_model_next_weight(v->model, v->classifier, j);
    while (j < v->count && v->values[j] == 0 && !signbit(v->values[j]))
        j++;
    return j;
}

static void write_number(FILE *file, double value, bool first)
{
    char text[2 + PLA_DOUBLE_TEXT] = ", ";
    size_t length = 2 + pla_format_double(value, text + 2);
    size_t skip = first ? 2 : 0;
    (void)fwrite(text + skip, 1, length - skip, file);
    /* Many readers would take -0 for the integer 0. */
    if (value == 0 && signbit(value))
        (void)fputs(".0", file);
}

static void write_array(FILE *file, const double *values, size_t count)
{
    (void)fputc('[', file);
    for (size_t j = 0; j < count; j++)
        write_number(file, values[j], j == 0);
    (void)fputc(']', file);
}

static void write_vector(FILE *file, vector v)
{
    size_t stored = 0;
    for (size_t j = 0; stored <= v.count / 4 && (j = next_stored(&v, j)) < v.count; j++)
        stored++;
    if (v.count < LEAST_SPARSE || stored > v.count / 4) {
        write_array(file, v.values, v.count);
        return;
    }
    for (int pass = 0; pass < 2; pass++) {
        (void)fputs(pass ? "], \"values\": [" : "{\"indices\": [", file);
        for (size_t j = 0, written = 0; written < stored; j++) {
            j = next_stored(&v, j);
            write_number(file, pass ? v.values[j] : (double)j, written++ == 0);
        }
    }
    (void)fputs("]}", file);
}

/* Fails if memory is short. A failed write is left for the commit to find. */
static bool write_names(FILE *file, const char *before, const names *list, const char *after)
{
    (void)fprintf(file, "%s[", before);
    for (size_t i = 0; i < list->count; i++) {
        json_t *name = json_string(names_at(list, i).start);
        (void)fputs(i ? ", " : "", file);
        bool written = name && (json_dumpf(name, file, JSON_ENCODE_ANY) == 0 || ferror(file));
        json_decref(name);
        if (!written)
            return false;
    }
    (void)fprintf(file, "]%s", after);
    return true;
}

static bool write_categories(FILE *file, const pla_schema *schema)
{
    const category *categories = schema->categories.data;
    size_t count = schema_categories(schema);
    for (size_t k = 0; k < count; k++) {
        (void)fprintf(file, "%s\n    {\"column\": %zu, ", k ? "," : "  \"categories\": [",
                      categories[k].column + 1);
        if (!write_names(file, "\"values\": ", &categories[k].values.words,
                         k + 1 < count ? "}" : "}\n  ],\n"))
            return false;
    }
    return true;
}

static bool write_columns(FILE *file, const pla_schema *schema)
{
    const skipped_column *skipped = schema->skipped.data;
    (void)fprintf(file, "  \"columns\": %zu,\n", schema->columns);
    if (schema->label != NO_COLUMN)
        (void)fprintf(file, "  \"label_column\": %zu,\n", schema->label + 1);
    (void)fputs("  \"ignored_columns\": [", file);
    for (size_t i = 0, written = 0; i < schema_skipped(schema); i++)
        if (skipped[i].column != schema->label)
            write_number(file, (double)(skipped[i].column + 1), written++ == 0);
    (void)fputs("],\n", file);
    if (schema->headerless)
        (void)fputs("  \"header\": false,\n", file);
    if (schema->tentative)
        (void)fputs("  \"names_from_comment\": true,\n", file);
    return (!schema->names.count ||
            write_names(file, "  \"column_names\": ", &schema->names, ",\n")) &&
           write_categories(file, schema);
}

static bool write_schema(FILE *file, const pla_schema *schema)
{
    if (!write_names(file, "  \"classes\": ", &schema->classes, ",\n") ||
        (schema->columns && !write_columns(file, schema)))
        return false;
    if (schema->libsvm)
        (void)fprintf(file, "  \"index_base\": %zu,\n", schema->base);
    if (schema->mark == ',')
        (void)fputs("  \"decimal_comma\": true,\n", file);
    if (schema->missing != PLA_MISSING_ERROR)
        (void)fprintf(file, "  \"missing\": \"%s\",\n",
                      schema->missing == PLA_MISSING_DROP ? "drop" : "mean");
    if (schema->means) {
        (void)fputs("  \"means\": ", file);
        write_vector(file, (vector){schema->means, .count = schema->features});
        (void)fputs(",\n", file);
    }
    return true;
}

static void write_labels(FILE *file, const pla_model *model)
{
    (void)fputs("  \"classes\": [", file);
    for (size_t k = 0; k < pla_model_classes(model); k++)
        (void)fprintf(file, "%s\"%" PRId32 "\"", k ? ", " : "", pla_model_labels(model)[k]);
    (void)fputs("],\n", file);
}

/* The oldest version that holds the model, so that the most releases can open it. */
static int version_for(const pla_schema *schema)
{
    return schema && (schema_categories(schema) || pla_labels_tie(&schema->classes, schema->mark))
               ? 2
               : 1;
}

IN_DEFAULT_MODE bool write_model(FILE *file, const pla_model *model, const pla_schema *schema)
{
    size_t features = pla_model_features(model);
    (void)fprintf(file,
                  "{\n  \"format\": \"pla-model\",\n  \"version\": %d,\n  \"features\": %zu,\n",
                  version_for(schema), features);
    if (!schema)
        write_labels(file, model);
    else if (!write_schema(file, schema))
        return false;
    (void)fputs("  \"bias\": ", file);
    write_array(file, pla_model_bias(model), pla_model_classifiers(model));
    (void)fputs(",\n  \"weights\": [", file);
    for (size_t k = 0; k < pla_model_classifiers(model); k++) {
        (void)fputs(k ? ",\n    " : "\n    ", file);
        write_vector(file, (vector){pla_model_weights(model) + k * features, features, model, k});
    }
    (void)fputs("\n  ]\n}\n", file);
    return true;
}

static pla_status check_parts(const pla_model *model, const pla_schema *schema, pla_error *error)
{
    if (schema && (schema->features != pla_model_features(model) ||
                   schema->classes.count != pla_model_classes(model)))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the schema and the model differ in their features or classes");
    return PLA_OK;
}

static bool write_in_default_mode(FILE *file, const pla_model *model, const pla_schema *schema)
{
    float_mode mode = enter_default_mode();
    bool written = write_model(file, model, schema);
    restore_mode(mode);
    return written;
}

pla_status pla_model_save(const char *path, const pla_model *model, const pla_schema *schema,
                          pla_error *error)
{
    if (!path || !model)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the path or the model is NULL");
    TRY(check_parts(model, schema, error));
    pla_output output;
    TRY(pla_output_open(&output, path, error));
    if (write_in_default_mode(output.file, model, schema))
        return pla_output_commit(&output, error);
    pla_output_abandon(&output);
    return out_of_memory(error);
}

pla_status pla_model_save_text(const pla_model *model, const pla_schema *schema, char **text,
                               size_t *length, pla_error *error)
{
    if (!model || !text)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the model or the text pointer is NULL");
    size_t size = 0;
    *text = NULL;
    TRY(check_parts(model, schema, error));
    FILE *file = open_memstream(text, &size);
    if (!file)
        return out_of_memory(error);
    bool written = write_in_default_mode(file, model, schema) && !ferror(file);
    if (fclose(file) != 0 || !written || !*text) {
        free(*text);
        *text = NULL;
        return out_of_memory(error);
    }
    if (length)
        *length = size;
    return PLA_OK;
}

void pla_model_text_free(char *text)
{
    free(text);
}

/* Reading a model file, and checking every part of it. */
#include "io/document.h"
#include "io/labels.h"
#include "io/rows.h"

#include "core/base/float_mode.h"

#include <math.h>

typedef struct loader {
    source source;
    document document;
    pla_schema *schema;
    rows weights; /* a copy, unless the document has them in one piece */
    int32_t *labels;
} loader;

static const json_t *field(const loader *l, const char *key)
{
    return json_object_get(l->document.root, key);
}

static pla_status invalid(const loader *l, const char *key, const char *rule)
{
    return REFUSE(&l->source, 0, "not a valid model: \"%s\" must %s", key, rule);
}

static bool is_whole_within(double value, size_t least, size_t most)
{
    return value >= (double)least && value <= (double)most && value == floor(value);
}

/* Leaves `count` alone if the key is absent. */
static pla_status read_count(const loader *l, const char *key, size_t least, size_t most,
                             size_t *count)
{
    const json_t *value = field(l, key);
    if (!value)
        return PLA_OK;
    double number = json_number_value(value);
    if (!json_is_number(value) || !is_whole_within(number, least, most))
        return REFUSE_AS(
            number > PLA_MAX_FEATURES ? PLA_ERROR_LIMIT : PLA_ERROR_DATA, &l->source, 0,
            "not a valid model: \"%s\" must be a whole number from %zu to the limit of %zu", key,
            least, most);
    *count = (size_t)number;
    return PLA_OK;
}

static pla_status read_names(const loader *l, const json_t *object, const char *key, names *list)
{
    const json_t *array = json_object_get(object, key);
    if (!json_is_array(array))
        return invalid(l, key, "be an array of strings");
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *name = json_string_value(json_array_get(array, i));
        if (!name)
            return invalid(l, key, "be an array of strings");
        if (!pla_names_add(list, span_of(name)))
            return source_out_of_memory(&l->source);
    }
    return PLA_OK;
}

static pla_status check_format(const loader *l)
{
    const char *format = json_string_value(field(l, "format"));
    if (!format || strcmp(format, "pla-model") != 0)
        return REFUSE(&l->source, 0, "not a model: it lacks \"format\": \"pla-model\"");
    double version = json_number_value(field(l, "version"));
    if (version > 2)
        return REFUSE(&l->source, 0,
                      "the model's version is newer than 2, the last that this release reads");
    return version == 1 || version == 2 ? PLA_OK : invalid(l, "version", "be 1 or 2");
}

static pla_status read_classes(loader *l)
{
    const names *classes = &l->schema->classes;
    TRY(read_names(l, l->document.root, "classes", &l->schema->classes));
    if (classes->count < 2 || classes->count > PLA_MAX_CLASSES)
        return invalid(l, "classes", "list from 2 to 65536 classes");
    l->labels = calloc(classes->count, sizeof *l->labels);
    names distinct = {0};
    bool done =
        l->labels && pla_labels_to_classes(classes, l->schema->mark, NULL, l->labels, &distinct);
    size_t count = distinct.count;
    pla_names_free(&distinct);
    if (!done)
        return source_out_of_memory(&l->source);
    return count == classes->count ? PLA_OK : invalid(l, "classes", "all differ");
}

/* The class names as labels, or NULL unless they are ascending integers. */
static const int32_t *integer_labels(const loader *l)
{
    for (size_t k = 0; k < l->schema->classes.count; k++) {
        double value = pla_labels_value(names_at(&l->schema->classes, k), l->schema->mark);
        if (!is_whole_within(value - INT32_MIN, 0, UINT32_MAX) || value != floor(value) ||
            (k > 0 && value <= l->labels[k - 1]))
            return NULL;
        l->labels[k] = (int32_t)value;
    }
    return l->labels;
}

static numbers member(const loader *l, const json_t *vector, const char *key)
{
    return pla_document_numbers(&l->document, json_object_get(vector, key));
}

/* Without "features", the width is what the weights show. */
static pla_status read_width(const loader *l, const json_t *weights)
{
    double width = 0;
    for (size_t k = 0; k < json_array_size(weights); k++) {
        const json_t *vector = json_array_get(weights, k);
        numbers indices = member(l, vector, "indices");
        width = fmax(width, (double)pla_document_numbers(&l->document, vector).count);
        for (size_t i = 0; i < indices.count; i++)
            width = fmax(width, indices.values[i] + 1);
    }
    if (width > PLA_MAX_FEATURES)
        return REFUSE_AS(PLA_ERROR_LIMIT, &l->source, 0,
                         "the weights go past the limit of %zu features", PLA_MAX_FEATURES);
    l->schema->features = (size_t)width;
    TRY(read_count(l, "features", 1, PLA_MAX_FEATURES, &l->schema->features));
    return l->schema->features ? PLA_OK : invalid(l, "weights", "hold arrays of numbers");
}

typedef struct entries {
    size_t count;
    const double *values;
    const double *indices; /* NULL if there is a value for every feature */
} entries;

static size_t feature_of(entries v, size_t i)
{
    return v.indices ? (size_t)v.indices[i] : i;
}

static pla_status read_vector(const loader *l, const char *key, const json_t *vector,
                              entries *found)
{
    size_t features = l->schema->features;
    if (!json_is_object(vector)) {
        numbers dense = pla_document_numbers(&l->document, vector);
        *found = (entries){dense.count, dense.values, NULL};
        if (!dense.values || dense.count != features)
            return invalid(l, key, "have one number for each feature");
        return PLA_OK;
    }
    numbers indices = member(l, vector, "indices");
    numbers stored = member(l, vector, "values");
    *found = (entries){stored.count, stored.values, indices.values};
    if (!indices.values || !stored.values || indices.count != stored.count)
        return invalid(l, key, "have as many values as indices");
    for (size_t i = 0; i < indices.count; i++)
        if (!is_whole_within(indices.values[i], i ? (size_t)indices.values[i - 1] + 1 : 0,
                             features - 1))
            return invalid(l, key, "have ascending indices, from 0 and below the feature count");
    return PLA_OK;
}

static pla_status copy_weights(loader *l, const json_t *vectors)
{
    rows *copy = &l->weights;
    bool done = pla_rows_start(copy, l->schema->features, true);
    for (; done && copy->count < json_array_size(vectors); copy->count++) {
        entries v;
        TRY(read_vector(l, "weights", json_array_get(vectors, copy->count), &v));
        for (size_t i = 0; done && i < v.count; i++)
            done = rows_add_entry(copy, feature_of(v, i), v.values[i]);
        done = done && pla_rows_end_sparse(copy);
    }
    return done ? PLA_OK : source_out_of_memory(&l->source);
}

static pla_status read_weights(loader *l, const json_t *vectors, pla_matrix *weights)
{
    *weights =
        (pla_matrix){PLA_F64, .rows = json_array_size(vectors), .features = l->schema->features};
    for (size_t k = weights->rows; k-- > 0;) {
        entries v;
        TRY(read_vector(l, "weights", json_array_get(vectors, k), &v));
        weights->values = v.values;
        if (v.indices) {
            TRY(copy_weights(l, vectors));
            *weights = pla_rows_view(&l->weights);
            break;
        }
    }
    return PLA_OK;
}

static int compare_columns(const void *left, const void *right)
{
    size_t a = ((const skipped_column *)left)->column;
    size_t b = ((const skipped_column *)right)->column;
    return (a > b) - (a < b);
}

static pla_status read_skipped(const loader *l)
{
    pla_schema *schema = l->schema;
    numbers ignored = pla_document_numbers(&l->document, field(l, "ignored_columns"));
    size_t count = ignored.count + (schema->label != NO_COLUMN);
    skipped_column *skipped = buffer_extend(&schema->skipped, count * sizeof *skipped);
    if (!skipped)
        return source_out_of_memory(&l->source);
    for (size_t i = 0; i < count; i++) {
        if (i < ignored.count && !is_whole_within(ignored.values[i], 1, schema->columns))
            return invalid(l, "ignored_columns", "hold column numbers");
        skipped[i] = i < ignored.count
                         ? (skipped_column){(size_t)ignored.values[i] - 1, PLA_COLUMN_IGNORED}
                         : (skipped_column){schema->label, PLA_COLUMN_LABEL};
    }
    qsort(skipped, count, sizeof *skipped, compare_columns);
    for (size_t i = 1; i < count; i++)
        if (skipped[i].column == skipped[i - 1].column)
            return invalid(l, "ignored_columns", "differ from each other and from the label");
    return PLA_OK;
}

/* `*least` is the lowest number that the category's column may have, and then the next one's. */
static pla_status read_category(const loader *l, const json_t *entry, size_t *least, names *values)
{
    pla_schema *schema = l->schema;
    double number = json_number_value(json_object_get(entry, "column"));
    if (!is_whole_within(number, *least, schema->columns) ||
        pla_schema_column_role(schema, (size_t)number) != PLA_COLUMN_NUMBER)
        return invalid(l, "categories", "have ascending columns that are not left out");
    *least = (size_t)number + 1;
    TRY(read_names(l, entry, "values", values));
    if (!pla_schema_add_category(schema, (size_t)number - 1, values))
        return source_out_of_memory(&l->source);
    const category *added =
        (const category *)schema->categories.data + schema_categories(schema) - 1;
    if (!values->count || added->values.words.count != values->count)
        return invalid(l, "values", "list at least one, and all differ");
    return PLA_OK;
}

static pla_status read_categories(const loader *l)
{
    /* In version 1 the key is unknown, and so may hold anything. */
    const json_t *list = json_number_value(field(l, "version")) > 1 ? field(l, "categories") : NULL;
    size_t features = schema_inputs(l->schema);
    if (list && !json_is_array(list))
        return invalid(l, "categories", "be an array");
    for (size_t k = 0, least = 1; k < json_array_size(list); k++) {
        names values = {0};
        pla_status status = read_category(l, json_array_get(list, k), &least, &values);
        features += values.count - 1;
        pla_names_free(&values);
        TRY(status);
    }
    if (features != l->schema->features)
        return invalid(l, "columns", "count the features, the label and the ignored columns");
    return PLA_OK;
}

static pla_status read_layout(const loader *l)
{
    pla_schema *schema = l->schema;
    size_t label = 0;
    TRY(read_count(l, "index_base", 0, 1, &schema->base));
    TRY(read_count(l, "columns", 1, PLA_MAX_LINE, &schema->columns));
    TRY(read_count(l, "label_column", 1, schema->columns, &label));
    schema->libsvm = field(l, "index_base") != NULL;
    schema->label = label ? label - 1 : NO_COLUMN;
    schema->headerless = json_is_false(field(l, "header"));
    schema->tentative = json_is_true(field(l, "names_from_comment"));
    if (schema->libsvm && schema->columns)
        return invalid(l, "index_base", "not be given with \"columns\"");
    if (field(l, "column_names"))
        TRY(read_names(l, l->document.root, "column_names", &schema->names));
    if (schema->names.count && schema->names.count != schema->columns)
        return invalid(l, "column_names", "name every column");
    if (schema->columns)
        TRY(read_skipped(l));
    return read_categories(l);
}

static pla_status read_missing(const loader *l)
{
    pla_schema *schema = l->schema;
    const char *policy = json_string_value(field(l, "missing"));
    if (policy && strcmp(policy, "drop") == 0)
        schema->missing = PLA_MISSING_DROP;
    else if (policy && strcmp(policy, "mean") == 0)
        schema->missing = PLA_MISSING_MEAN;
    else if (field(l, "missing"))
        return invalid(l, "missing", "be \"drop\" or \"mean\"");
    if (!field(l, "means"))
        return PLA_OK;
    entries means;
    TRY(read_vector(l, "means", field(l, "means"), &means));
    schema->means = calloc(schema->features, sizeof *schema->means);
    if (!schema->means)
        return source_out_of_memory(&l->source);
    for (size_t i = 0; i < means.count; i++)
        schema->means[feature_of(means, i)] = means.values[i];
    return PLA_OK;
}

IN_DEFAULT_MODE pla_status load(loader *l, bool indexed, pla_model **model, pla_error *error)
{
    TRY(pla_document_read(&l->document, &l->source));
    TRY(check_format(l));
    l->schema = pla_schema_create();
    if (!l->schema)
        return source_out_of_memory(&l->source);
    l->schema->mark = json_is_true(field(l, "decimal_comma")) ? ',' : '.';
    TRY(read_classes(l));
    size_t classes = l->schema->classes.count;
    size_t classifiers = classes == 2 ? 1 : classes;
    const json_t *vectors = field(l, "weights");
    numbers bias = pla_document_numbers(&l->document, field(l, "bias"));
    if (json_array_size(vectors) != classifiers || json_is_number(json_array_get(vectors, 0)))
        return invalid(l, "weights", "hold one array for two classes, and else one for each");
    if (bias.count != classifiers)
        return invalid(l, "bias", "hold one number for each array of weights");
    pla_matrix weights;
    TRY(read_width(l, vectors));
    TRY(read_layout(l));
    TRY(read_missing(l));
    TRY(read_weights(l, vectors, &weights));
    return pla_model_from_matrix(&weights, classes, indexed ? NULL : integer_labels(l), bias.values,
                                 model, error);
}

/* Releases the loader, whose source opened with `status`. */
static pla_status finish(loader *l, pla_status status, pla_model **model, pla_schema **schema,
                         pla_error *error)
{
    *model = NULL;
    float_mode mode = enter_default_mode();
    if (status == PLA_OK)
        status = load(l, schema != NULL, model, error);
    restore_mode(mode);
    if (schema)
        *schema = status == PLA_OK ? l->schema : NULL;
    if (!schema || status != PLA_OK)
        pla_schema_free(l->schema);
    pla_source_close(&l->source);
    pla_document_free(&l->document);
    pla_rows_free(&l->weights);
    free(l->labels);
    return status;
}

pla_status pla_model_load(const char *path, pla_model **model, pla_schema **schema,
                          pla_error *error)
{
    if (!path || !model)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the path or the model pointer is NULL");
    loader l = {0};
    return finish(&l, pla_source_open(&l.source, path, error), model, schema, error);
}

pla_status pla_model_load_text(const char *text, size_t length, pla_model **model,
                               pla_schema **schema, pla_error *error)
{
    if (!text || !model)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the text or the model pointer is NULL");
    loader l = {0};
    return finish(&l, pla_source_open_memory(&l.source, (span){text, length}, error), model, schema,
                  error);
}

/* Reading a whole file of labelled rows. */
#include "io/input.h"
#include "io/suspect.h"

#include "core/float_mode.h"

#include <math.h>

struct pla_dataset {
    rows rows;
    pla_data data;
    pla_schema *schema;
    size_t dropped;
};

/* A header is a word that no other row has. Unless there is a row to spare, it must also be a usual
 * name for labels, or stand above numbers. */
static bool starts_with_name(const input *file, bool spare_row)
{
    const int32_t *labels = file->rows.labels.data;
    const names *words = &file->spellings.words;
    if (file->rows.count < 2 || labels[0] != 0 || pla_number_is_spelled(names_at(words, 0)))
        return false;
    for (size_t i = 1; i < file->rows.count; i++)
        if (labels[i] == 0)
            return false;
    for (size_t k = 1; !spare_row && k < words->count; k++)
        if (!pla_number_is_spelled(names_at(words, k)))
            return names_at(words, 0).length > 1 && pla_labels_are_named(names_at(words, 0));
    return true;
}

static pla_status take_labels(input *in, input *file)
{
    TRY(pla_input_read(file, SIZE_MAX, SIZE_MAX));
    size_t count = file->rows.count;
    bool one_more = count == in->rows.count + 1;
    bool told = one_more && file->source.line && in->options.header == PLA_HEADER_YES;
    bool may_guess = one_more || in->options.header != PLA_HEADER_NO;
    bool header = !file->names.count && (told || (may_guess && starts_with_name(file, one_more)));
    if (count - header != in->rows.count)
        return REFUSE(&file->source, 0, "%zu labels, but %s has %zu rows%s", count - header,
                      in->source.name.text, in->rows.count,
                      one_more && file->source.line ? "; if the first is a header, use --header"
                                                    : "");
    if (!buffer_append(&in->rows.labels, (int32_t *)file->rows.labels.data + header,
                       in->rows.count * sizeof(int32_t)))
        return source_out_of_memory(&in->source);
    in->spellings = file->spellings;
    file->spellings = (dictionary){0};
    return PLA_OK;
}

static pla_status read_labels_file(input *in)
{
    pla_read_options options = PLA_READ_OPTIONS_INIT;
    options.encoding = in->options.encoding;
    options.missing = in->options.missing;
    input file;
    pla_status status =
        pla_input_open(&file, in->options.labels_file, &options, TO_LABEL, NULL, in->source.error);
    if (status == PLA_OK)
        status = take_labels(in, &file);
    pla_input_close(&file);
    return status;
}

static bool describe_columns(const input *in, pla_schema *schema)
{
    schema->columns = in->columns;
    schema->label = in->label;
    schema->tentative = in->tentative;
    schema->headerless = in->options.header == PLA_HEADER_NO;
    schema->libsvm = in->rows.sparse;
    schema->mark = in->notation.mark;
    for (size_t j = 0; j < in->columns; j++)
        if (in->roles[j] < 0 && !buffer_append(&schema->skipped, &j, sizeof j))
            return false;
    return pla_names_copy(&schema->names, &in->names);
}

/* Copies each of `count` vectors into a longer one, `shift` places on. NULL if memory is short. */
static double *widen(const double *vectors, size_t count, size_t from, size_t to, size_t shift)
{
    double *wide = calloc(count * to + 1, sizeof *wide);
    for (size_t k = 0; wide && k < count; k++)
        memcpy(wide + k * to + shift, vectors + k * from, from * sizeof *wide);
    return wide;
}

/* Turns the indexes of a LIBSVM file into features, and widens the schema to hold them all. */
static pla_status settle_indexes(input *in, pla_schema *schema)
{
    rows *r = &in->rows;
    uint32_t *columns = r->columns.data;
    size_t count = r->columns.size / sizeof *columns;
    size_t base = schema->base;
    for (size_t at = 0; at < count && base; at++)
        base = columns[at] != 0;
    for (size_t at = 0; at < count && base; at++)
        columns[at]--;
    size_t shift = in->known ? schema->base - base : 0;
    size_t needed = r->features > base ? r->features - base : 0;
    r->features = needed > schema->features + shift ? needed : schema->features + shift;
    if (r->features == 0)
        return REFUSE(&in->source, 0, "no row has a feature");
    if (r->features > PLA_MAX_FEATURES)
        return REFUSE_AS(PLA_ERROR_LIMIT, &in->source, 0, "%zu features are past the limit of %zu",
                         r->features, PLA_MAX_FEATURES);
    if (schema->columns && r->features > schema->features)
        return REFUSE(&in->source, 0, "%zu features, but the model was trained on a table of %zu",
                      r->features, schema->features);
    if (schema->means) {
        double *means = widen(schema->means, 1, schema->features, r->features, shift);
        if (!means)
            return source_out_of_memory(&in->source);
        free(schema->means);
        schema->means = means;
    }
    schema->base = base;
    return PLA_OK;
}

static pla_status find_means(const input *in, pla_schema *schema)
{
    schema->means = calloc(schema->features + 1, sizeof *schema->means);
    if (!schema->means || !pla_rows_means(&in->rows, schema->means))
        return source_out_of_memory(&in->source);
    for (size_t k = 0; k < schema->features; k++) {
        if (isfinite(schema->means[k]))
            continue;
        size_t column = 0;
        while (column < in->columns && in->roles[column] != (int32_t)k)
            column++;
        return REFUSE(&in->source, 0, "%s has no mean: its values are all missing, or too large",
                      pla_input_column(in, in->rows.sparse ? k + schema->base : column).text);
    }
    return PLA_OK;
}

static pla_status settle_missing(input *in, pla_dataset *dataset)
{
    pla_schema *schema = dataset->schema;
    pla_missing policy = in->options.missing;
    size_t before = in->rows.count;
    if (policy != PLA_MISSING_ERROR && !in->rows.mapping)
        pla_rows_drop(&in->rows, policy == PLA_MISSING_DROP);
    dataset->dropped = before - in->rows.count;
    if (in->rows.count == 0)
        return REFUSE(&in->source, 0, "no rows are left: all %zu have a missing value", before);
    if (in->purpose != TO_EVALUATE)
        schema->missing = policy;
    if (policy == PLA_MISSING_MEAN && !schema->means && in->purpose != TO_EVALUATE)
        TRY(find_means(in, schema));
    pla_rows_fill(&in->rows, schema->means);
    return PLA_OK;
}

static pla_status settle_classes(input *in, pla_schema *schema)
{
    int32_t *labels = in->rows.labels.data;
    if (!pla_labels_to_classes(&in->spellings.words, in->notation.mark, in->known, labels,
                               in->rows.count, &schema->classes))
        return source_out_of_memory(&in->source);
    if (!in->known)
        return pla_suspect_check_classes(in, &schema->classes);
    for (size_t i = 0; in->purpose == TO_TRAIN_MORE && i < in->rows.count; i++)
        if ((size_t)labels[i] >= in->known->classes.count)
            return REFUSE(&in->source, 0,
                          "%s: the model has no class \"%s\", and training on cannot add one",
                          pla_input_place(in, rows_line(&in->rows, i), in->label).text,
                          pla_text_show(names_at(&schema->classes, (size_t)labels[i])).text);
    return PLA_OK;
}

IN_DEFAULT_MODE pla_status gather(input *in, pla_dataset *dataset)
{
    TRY(pla_input_read(in, SIZE_MAX, SIZE_MAX));
    if (in->rows.count == 0)
        return REFUSE(&in->source, 0, "there are no rows of data");
    if (in->options.labels_file)
        TRY(read_labels_file(in));
    pla_schema *schema = in->known ? pla_schema_copy_layout(in->known) : pla_schema_create();
    dataset->schema = schema;
    if (!schema || (!in->known && !describe_columns(in, schema)))
        return source_out_of_memory(&in->source);
    if (in->rows.sparse && in->purpose != TO_EVALUATE)
        TRY(settle_indexes(in, schema));
    schema->features = in->rows.features;
    TRY(settle_missing(in, dataset));
    TRY(settle_classes(in, schema));
    dataset->rows = in->rows;
    in->rows = (rows){0};
    dataset->data = (pla_data){pla_rows_view(&dataset->rows), dataset->rows.labels.data, NULL};
    return PLA_OK;
}

static pla_status read_dataset(const char *path, const pla_read_options *options, purpose goal,
                               const pla_schema *known, pla_dataset **dataset, pla_error *error)
{
    if (!dataset)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the dataset pointer is NULL");
    *dataset = calloc(1, sizeof **dataset);
    if (!*dataset)
        return out_of_memory(error);
    float_mode mode = enter_default_mode();
    input in;
    pla_status status = pla_input_open(&in, path, options, goal, known, error);
    if (status == PLA_OK)
        status = gather(&in, *dataset);
    pla_input_close(&in);
    restore_mode(mode);
    if (status != PLA_OK) {
        pla_dataset_free(*dataset);
        *dataset = NULL;
    }
    return status;
}

pla_status pla_dataset_read(const char *path, const pla_read_options *options,
                            const pla_schema *schema, pla_dataset **dataset, pla_error *error)
{
    return read_dataset(path, options, schema ? TO_EVALUATE : TO_TRAIN, schema, dataset, error);
}

static pla_status widen_model(pla_model **model, size_t features, size_t shift, pla_error *error)
{
    pla_model *narrow = *model;
    pla_model *wide = NULL;
    double *weights = widen(pla_model_weights(narrow), pla_model_classifiers(narrow),
                            pla_model_features(narrow), features, shift);
    if (!weights)
        return out_of_memory(error);
    pla_status status =
        pla_model_create(features, pla_model_classes(narrow), pla_model_labels(narrow), weights,
                         pla_model_bias(narrow), &wide, error);
    free(weights);
    if (status == PLA_OK) {
        pla_model_free(narrow);
        *model = wide;
    }
    return status;
}

pla_status pla_dataset_read_more(const char *path, const pla_read_options *options,
                                 const pla_schema *schema, pla_model **model, pla_dataset **dataset,
                                 pla_error *error)
{
    if (!schema || !model || !*model || pla_model_features(*model) != schema->features)
        return FAIL(error, PLA_ERROR_ARGUMENT, "a model and its own schema are needed");
    TRY(read_dataset(path, options, TO_TRAIN_MORE, schema, dataset, error));
    const pla_schema *wider = (*dataset)->schema;
    if (wider->features == schema->features)
        return PLA_OK;
    pla_status status = widen_model(model, wider->features, schema->base - wider->base, error);
    if (status != PLA_OK) {
        pla_dataset_free(*dataset);
        *dataset = NULL;
    }
    return status;
}

void pla_dataset_free(pla_dataset *dataset)
{
    if (!dataset)
        return;
    pla_rows_free(&dataset->rows);
    pla_schema_free(dataset->schema);
    free(dataset);
}

const pla_data *pla_dataset_data(const pla_dataset *dataset)
{
    return &dataset->data;
}

const pla_schema *pla_dataset_schema(const pla_dataset *dataset)
{
    return dataset->schema;
}

size_t pla_dataset_dropped(const pla_dataset *dataset)
{
    return dataset->dropped;
}

size_t pla_dataset_filled(const pla_dataset *dataset)
{
    return dataset->rows.gaps;
}

size_t pla_dataset_line(const pla_dataset *dataset, size_t row)
{
    return rows_line(&dataset->rows, row);
}

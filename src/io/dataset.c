/* Reading a whole file of labelled rows. */
#include "io/input.h"
#include "io/labels_file.h"
#include "io/suspect.h"
#include "io/widen.h"

#include "core/float_mode.h"

#include <math.h>

struct pla_dataset {
    rows rows;
    pla_data data;
    pla_schema *schema;
    size_t dropped;
};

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
        TRY(pla_labels_file_read(in));
    pla_schema *schema = in->known ? pla_schema_copy_layout(in->known) : pla_schema_create();
    dataset->schema = schema;
    if (!schema || (!in->known && !describe_columns(in, schema)))
        return source_out_of_memory(&in->source);
    if (in->rows.sparse && in->purpose != TO_EVALUATE)
        TRY(pla_widen_schema(in, schema));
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
    pla_status status = pla_widen_model(model, wider->features, schema->base - wider->base, error);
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

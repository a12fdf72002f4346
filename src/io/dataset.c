/* Reading a whole file of labelled rows. */
#include "io/columns/gather.h"
#include "io/columns/label_check.h"
#include "io/columns/rules.h"
#include "io/features/indexes.h"
#include "io/labels.h"
#include "io/labels_file.h"

#include "core/base/float_mode.h"

#include <math.h>

struct pla_dataset {
    rows rows;
    pla_data data;
    pla_schema *schema;
    size_t dropped, unseen;
    size_t likelier_label; /* a column, or NO_COLUMN */
    size_t shift;          /* features that were added before a model's first */
    size_t *filled;        /* the places of the gaps, if the file gave its own means */
    uint8_t *roles;        /* of the columns, if the rules decided them */
};

static pla_status find_means(const input *in, const rows *r, pla_schema *schema)
{
    const table *t = &in->table;
    schema->means = calloc(schema->features + 1, sizeof *schema->means);
    if (!schema->means || !pla_rows_means(r, schema->means))
        return source_out_of_memory(&t->source);
    for (size_t k = 0; k < schema->features; k++) {
        if (isfinite(schema->means[k]))
            continue;
        const char *name = pla_schema_feature_name(schema, k);
        return REFUSE(
            &t->source, 0, "%s %zu%s%s%s has no mean: its values are all missing, or too large",
            schema->libsvm ? "index" : "column", pla_schema_feature_number(schema, k),
            name ? " (\"" : "", name ? pla_text_show(span_of(name)).text : "", name ? "\")" : "");
    }
    return PLA_OK;
}

static pla_status settle_missing(const input *in, pla_dataset *dataset)
{
    pla_schema *schema = dataset->schema;
    rows *r = &dataset->rows;
    pla_missing policy = in->frame.missing;
    size_t before = r->count;
    if (policy != PLA_MISSING_ERROR && !r->mapping)
        pla_rows_drop(r, policy == PLA_MISSING_DROP);
    dataset->dropped = before - r->count;
    if (r->count == 0)
        return REFUSE(&in->table.source, 0, "no rows are left: all %zu have a missing value",
                      before);
    if (in->purpose != TO_EVALUATE)
        schema->missing = policy;
    if (policy == PLA_MISSING_MEAN && !schema->means && in->purpose != TO_EVALUATE) {
        TRY(find_means(in, r, schema));
        dataset->filled = calloc(r->gaps + 1, sizeof *dataset->filled);
        if (!dataset->filled)
            return source_out_of_memory(&in->table.source);
    }
    pla_rows_fill(r, schema->means, dataset->filled);
    return PLA_OK;
}

static pla_status settle_classes(const input *in, rows *r, names *classes)
{
    const table *t = &in->table;
    int32_t *labels = r->labels.data;
    if (!pla_labels_to_classes(&in->frame.spellings.words, t->notation.mark, in->known, labels,
                               r->count, classes))
        return source_out_of_memory(&t->source);
    if (!in->known && classes->count > PLA_MAX_CLASSES)
        return REFUSE_AS(PLA_ERROR_LIMIT, &t->source, 0,
                         "the labels take more values than the limit of %zu classes; choose "
                         "others with --label or --labels",
                         PLA_MAX_CLASSES);
    for (size_t i = 0; in->known && in->purpose == TO_TRAIN_MORE && i < r->count; i++)
        if ((size_t)labels[i] >= in->known->classes.count)
            return REFUSE(&t->source, 0,
                          "%s: the model has no class \"%s\", and training on cannot add one",
                          pla_table_place(t, rows_line(r, i), in->plan.label).text,
                          pla_text_show(names_at(classes, (size_t)labels[i])).text);
    return PLA_OK;
}

/* Makes the schema of a file that is read without one. */
static pla_status lay_out(input *in, pla_dataset *dataset)
{
    frame *f = &in->frame;
    dataset->schema->libsvm = in->table.kind == TABLE_OF_PAIRS;
    in->encoder.roles = dataset->roles = calloc(in->table.columns + 1, sizeof *dataset->roles);
    if (!dataset->roles)
        return source_out_of_memory(&in->table.source);
    /* The labels come first, since choosing others changes what is said of the rest. */
    if (f->labelled)
        TRY(pla_label_check(f));
    if (dataset->schema->libsvm)
        return PLA_OK;
    TRY(pla_rules_decide(f, dataset->roles));
    if (f->labelled && f->spellings.words.count == 1)
        dataset->likelier_label = pla_label_likelier(f);
    return pla_encode_layout(f, dataset->roles, dataset->schema);
}

IN_DEFAULT_MODE pla_status gather(input *in, pla_dataset *dataset)
{
    TRY(pla_gather(&in->frame, SIZE_MAX, SIZE_MAX));
    if (in->frame.rows.count == 0)
        return REFUSE(&in->table.source, 0, "there are no rows of data");
    if (in->options.labels_file)
        TRY(pla_labels_file_read(in));
    pla_schema *schema = in->known ? pla_schema_copy_layout(in->known) : pla_schema_create();
    dataset->schema = schema;
    dataset->likelier_label = NO_COLUMN;
    if (!schema)
        return source_out_of_memory(&in->table.source);
    if (!in->known)
        TRY(lay_out(in, dataset));
    if (in->table.kind == TABLE_OF_PAIRS && in->purpose != TO_EVALUATE)
        TRY(pla_indexes_widen(&in->frame, schema, &in->options.index_base, &dataset->shift));
    rows *encoded = NULL;
    TRY(pla_input_encode(in, schema, &encoded));
    dataset->rows = *encoded;
    *encoded = (rows){0};
    dataset->unseen = in->encoder.unseen;
    TRY(settle_missing(in, dataset));
    TRY(settle_classes(in, &dataset->rows, &schema->classes));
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
    pla_status status = pla_indexes_widen_model(model, wider->features, (*dataset)->shift, error);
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
    free(dataset->roles);
    free(dataset->filled);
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

const size_t *pla_dataset_filled_places(const pla_dataset *dataset)
{
    return dataset->filled;
}

size_t pla_dataset_unseen(const pla_dataset *dataset)
{
    return dataset->unseen;
}

size_t pla_dataset_likelier_label(const pla_dataset *dataset)
{
    return dataset->likelier_label == NO_COLUMN ? 0 : dataset->likelier_label + 1;
}

size_t pla_dataset_line(const pla_dataset *dataset, size_t row)
{
    return rows_line(&dataset->rows, row);
}

/* Opening a dataset: reading its files, and choosing where its batches will come from. */
#include "io/columns/batches.h"
#include "io/columns/label_check.h"
#include "io/columns/rules.h"
#include "io/features/indexes.h"
#include "io/passes.h"

#include "core/base/float_mode.h"

/* Makes the schema of a file that is read without one. */
static pla_status lay_out(pla_dataset *d)
{
    input *in = &d->input;
    frame *f = &in->frame;
    d->schema->libsvm = in->table.kind == TABLE_OF_PAIRS;
    in->encoder.roles = d->roles = calloc(in->table.columns + 1, sizeof *d->roles);
    if (!d->roles)
        return frame_out_of_memory(f);
    /* The labels come first, since choosing others changes what is said of the rest. */
    TRY(pla_batches_seek(f, 0));
    if (f->labelled)
        TRY(pla_label_check(f));
    if (d->schema->libsvm)
        return PLA_OK;
    if (f->labelled && f->spellings.words.count == 1)
        d->likelier_label = pla_label_likelier(f);
    TRY(pla_rules_decide(f, d->roles));
    return pla_encode_layout(f, d->roles, d->schema);
}

/* Whether each batch can be finished before the next is read. A table's model needs all the indexes
 * to tell their base, and a file of labels needs the number of rows to tell its header. */
static bool needs_no_first_pass(const input *in)
{
    const table *t = &in->table;
    bool open_base = t->kind == TABLE_OF_PAIRS && in->known && !in->known->libsvm &&
                     in->options.index_base == PLA_INDEX_BASE_AUTO;
    return in->options.storage == PLA_STORAGE_ONCE && in->purpose == TO_EVALUATE &&
           !in->paths_left && !table_is_empty(t) && !open_base &&
           (!in->options.labels_file || t->kind == TABLE_OF_ELEMENTS);
}

static pla_status read_all(pla_dataset *d)
{
    input *in = &d->input;
    TRY(pla_input_gather_all(in));
    TRY(pla_passes_require_rows(d, in->frame.count));
    d->origin = frame_is_spooled(&in->frame) ? FROM_SPOOL : FROM_MEMORY;
    if (in->options.labels_file)
        TRY(pla_labels_file_read(&d->labels, in, in->frame.count));
    if (!in->known)
        TRY(lay_out(d));
    if (in->table.kind == TABLE_OF_PAIRS && in->purpose != TO_EVALUATE)
        TRY(pla_indexes_widen(&in->frame, d->schema, &in->options.index_base, &d->shift));
    return pla_passes_first(d);
}

IN_DEFAULT_MODE pla_status start(pla_dataset *d)
{
    input *in = &d->input;
    d->schema = in->known ? pla_schema_copy_layout(in->known) : pla_schema_create();
    if (!d->schema)
        return frame_out_of_memory(&in->frame);
    if (!needs_no_first_pass(in))
        return read_all(d);
    d->origin = FROM_FILE;
    if (in->options.labels_file)
        TRY(pla_labels_file_read(&d->labels, in, in->table.shape.extents[0]));
    return pla_names_copy(&d->schema->classes, &in->known->classes)
               ? PLA_OK
               : frame_out_of_memory(&in->frame);
}

static void close_files(pla_dataset *d)
{
    pla_input_close(&d->input);
    pla_input_close(&d->labels.input);
}

static pla_status open_dataset(pla_dataset *d, const char *const *paths, size_t count,
                               const pla_read_options *options, purpose goal,
                               const pla_schema *known, pla_error *error)
{
    d->likelier_label = NO_COLUMN;
    TRY(pla_input_open(&d->input, paths, count, options, goal, known, error));
    pla_status status = start(d);
    if (status == PLA_ERROR_MEMORY && !d->input.frame.spools && d->input.frame.count)
        pla_input_describe_shortage(&d->input, paths, count, d->schema);
    if (d->origin == FROM_MEMORY) {
        d->files = d->input.files;
        d->input.files = (joined_files){0};
        close_files(d);
    }
    return status;
}

pla_status pla_dataset_read_files(const char *const *paths, size_t count,
                                  const pla_read_options *options, const pla_schema *schema,
                                  pla_model **model, pla_dataset **dataset, pla_error *error)
{
    if (!dataset)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the dataset pointer is NULL");
    *dataset = NULL;
    if (model && (!schema || !*model || pla_model_features(*model) != schema->features))
        return FAIL(error, PLA_ERROR_ARGUMENT, "a model and its own schema are needed");
    pla_dataset *d = calloc(1, sizeof *d);
    if (!d)
        return out_of_memory(error);
    purpose goal = schema ? TO_EVALUATE : TO_TRAIN;
    float_mode mode = enter_default_mode();
    pla_status status =
        open_dataset(d, paths, count, options, model ? TO_TRAIN_MORE : goal, schema, error);
    restore_mode(mode);
    if (status == PLA_OK && model && d->schema->features != schema->features)
        status = pla_indexes_widen_model(model, d->schema->features, d->shift, error);
    if (status == PLA_OK)
        *dataset = d;
    else
        pla_dataset_free(d);
    return status;
}

pla_status pla_dataset_read(const char *path, const pla_read_options *options,
                            const pla_schema *schema, pla_dataset **dataset, pla_error *error)
{
    return pla_dataset_read_files(&path, 1, options, schema, NULL, dataset, error);
}

pla_status pla_dataset_read_more(const char *path, const pla_read_options *options,
                                 const pla_schema *schema, pla_model **model, pla_dataset **dataset,
                                 pla_error *error)
{
    if (!model)
        return FAIL(error, PLA_ERROR_ARGUMENT, "a model and its own schema are needed");
    return pla_dataset_read_files(&path, 1, options, schema, model, dataset, error);
}

pla_status pla_dataset_next(pla_dataset *dataset, pla_data *batch, pla_error *error)
{
    if (!dataset || !batch)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the dataset or the batch is NULL");
    *batch = (pla_data){.x = {PLA_F64, .features = dataset->schema->features}};
    if (dataset->origin == FROM_MEMORY) {
        dataset->next = dataset->next ? 0 : dataset->count;
        *batch = dataset->next ? dataset->data : *batch;
        return PLA_OK;
    }
    dataset->input.table.source.error = error;
    RETURN_IN_DEFAULT_MODE(pla_passes_next(dataset, batch));
}

void pla_dataset_free(pla_dataset *dataset)
{
    if (!dataset)
        return;
    close_files(dataset);
    joined_files_free(&dataset->files);
    pla_rows_free(&dataset->rows);
    pla_schema_free(dataset->schema);
    free(dataset->classes.data);
    free(dataset->missing);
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

size_t pla_dataset_rows(const pla_dataset *dataset)
{
    return dataset->count;
}

size_t pla_dataset_dropped(const pla_dataset *dataset)
{
    return dataset->dropped;
}

size_t pla_dataset_filled(const pla_dataset *dataset)
{
    return dataset->gaps;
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
    size_t line = rows_line(&dataset->rows, row);
    (void)joined_files_locate(&dataset->files, &line);
    return line;
}

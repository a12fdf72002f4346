/* Labelled rows. All are gathered, and then a first pass over their batches finds what only the
 * whole can tell: the classes and the means. Each later pass makes the batches again, unless there
 * is just one. Rows that are only measured by a model need no first pass. */
#include "io/columns/batches.h"
#include "io/columns/label_check.h"
#include "io/columns/rules.h"
#include "io/features/indexes.h"
#include "io/labels.h"
#include "io/labels_file.h"

#include "core/base/float_mode.h"

#include <math.h>

/* Where the batches come from, after reading has returned. */
typedef enum origin { FROM_MEMORY, FROM_SPOOL, FROM_FILE } origin;

struct pla_dataset {
    origin origin;
    input input; /* closed, if the rows are in memory */
    labels_file labels;
    size_t next; /* the row that the next batch starts with, among all that were read */
    rows rows;   /* if they are in memory */
    pla_data data;
    joined_files files;

    pla_schema *schema;
    size_t count, dropped, gaps, unseen;
    buffer classes;        /* int32_t, for each spelling: its class, or UNUSED */
    bool has_new_labels;   /* some spelling has been used since the classes were settled */
    size_t likelier_label; /* a column, or NO_COLUMN */
    size_t shift;          /* features that were added before a model's first */
    uint32_t *missing;     /* for each feature, while the file gives its own means */
    size_t *filled;        /* then, the places of the gaps, if the rows are in memory */
    uint8_t *roles;        /* of the columns, if the rules decided them */
};

/* A spelling met only in dropped rows makes no class. */
enum { UNUSED = -1 };

/* Batches ------------------------------------------------------------------------------------ */

/* Gives the next rows as features, without those that are dropped. */
static pla_status encode_next(pla_dataset *d, rows **result)
{
    input *in = &d->input;
    frame *f = &in->frame;
    if (d->origin == FROM_SPOOL)
        pla_rows_clear(&f->rows); /* encoding has changed them */
    TRY(d->origin == FROM_FILE ? pla_input_gather_batch(in) : pla_batches_seek(f, d->next));
    d->next = frame_end(f);
    if (in->options.labels_file)
        TRY(pla_labels_file_apply(&d->labels, f));
    TRY(pla_input_encode(in, d->schema, result));
    if (f->missing != PLA_MISSING_ERROR && !(*result)->mapping)
        pla_rows_drop(*result, f->missing == PLA_MISSING_DROP);
    return PLA_OK;
}

/* Counts a batch that is seen for the first time. */
static pla_status count_batch(pla_dataset *d, const rows *r)
{
    const frame *f = &d->input.frame;
    while (d->classes.size < f->spellings.words.count * sizeof(int32_t))
        if (!buffer_append(&d->classes, &(int32_t){UNUSED}, sizeof(int32_t)))
            return frame_out_of_memory(f);
    int32_t *classes = d->classes.data;
    const int32_t *labels = r->labels.data;
    for (size_t i = 0; i < r->count; i++) {
        if (classes[labels[i]] == UNUSED) {
            classes[labels[i]] = 0;
            d->has_new_labels = true;
        }
    }
    if (d->missing)
        pla_rows_add_up(r, d->schema->means, d->missing);
    d->count += r->count;
    d->dropped = d->next - d->count;
    d->gaps += r->gaps;
    d->unseen = d->input.encoder.unseen;
    return PLA_OK;
}

static pla_data finish_batch(pla_dataset *d, rows *r)
{
    const int32_t *classes = d->classes.data;
    int32_t *labels = r->labels.data;
    for (size_t i = 0; i < r->count; i++)
        labels[i] = classes[labels[i]];
    pla_rows_fill(r, d->schema->means, d->filled);
    return (pla_data){pla_rows_view(r), labels, NULL};
}

/* What the whole tells ----------------------------------------------------------------------- */

static pla_status require_rows(const pla_dataset *d, size_t kept)
{
    const input *in = &d->input;
    if (in->frame.count == 0)
        return REFUSE(&in->table.source, 0, "there are no rows of data");
    if (kept == 0)
        return REFUSE(&in->table.source, 0, "no rows are left: all %zu have a missing value",
                      in->frame.count);
    return PLA_OK;
}

static pla_status settle_means(pla_dataset *d)
{
    const pla_schema *schema = d->schema;
    const source *in = &d->input.table.source;
    for (size_t k = 0; k < schema->features; k++) {
        size_t cells = d->count - d->missing[k];
        schema->means[k] = cells ? schema->means[k] / (double)cells : NAN;
        if (isfinite(schema->means[k]))
            continue;
        const char *name = pla_schema_feature_name(schema, k);
        return REFUSE(in, 0, "%s %zu%s%s%s has no mean: its values are all missing, or too large",
                      schema->libsvm ? "index" : "column", pla_schema_feature_number(schema, k),
                      name ? " (\"" : "", name ? pla_text_show(span_of(name)).text : "",
                      name ? "\")" : "");
    }
    if (d->origin == FROM_MEMORY && !(d->filled = calloc(d->gaps + 1, sizeof *d->filled)))
        return source_out_of_memory(in);
    return PLA_OK;
}

static pla_status settle_classes(pla_dataset *d)
{
    const input *in = &d->input;
    const names *spellings = &in->frame.spellings.words;
    int32_t *classes = d->classes.data;
    int32_t *used = malloc((spellings->count + 1) * sizeof *used);
    size_t count = 0;
    for (size_t k = 0; used && k < spellings->count; k++)
        if (classes[k] != UNUSED)
            used[count++] = (int32_t)k;
    pla_names_free(&d->schema->classes);
    bool done = used && pla_labels_to_classes(spellings, in->table.notation.mark, in->known, used,
                                              count, &d->schema->classes);
    for (size_t k = spellings->count; done && count;)
        if (classes[--k] != UNUSED)
            classes[k] = used[--count];
    free(used);
    d->has_new_labels = false;
    if (!done)
        return frame_out_of_memory(&in->frame);
    return in->known || d->schema->classes.count <= PLA_MAX_CLASSES
               ? PLA_OK
               : pla_label_refuse_many(&in->frame);
}

/* Names the first row with a label that the model lacks. `r` has the rows, if they are one batch.
 */
static pla_status refuse_new_class(pla_dataset *d, rows *r)
{
    const input *in = &d->input;
    for (d->next = 0;;) {
        if (d->origin == FROM_SPOOL)
            TRY(encode_next(d, &r));
        const int32_t *labels = finish_batch(d, r).labels;
        for (size_t i = 0; i < r->count; i++)
            if ((size_t)labels[i] >= in->known->classes.count)
                return REFUSE(&in->table.source, 0,
                              "%s: the model has no class \"%s\", and training on cannot add one",
                              pla_table_place(&in->table, rows_line(r, i), in->plan.label).text,
                              pla_text_show(names_at(&d->schema->classes, (size_t)labels[i])).text);
    }
}

/* Leaves `*last` as the last batch. */
static pla_status first_pass(pla_dataset *d, rows **last)
{
    const input *in = &d->input;
    pla_schema *schema = d->schema;
    if (in->purpose != TO_EVALUATE)
        schema->missing = in->frame.missing;
    if (in->purpose != TO_EVALUATE && schema->missing == PLA_MISSING_MEAN && !schema->means) {
        schema->means = calloc(schema->features + 1, sizeof *schema->means);
        d->missing = calloc(schema->features + 1, sizeof *d->missing);
        if (!schema->means || !d->missing)
            return frame_out_of_memory(&in->frame);
    }
    do {
        TRY(encode_next(d, last));
        TRY(count_batch(d, *last));
    } while (d->next < in->frame.count);
    d->next = 0;
    TRY(require_rows(d, d->count));
    if (d->missing)
        TRY(settle_means(d));
    TRY(settle_classes(d));
    bool grew = in->purpose == TO_TRAIN_MORE && schema->classes.count > in->known->classes.count;
    return grew ? refuse_new_class(d, *last) : PLA_OK;
}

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

/* Reading ------------------------------------------------------------------------------------ */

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
    TRY(require_rows(d, in->frame.count));
    d->origin = frame_is_spooled(&in->frame) ? FROM_SPOOL : FROM_MEMORY;
    if (in->options.labels_file)
        TRY(pla_labels_file_read(&d->labels, in, in->frame.count));
    if (!in->known)
        TRY(lay_out(d));
    if (in->table.kind == TABLE_OF_PAIRS && in->purpose != TO_EVALUATE)
        TRY(pla_indexes_widen(&in->frame, d->schema, &in->options.index_base, &d->shift));
    rows *last = NULL;
    TRY(first_pass(d, &last));
    if (d->origin == FROM_SPOOL)
        return PLA_OK;
    d->rows = *last;
    *last = (rows){0};
    d->data = finish_batch(d, &d->rows);
    return PLA_OK;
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

/* Passes over batches whose rows are all dropped. */
IN_DEFAULT_MODE pla_status next_batch(pla_dataset *d, pla_data *batch)
{
    const frame *f = &d->input.frame;
    while (!batch->x.rows && (d->next < f->count || !f->ended)) {
        rows *r = NULL;
        TRY(encode_next(d, &r));
        if (d->origin == FROM_FILE)
            TRY(count_batch(d, r));
        if (d->has_new_labels)
            TRY(settle_classes(d));
        *batch = finish_batch(d, r);
    }
    if (!batch->x.rows && d->origin == FROM_SPOOL)
        d->next = 0;
    return require_rows(d, d->count + !f->ended);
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
    float_mode mode = enter_default_mode();
    pla_status status = next_batch(dataset, batch);
    restore_mode(mode);
    return status;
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

#include "io/passes.h"

#include "io/columns/batches.h"
#include "io/columns/label_check.h"
#include "io/labels.h"

#include <math.h>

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
        if (!buffer_append(&d->classes, &(int32_t){NO_CLASS}, sizeof(int32_t)))
            return frame_out_of_memory(f);
    int32_t *classes = d->classes.data;
    const int32_t *labels = r->labels.data;
    for (size_t i = 0; i < r->count; i++) {
        if (classes[labels[i]] == NO_CLASS) {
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

pla_status pla_passes_require_rows(const pla_dataset *d, size_t kept)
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
    pla_names_free(&d->schema->classes);
    d->has_new_labels = false;
    if (!pla_labels_to_classes(&in->frame.spellings.words, in->table.notation.mark, in->known,
                               d->classes.data, &d->schema->classes))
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

/* Passes ------------------------------------------------------------------------------------- */

pla_status pla_passes_first(pla_dataset *d)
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
    rows *last = NULL;
    do {
        TRY(encode_next(d, &last));
        TRY(count_batch(d, last));
    } while (d->next < in->frame.count);
    d->next = 0;
    TRY(pla_passes_require_rows(d, d->count));
    if (d->missing)
        TRY(settle_means(d));
    TRY(settle_classes(d));
    if (in->purpose == TO_TRAIN_MORE && schema->classes.count > in->known->classes.count)
        return refuse_new_class(d, last);
    if (d->origin == FROM_MEMORY) {
        d->rows = *last;
        *last = (rows){0};
        d->data = finish_batch(d, &d->rows);
    }
    return PLA_OK;
}

/* Passes over batches whose rows are all dropped. */
pla_status pla_passes_next(pla_dataset *d, pla_data *batch)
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
    return pla_passes_require_rows(d, d->count + !f->ended);
}

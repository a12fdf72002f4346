/* Reading rows to predict, a batch at a time. */
#include "io/columns/gather.h"
#include "io/input.h"

#include "core/base/float_mode.h"

enum { BATCH_ROWS = 1 << 13, BATCH_BYTES = 1 << 20 };

struct pla_reader {
    input input;
    bool dropped[BATCH_ROWS];
};

pla_status pla_reader_open(const char *path, const pla_read_options *options,
                           const pla_schema *schema, pla_reader **reader, pla_error *error)
{
    if (!schema || !reader)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the schema or the reader pointer is NULL");
    *reader = calloc(1, sizeof **reader);
    if (!*reader)
        return out_of_memory(error);
    input *in = &(*reader)->input;
    float_mode mode = enter_default_mode();
    pla_status status = pla_input_open(in, &path, 1, options, TO_PREDICT, schema, error);
    restore_mode(mode);
    if (status != PLA_OK) {
        pla_reader_close(*reader);
        *reader = NULL;
    }
    return status;
}

static void blank_rows_with_gaps(rows *r, bool *dropped)
{
    size_t size = type_size(r->type);
    for (size_t i = 0; i < r->count; i++) {
        size_t start = rows_start(r, i);
        dropped[i] = pla_rows_has_gap(r, i);
        if (dropped[i])
            memset((char *)r->values.data + start * size, 0, (rows_start(r, i + 1) - start) * size);
    }
}

IN_DEFAULT_MODE pla_status read_batch(pla_reader *reader, pla_batch *batch)
{
    input *in = &reader->input;
    rows *r = NULL;
    bool fill = in->frame.missing == PLA_MISSING_MEAN;
    pla_frame_clear(&in->frame);
    TRY(pla_gather(&in->frame, BATCH_ROWS, BATCH_BYTES));
    TRY(pla_input_encode(in, in->known, &r));
    if (fill)
        pla_rows_fill(r, in->known->means, NULL);
    else if (in->frame.missing == PLA_MISSING_DROP)
        blank_rows_with_gaps(r, reader->dropped);
    *batch = (pla_batch){pla_rows_view(r), reader->dropped, r->lines.data, fill ? r->gaps : 0};
    return PLA_OK;
}

pla_status pla_reader_next(pla_reader *reader, pla_batch *batch, pla_error *error)
{
    if (!reader || !batch)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the reader or the batch is NULL");
    reader->input.table.source.error = error;
    RETURN_IN_DEFAULT_MODE(read_batch(reader, batch));
}

size_t pla_reader_unseen(const pla_reader *reader)
{
    return reader->input.encoder.unseen;
}

void pla_reader_close(pla_reader *reader)
{
    if (reader)
        pla_input_close(&reader->input);
    free(reader);
}

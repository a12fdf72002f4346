#include "io/labels_file.h"

#include "io/columns/batches.h"

/* Whether the first row has a label that no other has. */
static pla_status first_is_alone(frame *file, bool *alone)
{
    *alone = file->count > 1;
    for (size_t row = 0; *alone && row < file->count; row++) {
        TRY(pla_batches_seek(file, row));
        *alone = (((const int32_t *)file->rows.labels.data)[row - file->before] == 0) == (row == 0);
    }
    return PLA_OK;
}

/* A header is a word that no other row has. Unless there is a row to spare, it must also be a usual
 * name for labels, or stand above numbers. */
static bool is_name(const names *words, bool spare_row)
{
    static const char *const usual[] = {"labels", "classes", "outcome", "category", NULL};
    if (pla_number_is_spelled(names_at(words, 0)))
        return false;
    for (size_t k = 1; !spare_row && k < words->count; k++)
        if (!pla_number_is_spelled(names_at(words, k)))
            return pla_plan_is_label_name(names_at(words, 0)) ||
                   pla_text_is_one_of(names_at(words, 0), usual);
    return true;
}

static pla_status find_header(labels_file *file, const input *in, size_t rows)
{
    frame *f = &file->input.frame;
    const table *t = f->table;
    bool one_more = f->count == rows + 1;
    bool spare_line = one_more && t->kind == TABLE_OF_TEXT;
    bool told = spare_line && in->options.header == PLA_HEADER_YES;
    bool may_guess = one_more || in->options.header != PLA_HEADER_NO;
    bool alone = false;
    TRY(first_is_alone(f, &alone));
    file->header =
        !t->names.count && (told || (may_guess && alone && is_name(&f->spellings.words, one_more)));
    if (f->count - file->header != rows)
        return REFUSE(&t->source, 0, "%zu labels, but %s has %zu rows%s", f->count - file->header,
                      in->table.source.name.text, rows,
                      spare_line ? "; if the first is a header, use --header" : "");
    return PLA_OK;
}

pla_status pla_labels_file_read(labels_file *file, input *in, size_t count)
{
    frame *f = &file->input.frame;
    pla_read_options options = PLA_READ_OPTIONS_INIT;
    options.encoding = in->options.encoding;
    options.missing = in->frame.missing;
    options.storage = in->options.storage;
    TRY(pla_input_open(&file->input, &in->options.labels_file, 1, &options, TO_LABEL, NULL,
                       frame_error(&in->frame)));
    TRY(pla_input_gather_all(&file->input));
    TRY(pla_frame_check_gaps(f, SIZE_MAX));
    TRY(find_header(file, in, count));
    in->frame.spellings = f->spellings;
    f->spellings = (dictionary){0};
    return PLA_OK;
}

pla_status pla_labels_file_apply(labels_file *file, frame *f)
{
    frame *from = &file->input.frame;
    from->table->source.error = frame_error(f);
    for (size_t row = f->before + file->header, left = f->rows.count; left;) {
        TRY(pla_batches_seek(from, row));
        size_t count = frame_end(from) - row < left ? frame_end(from) - row : left;
        if (!buffer_append(&f->rows.labels,
                           (int32_t *)from->rows.labels.data + (row - from->before),
                           count * sizeof(int32_t)))
            return frame_out_of_memory(f);
        row += count;
        left -= count;
    }
    return PLA_OK;
}

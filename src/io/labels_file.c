#include "io/labels_file.h"

#include "io/columns/gather.h"

/* A header is a word that no other row has. Unless there is a row to spare, it must also be a usual
 * name for labels, or stand above numbers. */
static bool starts_with_name(const frame *file, bool spare_row)
{
    static const char *const usual[] = {"labels", "classes", "outcome", "category", NULL};
    const int32_t *labels = file->rows.labels.data;
    const names *words = &file->spellings.words;
    if (file->rows.count < 2 || labels[0] != 0 || pla_number_is_spelled(names_at(words, 0)))
        return false;
    for (size_t i = 1; i < file->rows.count; i++)
        if (labels[i] == 0)
            return false;
    for (size_t k = 1; !spare_row && k < words->count; k++)
        if (!pla_number_is_spelled(names_at(words, k)))
            return pla_plan_is_label_name(names_at(words, 0)) ||
                   pla_text_is_one_of(names_at(words, 0), usual);
    return true;
}

static pla_status take_labels(input *in, frame *file)
{
    const table *t = file->table;
    rows *data = &in->frame.rows;
    TRY(pla_gather(file, SIZE_MAX, SIZE_MAX));
    TRY(pla_frame_check_gaps(file, SIZE_MAX));
    size_t count = file->rows.count;
    bool one_more = count == data->count + 1;
    bool spare_line = one_more && t->kind == TABLE_OF_TEXT;
    bool told = spare_line && in->options.header == PLA_HEADER_YES;
    bool may_guess = one_more || in->options.header != PLA_HEADER_NO;
    bool header = !t->names.count && (told || (may_guess && starts_with_name(file, one_more)));
    if (count - header != data->count)
        return REFUSE(&t->source, 0, "%zu labels, but %s has %zu rows%s", count - header,
                      in->table.source.name.text, data->count,
                      spare_line ? "; if the first is a header, use --header" : "");
    if (!buffer_append(&data->labels, (int32_t *)file->rows.labels.data + header,
                       data->count * sizeof(int32_t)))
        return source_out_of_memory(&t->source);
    in->frame.spellings = file->spellings;
    file->spellings = (dictionary){0};
    return PLA_OK;
}

pla_status pla_labels_file_read(input *in)
{
    pla_read_options options = PLA_READ_OPTIONS_INIT;
    options.encoding = in->options.encoding;
    options.missing = in->frame.missing;
    input file;
    pla_status status = pla_input_open(&file, in->options.labels_file, &options, TO_LABEL, NULL,
                                       in->table.source.error);
    if (status == PLA_OK)
        status = take_labels(in, &file.frame);
    pla_input_close(&file);
    return status;
}

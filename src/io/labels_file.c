#include "io/labels_file.h"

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

pla_status pla_labels_file_read(input *in)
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

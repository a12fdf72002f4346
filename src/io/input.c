#include "io/input.h"

#include "io/suspect.h"

/* One class may have several spellings, such as 1, +1 and 1.0. */
#define MAX_SPELLINGS (4 * PLA_MAX_CLASSES)

static pla_status take_options(input *in, const pla_read_options *given, pla_error *error)
{
    pla_read_options *options = &in->options;
    *options = (pla_read_options)PLA_READ_OPTIONS_INIT;
    if (given && given->size != sizeof *given)
        return FAIL(error, PLA_ERROR_ARGUMENT, "read options must start as PLA_READ_OPTIONS_INIT");
    if (given)
        *options = *given;
    if ((unsigned)options->header > PLA_HEADER_NO || (unsigned)options->missing > PLA_MISSING_MEAN)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the header or missing option is out of range");
    unsigned char delimiter = (unsigned char)options->delimiter;
    if (delimiter >= 0x80 || (delimiter && strchr("\"\r\n#.+-0123456789eE", delimiter)))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the delimiter must be ASCII, and not a quote, a # or part of a number");
    if (options->label && options->labels_file)
        return FAIL(error, PLA_ERROR_ARGUMENT, "give --label or --labels, not both");
    if (options->missing == PLA_MISSING_AUTO)
        options->missing = in->known ? in->known->missing : PLA_MISSING_ERROR;
    return PLA_OK;
}

pla_status pla_input_open(input *in, const char *path, const pla_read_options *options,
                          purpose goal, const pla_schema *known, pla_error *error)
{
    *in = (input){.purpose = goal, .known = known, .label = NO_COLUMN, .rows.type = PLA_F64};
    if (!path)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the path is NULL");
    TRY(take_options(in, options, error));
    TRY(pla_source_open(&in->source, path, error));
    if (pla_array_detect(&in->source))
        return pla_array_open(in);
    TRY(pla_source_begin_text(&in->source, in->options.encoding));
    bool libsvm = false;
    in->source.held = true;
    TRY(pla_libsvm_detect(in, &libsvm));
    TRY(libsvm ? pla_libsvm_open(in) : pla_delimited_open(in));
    in->source.held = false;
    return PLA_OK;
}

void pla_input_close(input *in)
{
    if (in->state)
        in->release(in->state);
    pla_source_close(&in->source);
    pla_names_free(&in->names);
    free(in->roles);
    pla_dictionary_free(&in->spellings);
    pla_rows_free(&in->rows);
    *in = (input){0};
}

pla_status pla_input_read(input *in, size_t most, size_t bytes)
{
    while (!in->ended && in->rows.count < most && in->rows.values.size < bytes)
        TRY(in->next(in));
    return PLA_OK;
}

shown pla_input_column(const input *in, size_t column)
{
    shown result;
    if (in->names.count && names_at(&in->names, column).length)
        (void)snprintf(result.text, sizeof result.text, "column %zu (\"%.99s\")", column + 1,
                       pla_text_show(names_at(&in->names, column)).text);
    else if (in->rows.sparse)
        (void)snprintf(result.text, sizeof result.text, "index %zu", column);
    else
        (void)snprintf(result.text, sizeof result.text, "column %zu", column + 1);
    return result;
}

shown pla_input_place(const input *in, size_t line, size_t column)
{
    shown result;
    bool whole = column == NO_COLUMN;
    (void)snprintf(result.text, sizeof result.text, "%s %zu%s%.200s",
                   in->source.line ? "line" : "row", line, whole ? "" : ", ",
                   whole ? "" : pla_input_column(in, column).text);
    return result;
}

pla_status pla_input_add_gap(input *in, size_t line, size_t column)
{
    if (in->options.missing == PLA_MISSING_ERROR)
        return REFUSE(&in->source, 0,
                      "%s: a missing value (empty, ?, NA or NaN); use --missing drop or --missing "
                      "mean",
                      pla_input_place(in, line, column).text);
    if (in->options.missing == PLA_MISSING_MEAN && in->known && !in->known->means &&
        in->purpose != TO_TRAIN_MORE)
        return REFUSE(&in->source, 0,
                      "%s: a missing value, and the model holds no means; train it with --missing "
                      "mean, or use --missing drop",
                      pla_input_place(in, line, column).text);
    in->rows.gaps++;
    return PLA_OK;
}

static pla_status add_spelling(input *in, span text, size_t line)
{
    if (!pla_text_is_utf8(text))
        return REFUSE(&in->source, 0, "%s: \"%s\" " NOT_UTF8,
                      pla_input_place(in, line, in->label).text, pla_text_show(text).text);
    if (in->spellings.words.count == MAX_SPELLINGS)
        return pla_suspect_too_many_classes(in);
    return pla_dictionary_add(&in->spellings, text) ? PLA_OK : source_out_of_memory(&in->source);
}

pla_status pla_input_add_label(input *in, span text, bool literal, size_t line)
{
    int32_t label = MISSING_LABEL;
    if ((literal && text.length) || !pla_labels_are_missing(text)) {
        size_t spelling = pla_dictionary_find(&in->spellings, text);
        if (spelling == NOT_FOUND) {
            spelling = in->spellings.words.count;
            TRY(add_spelling(in, text, line));
        }
        label = (int32_t)spelling;
    } else if (in->options.missing == PLA_MISSING_ERROR) {
        return REFUSE(&in->source, 0,
                      "%s: the label is missing (empty, ?, NA or NaN); use --missing drop%s",
                      pla_input_place(in, line, in->label).text,
                      in->columns > 2 ? ", or another column with --label" : "");
    }
    return buffer_append(&in->rows.labels, &label, sizeof label)
               ? PLA_OK
               : source_out_of_memory(&in->source);
}

pla_status pla_input_end_row(input *in, size_t line)
{
    if (in->rows.count == PLA_MAX_ROWS)
        return REFUSE_AS(PLA_ERROR_LIMIT, &in->source, 0, "more rows than the limit of %zu",
                         PLA_MAX_ROWS);
    if (!buffer_append(&in->rows.lines, &line, sizeof line))
        return source_out_of_memory(&in->source);
    in->rows.count++;
    return PLA_OK;
}

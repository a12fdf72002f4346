/* Delimited text: CSV and its relatives. */
#include "io/heading.h"
#include "io/roles.h"

#include <math.h>

typedef struct delimited {
    char delimiter;
    buffer cells;
    buffer scratch;
    sample sample; /* only while opening */
    size_t first;  /* its first row of data */
    size_t first_line;
    bool has_header;
} delimited;

static void release(void *state)
{
    delimited *d = state;
    free(d->cells.data);
    free(d->scratch.data);
    free(d->sample.cells.data);
    free(d);
}

static pla_status refuse_cell(const input *in, const record *row, size_t column, const char *cause)
{
    const delimited *d = in->state;
    span text = record_span(row, column);
    shown place = pla_input_place(in, row->line, column);
    if (!pla_text_is_utf8(text))
        return REFUSE(&in->source, 0, "%s: \"%s\" " NOT_UTF8, place.text, pla_text_show(text).text);
    if (pla_number_is_spelled(text) || in->known)
        return REFUSE(&in->source, 0, "%s: \"%s\" %s", place.text, pla_text_show(text).text, cause);
    bool could_be_header = row->line == d->first_line && !d->has_header;
    return REFUSE(&in->source, 0,
                  "%s: \"%s\" %s; if the column holds text, use --label %zu or --ignore %zu%s",
                  place.text, pla_text_show(text).text, cause, column + 1, column + 1,
                  could_be_header ? "; if the line is a header, use --header" : "");
}

/* Reads a cell that is not a plain number. */
static pla_status read_odd_cell(input *in, const record *row, size_t column, double *value)
{
    span text = record_span(row, column);
    if (pla_number_is_missing(text)) {
        *value = NAN;
        return pla_input_add_gap(in, row->line, column);
    }
    const char *cause = pla_number_read(text, &in->notation, value);
    return cause ? refuse_cell(in, row, column, cause) : PLA_OK;
}

/* "#red,1,2" is a row with a label like "#red" as easily as a row that was commented out. */
static pla_status check_comment(const input *in, const record *row)
{
    if (row->filled != in->columns || in->roles[0] >= 0 || row->cells[0].start != 1 ||
        pla_number_is_spelled(record_span(row, 0)))
        return PLA_OK;
    for (size_t j = 0; j < in->columns; j++)
        if (in->roles[j] >= 0 && !pla_number_is_spelled(record_span(row, j)))
            return PLA_OK;
    if (in->columns == 1)
        return PLA_OK;
    return REFUSE(
        &in->source, row->line,
        "this could be a comment or a sample; put a space after the #, or quote the cell");
}

static pla_status next_record(input *in, record *row)
{
    delimited *d = in->state;
    do {
        d->cells.size = 0;
        TRY(pla_record_next(&in->source, d->delimiter, in->notation.mark, &d->cells, row));
        if (row->comment)
            TRY(check_comment(in, row));
    } while (row->comment);
    if (row->fault)
        return REFUSE(&in->source, row->line, "%s", row->fault);
    if (row->count && (row->count < in->columns || row->filled > in->columns))
        return REFUSE(&in->source, row->line, "%zu columns, but other rows have %zu",
                      row->count < in->columns ? row->count : row->filled, in->columns);
    return PLA_OK;
}

static pla_status next_row(input *in)
{
    delimited *d = in->state;
    record row;
    TRY(next_record(in, &row));
    in->ended = row.count == 0;
    if (in->ended)
        return PLA_OK;
    double *values = buffer_extend(&in->rows.values, in->rows.features * sizeof *values);
    if (!values)
        return source_out_of_memory(&in->source);
    for (size_t j = 0; j < in->columns; j++) {
        int32_t role = in->roles[j];
        if (role >= 0 && row.cells[j].kind == CELL_NUMBER)
            values[role] = row.cells[j].value;
        else if (role >= 0)
            TRY(read_odd_cell(in, &row, j, &values[role]));
    }
    if (input_wants_labels(in)) {
        span label;
        if (!pla_record_unquote(&row, in->label, &d->scratch, &label))
            return source_out_of_memory(&in->source);
        TRY(pla_input_add_label(in, label, row.cells[in->label].quoted, row.line));
    }
    return pla_input_end_row(in, row.line);
}

static bool holds_classes(const input *in, size_t column)
{
    const delimited *d = in->state;
    for (size_t i = d->first; i < d->sample.count; i++) {
        const record *row = &d->sample.rows[i];
        if (column >= row->count ||
            !pla_labels_include(in->known, record_span(row, column), in->notation.mark))
            return false;
    }
    return true;
}

static pla_status take_names(input *in, const heading *found)
{
    static const char *const unnamed[] = {"", "unnamed: 0", NULL};
    delimited *d = in->state;
    const record *header = found->header;
    in->tentative = header->comment && d->delimiter == ' ';
    for (size_t j = 0; j < in->columns; j++) {
        span name = span_of("");
        size_t at = j - found->shifted;
        if (at < header->count && !pla_record_unquote(header, at, &d->scratch, &name))
            return source_out_of_memory(&in->source);
        if (!pla_text_is_utf8(name))
            return REFUSE(&in->source, header->line, "\"%s\" " NOT_UTF8, pla_text_show(name).text);
        if (!pla_names_add(&in->names, name))
            return source_out_of_memory(&in->source);
        in->tentative |= header->comment && memchr(name.start, ' ', name.length);
    }
    in->row_names = in->columns > 1 && pla_text_is_one_of(names_at(&in->names, 0), unnamed);
    return PLA_OK;
}

static pla_status take_sample(input *in)
{
    delimited *d = in->state;
    const pla_schema *known = in->known;
    const char given[] = {in->options.delimiter, '\0'};
    const char *candidates = "\t;,| ";
    if (*given)
        candidates = given;
    else if (in->purpose == TO_LABEL)
        candidates = "\t;,"; /* "big cat" is one label */
    else if (known && known->features == 1 && known->mark == ',')
        candidates = "\t;| "; /* "1,5" is one feature */
    TRY(pla_sample_take(&d->sample, &in->source, candidates));
    d->delimiter = d->sample.delimiter;
    return PLA_OK;
}

/* Columns at the end that are always empty are trailing separators, unless the model needs them. */
static size_t count_columns(const input *in, const sample *s, const heading *found)
{
    if (!in->known || found->header)
        return found->columns;
    if (found->columns < in->known->columns && s->width == in->known->columns)
        return s->width;
    size_t features = in->known->features;
    return found->columns < features && features <= s->width ? features : found->columns;
}

pla_status pla_delimited_open(input *in)
{
    delimited *d = calloc(1, sizeof *d);
    if (!d)
        return source_out_of_memory(&in->source);
    in->state = d;
    in->release = release;
    in->next = next_row;
    size_t origin = in->source.start;
    TRY(take_sample(in));
    const sample *s = &d->sample;
    heading found = {.columns = s->filled};
    /* In a single column of labels, only the number of rows can tell a header. */
    if (in->purpose != TO_LABEL || s->filled > 1)
        TRY(pla_heading_find(s, &in->source, in->options.header, in->known, &found));
    in->ended = found.first == s->count;
    if (in->ended)
        return PLA_OK;
    if (s->rows[found.first].fault)
        return REFUSE(&in->source, s->rows[found.first].line, "%s", s->rows[found.first].fault);
    d->first = found.first;
    d->first_line = s->rows[found.first].line;
    d->has_header = found.header != NULL;
    in->columns = count_columns(in, s, &found);
    in->notation = pla_sample_notation(s, found.first, (char)(in->known ? in->known->mark : 0));
    if (found.header)
        TRY(take_names(in, &found));
    TRY(pla_roles_assign(in, holds_classes));
    /* Comments above the first row are read again, since one of them could be a sample. */
    if (found.first)
        pla_source_seek(&in->source, s->rows[found.first - 1].offset,
                        s->rows[found.first - 1].line);
    else
        pla_source_seek(&in->source, origin, 1);
    record above = {.comment = found.first > 0};
    while (above.comment)
        TRY(pla_record_next(&in->source, d->delimiter, 0, &d->cells, &above));
    return PLA_OK;
}

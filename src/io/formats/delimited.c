/* Delimited text: CSV and its relatives. */
#include "io/formats/dialect.h"
#include "io/formats/heading.h"

typedef struct delimited {
    buffer cells;
    sample sample; /* its rows are valid only while opening */
    size_t first;  /* its first row of data */
    size_t first_line;
    bool *numeric; /* for each column: its first value is a number */
    bool measured; /* the first column has fractions, so it cannot hold "#1001" */
    size_t rows, announced_rows;
    size_t totals, total_line; /* rows that start with "Total"; the last row's line, if it does */
} delimited;

static void release(void *state)
{
    delimited *d = state;
    free(d->cells.data);
    free(d->sample.cells.data);
    free(d->numeric);
    free(d);
}

/* "#1001,1,2,0" is a row if it is shaped like the others. */
static bool is_hashed_row(const table *t, const record *row)
{
    const delimited *d = t->state;
    if (!record_is_hashed(row) || d->measured || t->columns < 2 || row->count < t->columns ||
        row->filled > t->columns)
        return false;
    for (size_t j = 1; j < t->columns; j++) {
        cell copy = row->cells[j];
        pla_sample_classify(&(record){.text = row->text, .cells = &copy, .count = 1});
        if (d->numeric[j] && copy.kind == CELL_TEXT)
            return false;
    }
    return true;
}

/* Joining files leaves their headers among the rows. */
static bool repeats_header(const table *t, const record *row)
{
    if (row->cells[t->columns - 1].kind == CELL_NUMBER || !t->names.count)
        return false;
    for (size_t j = 0; j < t->columns; j++)
        if (!span_equal(record_span(row, j), names_at(&t->names, j)))
            return false;
    return true;
}

static void count_row(delimited *d, const record *row)
{
    static const char *const words[] = {"total", "totals", "total:", "grand total", NULL};
    bool total = row->cells[0].kind == CELL_TEXT && pla_text_is_one_of(record_span(row, 0), words);
    d->rows++;
    d->totals += total;
    d->total_line = total ? row->line : 0;
}

/* The first and the last row may describe the others. */
static pla_status check_ends(const table *t)
{
    const delimited *d = t->state;
    if (d->total_line && d->totals == 1 && d->rows > 2 && t->columns > 1 && !t->hints.streamed)
        return REFUSE(
            &t->source, d->total_line,
            "this looks like a row of totals; remove it, or move it up if it is a sample");
    if (!d->announced_rows || d->announced_rows + 1 != d->rows)
        return PLA_OK;
    return REFUSE(&t->source, d->first_line,
                  "this could be a sample, or count the %zu rows below it; put \"# \" before it, "
                  "or use --no-header if it is a sample",
                  d->announced_rows);
}

static pla_status next_row(table *t, record *row)
{
    delimited *d = t->state;
    do {
        d->cells.size = 0;
        TRY(pla_record_next(&t->source, d->sample.delimiter, t->notation.mark, &d->cells, row));
        if (row->comment && is_hashed_row(t, row))
            record_uncomment(row);
    } while (row->comment ||
             (!row->filled && row->count && row->count < t->columns && !row->fault));
    if (row->fault)
        return REFUSE(&t->source, row->line, "%s", row->fault);
    if (!row->count)
        return check_ends(t);
    if (row->filled > t->columns && row->count == d->sample.width)
        return REFUSE(&t->source, row->line,
                      "column %zu is empty in the first rows, so it was taken for a trailing "
                      "separator; name it in a header, or move this row to the top",
                      row->filled);
    if (row->count < t->columns || row->filled > t->columns)
        return REFUSE(&t->source, row->line, "%zu columns, but other rows have %zu",
                      row->count < t->columns ? row->count : row->filled, t->columns);
    if (repeats_header(t, row))
        return REFUSE(&t->source, row->line, "this repeats the header; remove the line");
    if (row->filled)
        count_row(d, row);
    return PLA_OK;
}

static bool fork_table(table *copy)
{
    const delimited *d = copy->state;
    delimited *own = table_start(copy, sizeof *own, next_row, release);
    if (!own || !(own->numeric = malloc(copy->columns + 1)))
        return false;
    memcpy(own->numeric, d->numeric, copy->columns);
    own->sample.delimiter = d->sample.delimiter;
    own->sample.width = d->sample.width;
    own->measured = d->measured;
    copy->hints.streamed = true; /* the end of a piece is not that of the file */
    return true;
}

static void join_table(table *t, table *copy)
{
    delimited *d = t->state;
    delimited *piece = copy->state;
    if (piece->rows)
        d->total_line = piece->total_line ? t->source.line + piece->total_line : 0;
    d->rows += piece->rows;
    d->totals += piece->totals;
    piece->rows = piece->totals = 0;
}

static pla_status no_rows(table *t, record *row)
{
    *row = (record){.line = t->source.line};
    return PLA_OK;
}

static bool peek(const table *t, size_t index, record *row)
{
    const delimited *d = t->state;
    if (d->first + index >= d->sample.count)
        return false;
    *row = d->sample.rows[d->first + index];
    row->text = (const char *)t->source.bytes.data + row->offset;
    return true;
}

static pla_status take_names(table *t, const heading *found)
{
    delimited *d = t->state;
    const record *header = found->header;
    t->tentative = header->comment && d->sample.delimiter == ' ';
    for (size_t j = 0; j < found->columns; j++) {
        span name = span_of("");
        size_t at = j - found->shifted;
        if (at < header->count && !pla_table_text(t, header, at, &d->cells, &name))
            return source_out_of_memory(&t->source);
        if (!pla_text_is_utf8(name))
            return REFUSE(&t->source, header->line, "\"%s\" " NOT_UTF8, pla_text_show(name).text);
        if (!pla_names_add(&t->names, name))
            return source_out_of_memory(&t->source);
        t->tentative |= header->comment && span_has_any(name, " ");
    }
    return PLA_OK;
}

/* Columns at the end that are always empty are trailing separators, unless they are expected. */
static size_t count_columns(const hints *given, const sample *s, const heading *found)
{
    if (found->header)
        return found->columns;
    if (found->columns < given->earlier.columns && s->width == given->earlier.columns)
        return s->width;
    size_t needed = given->earlier.needed;
    return found->columns < needed && needed <= s->width ? needed : found->columns;
}

static pla_status survey_columns(table *t)
{
    delimited *d = t->state;
    d->numeric = calloc(t->columns + 1, sizeof *d->numeric);
    if (!d->numeric)
        return source_out_of_memory(&t->source);
    const sample *s = &d->sample;
    for (size_t j = 0; j < t->columns; j++) {
        size_t i = d->first;
        while (i < s->count && (j >= s->rows[i].count || s->rows[i].cells[j].kind == CELL_MISSING))
            i++;
        d->numeric[j] = i < s->count && s->rows[i].cells[j].kind == CELL_NUMBER;
    }
    census first = pla_sample_census(s, d->first, 0);
    d->measured = first.numbers > first.integers + first.truths;
    return PLA_OK;
}

/* Goes back to just below the header or the titles, since a comment there may prove to be a row. */
static pla_status rewind_to_rows(table *t, size_t origin, const heading *found)
{
    delimited *d = t->state;
    const record *above = found->header;
    if (!above && found->first)
        above = &d->sample.rows[found->first - 1];
    pla_source_seek(&t->source, above ? above->offset : origin, above ? above->line : 1);
    record skipped;
    return above ? pla_record_next(&t->source, d->sample.delimiter, 0, &d->cells, &skipped)
                 : PLA_OK;
}

pla_status pla_delimited_open(table *t)
{
    delimited *d = table_start(t, sizeof *d, no_rows, release);
    if (!d)
        return source_out_of_memory(&t->source);
    const sample *s = &d->sample;
    size_t origin = t->source.start;
    TRY(pla_dialect_split(&d->sample, &t->source, &t->hints));
    heading found = {.columns = s->filled};
    /* In a list, only the number of rows can tell a header. */
    if (!t->hints.is_list || s->filled > 1)
        TRY(pla_heading_find(s, &t->source, &t->hints, &found));
    if (found.first == s->count)
        return found.header ? take_names(t, &found) : PLA_OK;
    d->first = found.first;
    d->first_line = s->rows[found.first].line;
    if (s->rows[found.first].fault)
        return REFUSE(&t->source, d->first_line, "%s", s->rows[found.first].fault);
    t->next = next_row;
    t->peek = peek;
    t->fork = fork_table;
    t->join = join_table;
    t->columns = count_columns(&t->hints, s, &found);
    t->padded = t->columns < s->width;
    t->notation = pla_dialect_notation(s, found.first, &t->hints);
    if (found.header)
        TRY(take_names(t, &found));
    else if (t->hints.header == PLA_HEADER_AUTO && !t->hints.earlier.headerless && t->columns > 1)
        d->announced_rows = pla_heading_announced_rows(s, found.first);
    TRY(survey_columns(t));
    return rewind_to_rows(t, origin, &found);
}

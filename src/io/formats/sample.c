#include "io/formats/sample.h"

#include <math.h>

enum {
    /* Wide rows end a sample early, but not before it has a header and rows to compare it with. */
    SAMPLE_BYTES = 1 << 16,
    LEAST_ROWS = 4,
    /* So much of nothing but lines such as "#1001,..." can only be the table itself. */
    MOST_HASHED_BYTES = 1 << 20
};

void pla_sample_classify(record *row)
{
    for (size_t j = 0; j < row->count; j++) {
        cell *c = &row->cells[j];
        span text = record_span(row, j);
        notation any = {.grouped = true};
        if (c->kind == CELL_NUMBER)
            continue;
        if (pla_number_is_missing(text))
            c->kind = CELL_MISSING;
        else if (!isnan(c->value = pla_number_truth(text)) ||
                 !pla_number_read(text, &any, &c->value))
            c->kind = CELL_NUMBER;
    }
}

/* Rows with numbers outvote titles, however many, and of equal votes the later wins. */
static void find_width(sample *s)
{
    size_t weights[SAMPLE_ROWS];
    size_t most = 0;
    for (size_t i = 0; i < s->count; i++)
        weights[i] = count_kind(&s->rows[i], CELL_NUMBER) ? SAMPLE_ROWS : 1;
    s->width = 0;
    s->filled = 0;
    for (size_t i = 0; i < s->count; i++) {
        size_t votes = 0;
        for (size_t k = 0; k < s->count; k++)
            votes += s->rows[k].count == s->rows[i].count ? weights[k] : 0;
        /* Between two rows of data, the first sets the width and the second is at fault. */
        if (votes > most || (votes == most && weights[i] == 1)) {
            most = votes;
            s->width = s->rows[i].count;
        }
    }
    for (size_t i = 0; i < s->count; i++)
        if (s->rows[i].count == s->width && s->rows[i].filled > s->filled)
            s->filled = s->rows[i].filled;
}

/* Text and cells move while they grow, so records get their addresses at the end. */
static void settle(record *row, const source *in, cell *cells, size_t first)
{
    row->text = (const char *)in->bytes.data + row->offset;
    row->cells = cells + first;
    pla_sample_classify(row);
}

/* Adds up in `hashed` the bytes of comments that might be rows. If it is NULL, they are rows. */
static pla_status take_rows(sample *s, source *in, size_t origin, size_t *hashed)
{
    size_t firsts[SAMPLE_ROWS][2] = {{0}};
    size_t bytes = 0;
    record comment = {0};
    s->count = 0;
    s->cells.size = 0;
    pla_source_seek(in, origin, 1);
    while (s->count < SAMPLE_ROWS && (s->count < LEAST_ROWS || bytes < SAMPLE_BYTES) &&
           (!hashed || *hashed < MOST_HASHED_BYTES)) {
        size_t first = s->cells.size / sizeof(cell);
        record row;
        TRY(pla_record_next(in, s->delimiter, '.', &s->cells, &row));
        if (!row.count)
            break;
        if (record_is_hashed(&row) && span_has_any(source_text(in), "0123456789")) {
            if (hashed)
                *hashed += in->line_length;
            else
                record_uncomment(&row);
        }
        firsts[s->count][row.comment] = first;
        if (row.comment) {
            comment = row;
        } else if (row.filled || row.fault) {
            bytes += in->line_length;
            s->comments[s->count] = comment;
            s->rows[s->count++] = row;
            comment = (record){0};
        }
    }
    for (size_t i = 0; i < s->count; i++) {
        settle(&s->rows[i], in, s->cells.data, firsts[i][0]);
        settle(&s->comments[i], in, s->cells.data, firsts[i][1]);
    }
    find_width(s);
    return PLA_OK;
}

pla_status pla_sample_take(sample *s, source *in, size_t origin, char delimiter)
{
    size_t hashed = 0;
    s->delimiter = delimiter;
    TRY(take_rows(s, in, origin, &hashed));
    bool only_header = s->count == 0 || (s->count == 1 && !count_kind(s->rows, CELL_NUMBER));
    return hashed && only_header ? take_rows(s, in, origin, NULL) : PLA_OK;
}

census pla_sample_census(const sample *s, size_t first, size_t column)
{
    census result = {0};
    for (const record *row = s->rows + first; row < s->rows + s->count; row++) {
        cell_kind kind = column < row->count ? row->cells[column].kind : CELL_MISSING;
        result.words += kind == CELL_TEXT;
        result.numbers += kind == CELL_NUMBER;
        result.truths += kind == CELL_NUMBER && is_letter(*record_span(row, column).start);
        result.integers += kind == CELL_NUMBER && pla_number_is_integer(record_span(row, column));
    }
    return result;
}

bool pla_sample_recurs(const sample *s, size_t index, size_t column)
{
    const record *row = &s->rows[index];
    for (const record *other = row + 1; other < s->rows + s->count; other++)
        if (column < row->count && column < other->count &&
            span_equal(record_span(row, column), record_span(other, column)))
            return true;
    return false;
}

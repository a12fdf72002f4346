#include "io/sample.h"

#include <math.h>

enum { LEAST_ROWS = 4 };

/* How well a delimiter does, counted over the rows that have the usual width. */
typedef struct score {
    size_t rows;
    size_t numbers;
    size_t texts; /* the fewest in a row with numbers */
} score;

static void classify(record *row)
{
    for (size_t j = 0; j < row->count; j++) {
        cell *c = &row->cells[j];
        span text = record_span(row, j);
        notation any = {.grouped = true};
        if (c->kind == CELL_NUMBER)
            continue;
        if (pla_number_is_missing(text))
            c->kind = CELL_MISSING;
        else if (!pla_number_read(text, &any, &c->value))
            c->kind = CELL_NUMBER;
    }
}

static size_t count_kind(const record *row, cell_kind kind)
{
    size_t count = 0;
    for (size_t j = 0; j < row->count; j++)
        count += row->cells[j].kind == kind;
    return count;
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
    classify(row);
}

static pla_status split_rows(sample *s, source *in, size_t origin, char delimiter)
{
    size_t firsts[SAMPLE_ROWS][2] = {{0}};
    size_t bytes = 0;
    record comment = {0};
    s->delimiter = delimiter;
    s->count = 0;
    s->cells.size = 0;
    pla_source_seek(in, origin, 1);
    while (s->count < SAMPLE_ROWS && (s->count < LEAST_ROWS || bytes < SAMPLE_BYTES)) {
        size_t first = s->cells.size / sizeof(cell);
        record row;
        TRY(pla_record_next(in, delimiter, '.', &s->cells, &row));
        if (!row.count)
            break;
        firsts[s->count][row.comment] = first;
        if (row.comment) {
            comment = row;
            continue;
        }
        bytes += in->line_length;
        s->comments[s->count] = comment;
        s->rows[s->count++] = row;
        comment = (record){0};
    }
    for (size_t i = 0; i < s->count; i++) {
        settle(&s->rows[i], in, s->cells.data, firsts[i][0]);
        settle(&s->comments[i], in, s->cells.data, firsts[i][1]);
    }
    find_width(s);
    return PLA_OK;
}

static score rate(const sample *s)
{
    score result = {.texts = SIZE_MAX};
    for (size_t i = 0; i < s->count && s->width > 1; i++) {
        const record *row = &s->rows[i];
        if (row->count != s->width || row->fault)
            continue;
        result.rows++;
        size_t numbers = count_kind(row, CELL_NUMBER);
        size_t texts = count_kind(row, CELL_TEXT);
        result.numbers += numbers;
        if (numbers && texts < result.texts)
            result.texts = texts;
    }
    return result;
}

/* Blanks also occur inside cells, so splitting "class 1" in two is no gain. */
static bool beats(score challenger, score best, char delimiter)
{
    if (!best.rows)
        return challenger.rows > 0;
    if (delimiter == ' ' && best.numbers && challenger.texts >= best.texts &&
        challenger.rows <= best.rows)
        return false;
    return challenger.numbers > best.numbers;
}

/* "0,5 cat" is 0.5 and "cat" as well as 0 and "5 cat". */
static bool rivals_commas(const sample *blanks, score challenger, score commas)
{
    if (blanks->delimiter != ' ' || !commas.numbers || challenger.numbers < commas.numbers)
        return false;
    const record *last = &blanks->rows[blanks->count - 1];
    span first = record_span(last, 0);
    return last->cells[0].kind == CELL_NUMBER && memchr(first.start, ',', first.length);
}

pla_status pla_sample_take(sample *s, source *in, const char *candidates)
{
    size_t origin = in->start;
    char chosen = NO_DELIMITER;
    score best = {0};
    if (strlen(candidates) == 1)
        return split_rows(s, in, origin, *candidates);
    TRY(split_rows(s, in, origin, NO_DELIMITER));
    size_t extent = in->start + in->line_length;
    for (; *candidates; candidates++) {
        bool tabbed = *candidates == ' ' && memchr(in->bytes.data, '\t', extent);
        if (!tabbed && !memchr(in->bytes.data, *candidates, extent))
            continue;
        TRY(split_rows(s, in, origin, *candidates));
        score challenger = rate(s);
        if (beats(challenger, best, *candidates)) {
            best = challenger;
            chosen = *candidates;
        } else if (chosen == ',' && rivals_commas(s, challenger, best)) {
            return REFUSE(
                in, s->rows[s->count - 1].line,
                "commas or spaces could separate the columns; say which with --delimiter");
        }
    }
    return chosen == s->delimiter ? PLA_OK : split_rows(s, in, origin, chosen);
}

notation pla_sample_notation(const sample *s, size_t first, char expected)
{
    notation point = {0};
    notation comma = {0};
    bool any_point = false;
    for (size_t i = first; i < s->count; i++) {
        for (size_t j = 0; j < s->rows[i].count; j++) {
            if (s->rows[i].cells[j].kind != CELL_NUMBER)
                continue;
            span text = record_span(&s->rows[i], j);
            if (!memchr(text.start, ',', text.length) &&
                (point.mark || !memchr(text.start, '.', text.length)))
                continue;
            readings r = pla_number_readings(text);
            any_point |= r.has_point;
            if (isnan(r.comma))
                point = (notation){'.', point.grouped || r.has_comma};
            else if (isnan(r.point))
                comma = (notation){',', comma.grouped || r.has_point};
        }
    }
    if (point.mark || comma.mark)
        return point.mark ? point : comma;
    return (notation){.mark = (char)(!any_point && expected == ',' ? ',' : 0)};
}

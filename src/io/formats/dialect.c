#include "io/formats/dialect.h"

#include <math.h>

/* How well a delimiter does, counted over the rows that have the usual width. */
typedef struct score {
    size_t rows;
    size_t numbers;
    size_t words; /* the fewest in a row with numbers */
} score;

static score rate(const sample *s)
{
    score result = {.words = SIZE_MAX};
    for (size_t i = 0; i < s->count && s->width > 1; i++) {
        const record *row = &s->rows[i];
        if (row->count != s->width || row->fault)
            continue;
        result.rows++;
        size_t numbers = count_kind(row, CELL_NUMBER);
        size_t words = count_kind(row, CELL_TEXT);
        result.numbers += numbers;
        if (numbers && words < result.words)
            result.words = words;
    }
    return result;
}

/* The delimiter that finds the most numbers wins. But blanks also occur inside cells, so splitting
 * "class 1" in two is no gain: they must fit more rows, or leave fewer words. */
static bool beats(score challenger, score best, char delimiter, char chosen)
{
    if (!best.rows)
        return challenger.rows > 0;
    /* Tabs that find no number may only be some of the blanks between numbers and a label. */
    bool fewer_words =
        best.numbers ? challenger.words < best.words : challenger.words <= (chosen == '\t');
    if (delimiter == ' ' && !fewer_words && challenger.rows <= best.rows)
        return false;
    return challenger.numbers > best.numbers;
}

/* "0,5 cat" is 0.5 and "cat" as well as 0 and "5 cat". */
static bool rivals_commas(const sample *blanks, score challenger, score commas)
{
    if (blanks->delimiter != ' ' || !commas.numbers || challenger.numbers < commas.numbers)
        return false;
    const record *last = &blanks->rows[blanks->count - 1];
    return last->cells[0].kind == CELL_NUMBER && span_has_any(record_span(last, 0), ",");
}

/* Those that are rarer inside cells come first, and win a tie. */
static const char *list_candidates(const hints *given)
{
    if (given->is_list)
        return "\t;,"; /* "big cat" is one cell */
    if (given->earlier.needed == 1 && given->earlier.mark == ',')
        return "\t;| "; /* so is "1,5" */
    return "\t;,| ";
}

pla_status pla_dialect_split(sample *s, source *in, const hints *given)
{
    size_t origin = in->start;
    char chosen = NO_DELIMITER;
    score best = {0};
    if (given->delimiter)
        return pla_sample_take(s, in, origin, given->delimiter);
    TRY(pla_sample_take(s, in, origin, NO_DELIMITER));
    size_t extent = in->start + in->line_length;
    for (const char *next = list_candidates(given); *next; next++) {
        const char alone[] = {*next, '\0'};
        if (!span_has_any((span){in->bytes.data, extent}, *next == ' ' ? " \t" : alone))
            continue;
        TRY(pla_sample_take(s, in, origin, *next));
        score challenger = rate(s);
        if (beats(challenger, best, *next, chosen)) {
            best = challenger;
            chosen = *next;
        } else if (chosen == ',' && rivals_commas(s, challenger, best)) {
            return REFUSE(
                in, s->rows[s->count - 1].line,
                "commas or spaces could separate the columns; say which with --delimiter");
        }
    }
    return chosen == s->delimiter ? PLA_OK : pla_sample_take(s, in, origin, chosen);
}

notation pla_dialect_notation(const sample *s, size_t first, const hints *given)
{
    if (given->mark)
        return (notation){.mark = given->mark, .grouped = true};
    notation point = {0};
    notation comma = {0};
    bool any_point = false;
    for (size_t i = first; i < s->count; i++) {
        for (size_t j = 0; j < s->rows[i].count; j++) {
            span text = record_span(&s->rows[i], j);
            if (s->rows[i].cells[j].kind != CELL_NUMBER ||
                !span_has_any(text, point.mark ? "," : ",."))
                continue;
            readings r = pla_number_readings(text);
            any_point |= r.has_point;
            if (isnan(r.comma))
                point = (notation){.mark = '.', .grouped = point.grouped || r.has_comma};
            else if (isnan(r.point))
                comma = (notation){.mark = ',', .grouped = comma.grouped || r.has_point};
        }
    }
    /* Spreadsheets write semicolons where the comma is the decimal mark. */
    bool continental = s->delimiter == ';';
    if (point.mark)
        return point;
    if (given->earlier.mark == ',' && (continental || comma.mark || !any_point))
        return (notation){.mark = ',', .grouped = continental || comma.grouped};
    return comma.mark ? comma : (notation){.wary = continental && !given->earlier.exists};
}

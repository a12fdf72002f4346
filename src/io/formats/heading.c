/* A header is a row that is unlike those below it. docs/formats.md has the rules as a table. */
#include "io/formats/heading.h"

#include <math.h>

enum {
    /* With fewer rows below, any row may be unlike them. */
    ENOUGH_ROWS = 3,
    /* Samples often start "0,1" or "1,2,3,4". Runs this long are rare. */
    LONG_RUN_FROM_0 = 3,
    LONG_RUN_FROM_1 = 6
};

typedef enum verdict { IS_SAMPLE, IS_HEADER, IS_UNCLEAR } verdict;

/* How the cells of a row compare with those below them. */
typedef struct contrast {
    size_t below; /* rows */
    size_t numbers, words, gaps;
    size_t words_over_numbers, numbers_over_words, integers_over_fractions;
    size_t recurring;    /* words that appear again in their column */
    size_t lone;         /* words that do not, though others there do */
    bool usual_name;     /* a word such as "class" */
    bool recurring_name; /* one that could be a value, or the header of a second, joined file */
    double run_from;     /* if the numbers are integers that go up by one, the first; else NaN */
} contrast;

static bool any_recurs(const sample *s, size_t first, size_t column)
{
    for (size_t i = first; i < s->count; i++)
        if (pla_sample_recurs(s, i, column))
            return true;
    return false;
}

static void compare_word(const sample *s, size_t top, size_t column, census under, contrast *c)
{
    static const char *const usual[] = {"label", "labels",  "class",    "classes", "target",
                                        "y",     "outcome", "category", NULL};
    const record *row = &s->rows[top];
    /* A name may recur too, where files were joined. */
    bool over_numbers = under.numbers > 0 && under.numbers >= under.words;
    bool recurs = !over_numbers && pla_sample_recurs(s, top, column);
    /* "y" is a name above "cat", but may be a value above "n". */
    bool among_letters = row->cells[column].length == 1 && !over_numbers &&
                         (!c->below || column >= row[1].count || row[1].cells[column].length <= 1);
    c->words++;
    c->recurring += recurs;
    c->words_over_numbers += over_numbers;
    c->lone += !recurs && !over_numbers && any_recurs(s, top + 1, column);
    if (pla_text_is_one_of(record_span(row, column), usual)) {
        c->usual_name |= c->words_over_numbers > c->numbers || (!recurs && !among_letters);
        c->recurring_name |= recurs && row->cells[column].length > 1;
    }
}

static void compare_number(const record *row, size_t column, census under, contrast *c)
{
    bool integer = pla_number_is_integer(record_span(row, column));
    if (c->numbers == 0)
        c->run_from = row->cells[column].value;
    if (!integer || row->cells[column].value != c->run_from + (double)c->numbers)
        c->run_from = NAN;
    c->numbers++;
    c->numbers_over_words += (under.words || under.truths) && under.numbers == under.truths &&
                             !is_letter(*record_span(row, column).start);
    c->integers_over_fractions += integer && under.numbers >= ENOUGH_ROWS && !under.integers;
}

static contrast compare(const sample *s, size_t top)
{
    const record *row = &s->rows[top];
    contrast c = {.below = s->count - top - 1};
    for (size_t j = 0; j < row->filled; j++) {
        if (row->cells[j].kind == CELL_MISSING)
            c.gaps += row->cells[j].length > 0;
        else if (row->cells[j].kind == CELL_TEXT)
            compare_word(s, top, j, pla_sample_census(s, top + 1, j), &c);
        else if (c.numbers && isnan(c.run_from))
            c.numbers++; /* only a run needs the comparison */
        else
            compare_number(row, j, pla_sample_census(s, top + 1, j), &c);
    }
    return c;
}

/* Whether the first column could name the rows from `first` on: words or integers, none twice. */
static bool names_rows(const sample *s, size_t first)
{
    census column = pla_sample_census(s, first, 0);
    return first < s->count && column.words + column.integers == s->count - first &&
           !any_recurs(s, first, 0);
}

static verdict judge_words(const contrast *c, const record *row, const hints *given)
{
    if (c->usual_name || c->words_over_numbers > c->recurring)
        return IS_HEADER;
    if (c->words_over_numbers)
        return given->earlier.exists ? IS_HEADER : IS_UNCLEAR;
    if (c->recurring_name && !given->earlier.exists)
        return IS_UNCLEAR;
    if (given->earlier.has_words || c->gaps || 2 * c->words <= row->filled ||
        c->recurring > c->lone)
        return IS_SAMPLE;
    bool stands_out = !c->below || given->earlier.exists || (c->lone && c->below >= ENOUGH_ROWS);
    return !c->recurring && stands_out ? IS_HEADER : IS_UNCLEAR;
}

/* pandas names columns 0, 1, 2 and so on, but a sample can count too. */
static verdict judge_run(const contrast *c, bool last_recurs, const hints *given)
{
    bool from_0 = c->run_from == 0;
    bool is_long = c->numbers >= (from_0 ? LONG_RUN_FROM_0 : LONG_RUN_FROM_1);
    bool unlike = c->integers_over_fractions == c->numbers;
    if (from_0 && (c->words_over_numbers || c->numbers_over_words || c->usual_name))
        return IS_HEADER;
    if (c->below < ENOUGH_ROWS)
        return is_long && !given->earlier.exists ? IS_UNCLEAR : IS_SAMPLE;
    if (from_0 && !c->words && !last_recurs && (is_long || unlike))
        return IS_HEADER;
    return is_long || (unlike && !c->words) ? IS_UNCLEAR : IS_SAMPLE;
}

static verdict judge(const sample *s, size_t top, const hints *given)
{
    const record *row = &s->rows[top];
    contrast c = compare(s, top);
    /* pandas and R leave the cell above their row names empty. */
    if (!row->cells[0].length && !c.recurring && !c.gaps && c.run_from == 0 &&
        c.numbers + c.words + 1 >= s->filled &&
        (c.numbers ? !c.words : !given->earlier.has_words) && names_rows(s, top + 1))
        return IS_HEADER;
    if (!c.numbers)
        return judge_words(&c, row, given);
    if (c.recurring || row->count < s->filled)
        return IS_SAMPLE;
    verdict run = (c.run_from == 0 || c.run_from == 1) && (c.numbers > 1 || c.usual_name)
                      ? judge_run(&c, pla_sample_recurs(s, top, row->filled - 1), given)
                      : IS_SAMPLE;
    if (run != IS_SAMPLE)
        return run;
    if (c.words_over_numbers > c.numbers)
        return IS_HEADER;
    return (c.words_over_numbers || c.usual_name) && !given->earlier.exists ? IS_UNCLEAR
                                                                            : IS_SAMPLE;
}

static bool spells_out(const record *row, const names *list)
{
    size_t same = 0;
    while (same < list->count && same < row->count &&
           span_equal(record_span(row, same), names_at(list, same)))
        same++;
    return same == list->count && same >= row->filled;
}

/* Numbers as names are met in a sample by chance, so they must all be there. */
static bool repeats_earlier_names(const sample *s, size_t top, const hints *given)
{
    const record *row = &s->rows[top];
    const names *needed = given->earlier.needed_names;
    if (!needed || !needed->count)
        return false;
    if (spells_out(row, needed) || spells_out(row, given->earlier.names))
        return true;
    size_t matches = 0;
    for (size_t j = 0; j < row->filled; j++)
        matches += span_equal(record_span(row, j), names_at(needed, 0)) &&
                   row->cells[j].kind == CELL_TEXT && !pla_sample_recurs(s, top, j);
    return matches && !count_kind(row, CELL_NUMBER);
}

static bool has_width(const sample *s, const record *row)
{
    return row->count >= s->filled && row->filled <= s->width && !row->fault;
}

/* A title has the table's width by chance, or because a spreadsheet padded it. It is then alone in
 * its row, or set off from a header by empty cells or an empty line. */
static bool is_wide_title(const sample *s, size_t index, const hints *given)
{
    const record *row = &s->rows[index];
    if (row->cells[0].kind != CELL_TEXT || pla_sample_recurs(s, index, 0))
        return false;
    /* Where words are features, or every row needs an answer, this may be a row with gaps. */
    if (row->filled == 1 && s->filled > 1 && !given->earlier.has_words && !given->streamed)
        return true;
    for (; ++index < s->count && (row->filled < s->filled || row[1].line > row->line + 1); row++) {
        if (row[1].filled >= s->filled && judge(s, index, given) == IS_HEADER)
            return true;
        if (row[1].cells[0].kind != CELL_TEXT)
            break;
    }
    return false;
}

/* No header fits the table, so what lies above it must be shown to hold no data. */
static pla_status look_above(const sample *s, const source *in, heading *found)
{
    for (size_t i = 0; i < found->first; i++) {
        const record *row = &s->rows[i];
        bool last = i + 1 == found->first;
        bool has_number = count_kind(row, CELL_NUMBER) > 0;
        /* A title may hold a comma, but a list of three or more words is a header or a row. */
        bool listed = has_number || (last && row->filled > 2);
        bool prose = s->delimiter == ' ' && row->cells[0].kind == CELL_TEXT &&
                     row->cells[row->count > 1].kind == CELL_TEXT;
        if (last && !has_number && row->filled + 1 == s->filled && row->filled > 1 &&
            names_rows(s, found->first)) {
            found->header = row;
            found->shifted = true;
        } else if (row->fault && has_number) {
            return REFUSE(in, row->line, "%s", row->fault);
        } else if (listed && !prose) {
            return REFUSE(in, row->line,
                          "%zu columns, but the rows below have %zu; if this line is a title, put "
                          "\"# \" before it",
                          row->filled, s->filled);
        }
    }
    const record *comment = &s->comments[found->first];
    if (!found->header && comment->filled == s->filled && !comment->fault &&
        !count_kind(comment, CELL_NUMBER))
        found->header = comment;
    return PLA_OK;
}

static pla_status refuse_unclear(const source *in, const record *row)
{
    static const char question[] =
        "this could be a header or a sample; say which with --header or --no-header";
    if (!count_kind(row, CELL_NUMBER))
        return REFUSE(in, row->line, "%s", question);
    for (size_t j = 0; j < row->filled; j++)
        if (row->cells[j].kind == CELL_TEXT)
            return REFUSE(in, row->line, "\"%s\" in column %zu is not a finite number, so %s",
                          pla_text_show(record_span(row, j)).text, j + 1, question);
    return REFUSE(in, row->line, "the numbers count up, so %s", question);
}

pla_status pla_heading_find(const sample *s, const source *in, const hints *given, heading *found)
{
    size_t top = 0;
    while (top < s->count && (!has_width(s, &s->rows[top]) || is_wide_title(s, top, given)))
        top++;
    *found = (heading){.columns = s->filled};
    if (top == s->count || given->header == PLA_HEADER_NO)
        return PLA_OK;
    const record *row = &s->rows[top];
    verdict kind = repeats_earlier_names(s, top, given) ? IS_HEADER : judge(s, top, given);
    if (given->earlier.headerless && (given->earlier.has_words || count_kind(row, CELL_NUMBER)))
        kind = IS_SAMPLE;
    if (kind == IS_UNCLEAR && given->header == PLA_HEADER_YES)
        kind = IS_HEADER;
    found->first = top;
    if (kind != IS_HEADER)
        TRY(look_above(s, in, found));
    if (found->header)
        return PLA_OK;
    if (kind == IS_HEADER || given->header == PLA_HEADER_YES)
        *found = (heading){top + 1, row->filled > s->filled ? row->filled : s->filled, row, false};
    return kind == IS_UNCLEAR ? refuse_unclear(in, row) : PLA_OK;
}

size_t pla_heading_announced_rows(const sample *s, size_t first)
{
    const record *row = &s->rows[first];
    size_t largest = 0;
    bool gives_width = false;
    for (size_t j = 0; j < row->filled; j++) {
        double value = row->cells[j].value;
        if (!pla_number_is_integer(record_span(row, j)) || value < 1 || value > PLA_MAX_ROWS)
            return 0;
        gives_width |= (size_t)value == s->filled || (size_t)value + 1 == s->filled;
        largest = value > row->cells[largest].value ? j : largest;
    }
    /* A count is out of place: it stands above fractions, or far above its column's numbers. */
    double rows = row->cells[largest].value;
    bool dwarfs = rows > ENOUGH_ROWS * (double)s->filled;
    for (size_t i = first + 1; i < s->count; i++)
        dwarfs &= largest < s->rows[i].count && s->rows[i].cells[largest].value < rows;
    bool over_fractions = false;
    for (size_t j = 0; gives_width && j < row->filled; j++) {
        census under = pla_sample_census(s, first + 1, j);
        over_fractions |= under.numbers >= ENOUGH_ROWS && !under.integers;
    }
    return gives_width && (dwarfs || over_fractions) ? (size_t)rows : 0;
}

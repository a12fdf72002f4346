#include "io/heading.h"

#include "io/labels.h"

typedef enum verdict { IS_SAMPLE, IS_HEADER, IS_UNCLEAR } verdict;

/* How a row compares with those below it. */
typedef struct contrast {
    size_t below;          /* rows */
    size_t numbers;        /* in this row */
    size_t words;          /* likewise */
    size_t words_on_top;   /* words above a column of numbers */
    size_t numbers_on_top; /* numbers above a column of words */
    bool word_recurs;      /* a word appears again in its column, as a label would */
    bool lone_word;        /* a word does not, though others in its column do */
    bool last_recurs;
    bool last_differs; /* the last number is whole, and nothing below it is written so */
    bool label_word;   /* a word such as "class" */
    bool ascending;    /* the numbers go up */
    bool consecutive;  /* they are whole, and go up by one */
    double lowest;
    size_t whole_below; /* whole numbers below this row's numbers */
    size_t other_below;
} contrast;

static bool is_whole(const record *row, size_t column)
{
    span text = record_span(row, column);
    for (size_t i = 0; i < text.length; i++)
        if (!is_digit(text.start[i]) && (i > 0 || (*text.start != '-' && *text.start != '+')))
            return false;
    return row->cells[column].kind == CELL_NUMBER;
}

static bool recurs(const sample *s, size_t top, size_t column)
{
    const record *row = &s->rows[top];
    for (size_t i = top + 1; i < s->count && column < row->count; i++) {
        const record *other = &s->rows[i];
        if (column >= other->count)
            continue;
        const cell *a = &row->cells[column];
        const cell *b = &other->cells[column];
        if (a->kind == CELL_NUMBER
                ? b->kind == CELL_NUMBER && a->value == b->value
                : span_equal(record_span(row, column), record_span(other, column)))
            return true;
    }
    return false;
}

static void compare_column(const sample *s, size_t top, size_t column, contrast *c)
{
    const record *row = &s->rows[top];
    size_t kinds[CELL_MISSING + 1] = {0};
    size_t whole = 0;
    for (size_t i = top + 1; i < s->count; i++) {
        if (column < s->rows[i].count) {
            kinds[s->rows[i].cells[column].kind]++;
            whole += is_whole(&s->rows[i], column);
        }
    }
    if (row->cells[column].kind == CELL_NUMBER) {
        c->numbers_on_top += kinds[CELL_TEXT] > 0 && kinds[CELL_NUMBER] == 0;
        if (column + 1 < row->filled) {
            c->whole_below += whole;
            c->other_below += kinds[CELL_NUMBER] - whole;
        } else {
            c->last_differs = c->below >= 3 && whole == 0;
        }
        return;
    }
    bool usual = pla_labels_are_named(record_span(row, column));
    if (recurs(s, top, column)) {
        c->word_recurs = true;
        c->label_word |= usual;
    } else if (kinds[CELL_NUMBER] > 0 && kinds[CELL_NUMBER] >= kinds[CELL_TEXT]) {
        c->words_on_top++;
        c->label_word |= usual;
    } else if (c->below && column < row[1].count) {
        /* "y" is a name above "cat", but a class above "n". */
        c->label_word |=
            usual && (row->cells[column].length > 1 || row[1].cells[column].length > 1);
        c->lone_word |= recurs(s, top + 1, column);
    }
}

static contrast compare(const sample *s, size_t top)
{
    const record *row = &s->rows[top];
    contrast c = {.below = s->count - top - 1, .ascending = true, .consecutive = true};
    double previous = 0;
    for (size_t j = 0; j < row->filled; j++) {
        const cell *here = &row->cells[j];
        if (here->kind == CELL_MISSING)
            continue;
        compare_column(s, top, j, &c);
        if (here->kind == CELL_TEXT) {
            c.words++;
            continue;
        }
        if (c.numbers++ == 0)
            c.lowest = here->value;
        else
            c.ascending &= here->value > previous;
        c.consecutive &= is_whole(row, j) && here->value == c.lowest + (double)(c.numbers - 1);
        previous = here->value;
    }
    c.last_recurs = row->filled && recurs(s, top, row->filled - 1);
    return c;
}

/* pandas names columns 0, 1, 2 and so on, but a sample can count too. */
static verdict judge_counting(const contrast *c, bool has_schema)
{
    bool stands_out = c->below >= 3 && c->other_below > 3 * c->whole_below;
    bool from_zero = c->lowest == 0;
    if (c->below && (c->words_on_top || c->numbers_on_top || c->label_word) && from_zero)
        return IS_HEADER;
    if (from_zero && stands_out && c->last_differs)
        return IS_HEADER;
    if (from_zero && !c->last_recurs && c->numbers >= 3 && (stands_out || c->below >= 8))
        return IS_HEADER;
    if (from_zero && c->last_differs)
        return IS_UNCLEAR;
    if (stands_out && (from_zero || c->numbers >= 3))
        return IS_UNCLEAR;
    if (has_schema && c->below < 3)
        return IS_SAMPLE;
    if (from_zero && c->numbers >= 8 && !c->last_recurs && c->below >= 3)
        return IS_HEADER;
    return c->numbers >= (from_zero ? 3U : 6U) ? IS_UNCLEAR : IS_SAMPLE;
}

static verdict judge_words(const contrast *c, const record *row, bool has_schema)
{
    if (c->words_on_top)
        return c->word_recurs && c->words_on_top == 1 && !c->label_word && !has_schema ? IS_UNCLEAR
                                                                                       : IS_HEADER;
    /* "?,?,cat" is a sample, and so is a row of letters among others. */
    return c->word_recurs || 2 * c->words <= row->filled ? IS_SAMPLE : IS_HEADER;
}

/* pandas and R leave the cell above their row names empty. Those are words or whole numbers. */
static bool is_above_index(const sample *s, size_t top)
{
    if (s->rows[top].cells[0].length || top + 1 == s->count)
        return false;
    for (size_t i = top + 1; i < s->count; i++)
        if ((s->rows[i].cells[0].kind != CELL_TEXT && !is_whole(&s->rows[i], 0)) || recurs(s, i, 0))
            return false;
    return true;
}

static verdict judge(const sample *s, size_t top, bool has_schema)
{
    const record *row = &s->rows[top];
    contrast c = compare(s, top);
    bool named = !c.word_recurs && (!c.numbers || !c.words || c.words_on_top || c.label_word);
    if (named && c.consecutive && c.lowest == 0 && c.numbers + c.words + 1 == s->filled &&
        is_above_index(s, top))
        return IS_HEADER;
    if (c.numbers == 0)
        return judge_words(&c, row, has_schema);
    if (c.word_recurs || row->count < s->filled)
        return IS_SAMPLE;
    if (c.consecutive && (c.numbers >= 2 || c.label_word) && (c.lowest == 0 || c.lowest == 1)) {
        verdict counting = judge_counting(&c, has_schema);
        if (counting != IS_SAMPLE)
            return counting;
    }
    if (c.words_on_top > c.numbers)
        return IS_HEADER;
    if (has_schema)
        return IS_SAMPLE;
    bool odd_word = c.label_word || (c.lone_word && c.below >= 8 && c.ascending && c.numbers >= 3);
    return c.words_on_top || odd_word ? IS_UNCLEAR : IS_SAMPLE;
}

/* Whether the first column holds text, or whole numbers that go up, from row `first` on. */
static bool names_rows(const sample *s, size_t first)
{
    const cell *previous = NULL;
    for (size_t i = first; i < s->count; i++) {
        const cell *c = s->rows[i].cells;
        if (c->quoted || c->kind == CELL_TEXT)
            continue;
        if (!is_whole(&s->rows[i], 0) || (previous && c->value <= previous->value))
            return false;
        previous = c;
    }
    return true;
}

static bool has_number(const record *row)
{
    for (size_t j = 0; j < row->count; j++)
        if (row->cells[j].kind == CELL_NUMBER)
            return true;
    return false;
}

/* Whether a row is shaped like the table. A spreadsheet pads a title with empty cells. */
static bool fits(const sample *s, size_t index)
{
    const record *row = &s->rows[index];
    if (row->count < s->filled || row->filled > s->width || row->fault)
        return row->cells[0].kind == CELL_NUMBER && s->delimiter != ' ';
    bool padded = row->filled < s->filled && row->cells[0].kind == CELL_TEXT &&
                  (row->filled == 1 || 2 * row->filled <= s->filled || has_number(row));
    /* A title can have the table's width by chance, but then a gap and a header follow it. */
    if (index + 1 < s->count && row[1].line > row->line + 1 && row->cells[0].kind == CELL_TEXT &&
        !recurs(s, index, 0) && row[1].filled == s->filled &&
        (s->delimiter == ' ' || !has_number(row + 1)) && judge(s, index + 1, false) == IS_HEADER)
        return false;
    if (!padded || recurs(s, index, 0))
        return true;
    /* A name with a number, such as "Year,2024,,", is a title only above a header. */
    return has_number(row) && (index + 1 == s->count || has_number(&s->rows[index + 1]));
}

static bool repeats_names(const record *row, const pla_schema *known)
{
    if (!known || !known->names.count)
        return false;
    size_t at = 0;
    for (size_t k = 0; k < known->features; k++, at++) {
        span name = names_at(&known->names, pla_schema_column(known, k));
        while (at < row->count && !span_equal(name, record_span(row, at)))
            at++;
        if (at >= row->count)
            return false;
    }
    /* Numbers as names are met in a sample by chance, so the whole header must be there. */
    return !has_number(row) || known->label == NO_COLUMN || row->filled == known->features ||
           (known->label < row->count &&
            span_equal(names_at(&known->names, known->label), record_span(row, known->label)));
}

/* No header fits the table, so what lies above it must be shown to hold no data. */
static pla_status look_above(const sample *s, const source *in, heading *found)
{
    const record *comment = &s->comments[found->first];
    for (size_t i = 0; i < found->first; i++) {
        const record *row = &s->rows[i];
        bool last = i + 1 == found->first;
        bool prose = s->delimiter == ' ' && row->cells[0].kind == CELL_TEXT &&
                     row->cells[row->count > 1].kind == CELL_TEXT;
        if (last && !has_number(row) && row->filled + 1 == s->filled && row->filled > 1 &&
            names_rows(s, found->first)) {
            found->header = row;
            found->shifted = true;
        } else if (row->fault && has_number(row)) {
            return REFUSE(in, row->line, "%s", row->fault);
        } else if (!prose && (has_number(row) || (last && row->filled > 2))) {
            return REFUSE(in, row->line,
                          "%zu columns, but the rows below have %zu; if this line is a title, put "
                          "# before it",
                          row->filled, s->filled);
        }
    }
    if (!found->header && comment->filled == s->filled && !comment->fault && !has_number(comment))
        found->header = comment;
    return PLA_OK;
}

static pla_status refuse_unclear(const source *in, const record *row)
{
    static const char question[] =
        "this could be a header or a sample; say which with --header or --no-header";
    for (size_t j = 0; j < row->filled; j++)
        if (row->cells[j].kind == CELL_TEXT)
            return REFUSE(in, row->line, "\"%s\" in column %zu is not a finite number, so %s",
                          pla_text_show(record_span(row, j)).text, j + 1, question);
    return REFUSE(in, row->line, "the numbers count up, so %s", question);
}

pla_status pla_heading_find(const sample *s, const source *in, pla_header wish,
                            const pla_schema *known, heading *found)
{
    size_t top = 0;
    while (top < s->count && !fits(s, top))
        top++;
    *found = (heading){.first = top < s->count ? top : 0, .columns = s->filled};
    if (top == s->count || wish == PLA_HEADER_NO) {
        found->first = 0;
        return PLA_OK;
    }
    const record *row = &s->rows[top];
    verdict kind = repeats_names(row, known) ? IS_HEADER : judge(s, top, known != NULL);
    if (known && known->headerless && has_number(row))
        kind = IS_SAMPLE;
    if (kind != IS_HEADER) {
        pla_status above = look_above(s, in, found);
        if (wish == PLA_HEADER_AUTO || (found->header && kind == IS_SAMPLE))
            TRY(above);
        if (found->header && (wish == PLA_HEADER_AUTO || kind == IS_SAMPLE))
            return PLA_OK;
    }
    if (kind == IS_HEADER || wish == PLA_HEADER_YES) {
        *found = (heading){top + 1, row->filled > s->filled ? row->filled : s->filled, row, false};
    } else if (kind == IS_UNCLEAR) {
        return refuse_unclear(in, row);
    }
    return PLA_OK;
}

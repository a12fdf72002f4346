#include "io/formats/record.h"

#include "io/formats/scan.h"

#include <pla/io.h>

typedef struct splitter {
    source *in;
    record *row;
    const char *text;
    const char *at;
    const char *end; /* readable, and never a blank or a quote */
    char delimiter;
    char mark;
    bool has_number;
} splitter;

static bool is_delimiter(const splitter *s, char c)
{
    return s->delimiter == ' ' ? is_blank(c) : c == s->delimiter;
}

static const char *skip_padding(const splitter *s, const char *at)
{
    while (is_blank(*at) && (*at != s->delimiter || *at == ' '))
        at++;
    return at;
}

/* Ends the cell at `at` if only padding or a comment lies between there and the next. */
static inline bool end_cell(splitter *s, const char *at)
{
    if (at == s->end || (*at == s->delimiter && *at != ' ')) {
        s->at = at;
        return true;
    }
    const char *next = skip_padding(s, at);
    if (next > at && *next == '#' && s->delimiter != ' ')
        next = s->end;
    if (next < s->end && *next != s->delimiter && (s->delimiter != ' ' || next == at))
        return false;
    s->at = next;
    return true;
}

static void set_text(const splitter *s, cell *c, const char *start, const char *end)
{
    span text = pla_text_trim((span){start, (size_t)(end - start)});
    c->start = (uint32_t)(text.start - s->text);
    c->length = (uint32_t)text.length;
}

/* Where blanks do not separate cells, text keeps its '#': "Plant # 1" is a name. */
static bool starts_comment(const splitter *s, const char *at)
{
    return *at == '#' && s->delimiter == ' ' && s->has_number && is_blank(at[-1]) &&
           is_blank(at[1]);
}

static void split_text(splitter *s, cell *c)
{
    const char *start = s->at;
    const char *at = start;
    while (at < s->end && !is_delimiter(s, *at) && !starts_comment(s, at))
        at++;
    set_text(s, c, start, at);
    s->at = *at == '#' ? s->end : at;
}

static pla_status split_quoted(splitter *s, cell *c)
{
    size_t first = (size_t)(s->at - s->text) + 1;
    size_t at = first;
    c->quoted = c->escaped = true;
    for (;;) {
        const char *quote = memchr(s->text + at, '"', (size_t)(s->end - s->text) - at);
        if (quote && quote[1] == '"') {
            at = (size_t)(quote - s->text) + 2;
            continue;
        }
        if (quote) {
            set_text(s, c, s->text + first, quote);
            if (end_cell(s, quote + 1))
                return PLA_OK;
            s->row->fault = "text follows a closing quote; write a quote inside quotes as \"\"";
            break;
        }
        bool found = false;
        at = s->in->line_length;
        if (!s->row->comment)
            TRY(pla_source_join_line(s->in, &found));
        s->text = source_bytes(s->in);
        s->end = s->text + s->in->line_length;
        if (!found) {
            s->row->fault = "a quote is never closed";
            break;
        }
    }
    s->at = s->end;
    return PLA_OK;
}

static bool split_number(splitter *s, cell *c)
{
    const char *start = s->at;
    const char *end = scan_number(start, s->end, s->mark, &c->value);
    if (!end || !end_cell(s, end))
        return false;
    c->kind = CELL_NUMBER;
    c->start = (uint32_t)(start - s->text);
    c->length = (uint32_t)(end - start);
    s->has_number = true;
    return true;
}

static pla_status split(splitter *s, buffer *cells)
{
    size_t count = 0;
    size_t filled = 0;
    for (;;) {
        cell *c = buffer_extend(cells, sizeof *c);
        if (!c)
            return source_out_of_memory(s->in);
        *c = (cell){0};
        s->at = skip_padding(s, s->at);
        if (*s->at == '"')
            TRY(split_quoted(s, c));
        else if (!split_number(s, c))
            split_text(s, c);
        count++;
        filled = c->length ? count : filled;
        if (s->at == s->end)
            break;
        s->at += s->delimiter != ' ';
    }
    /* A lone "" is how pandas writes a missing value in a file of one column. */
    s->row->cells = (cell *)((char *)cells->data + cells->size) - count;
    if (count == 1 && s->row->cells->quoted)
        filled = 1;
    s->row->text = s->text;
    s->row->count = s->delimiter == ' ' ? filled : count;
    s->row->filled = filled;
    return PLA_OK;
}

/* A spreadsheet's error values also start with '#', and their rows must not vanish. */
static bool is_comment(const char *text)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!",
                                         "#NUM!", "#NAME?",  "#NULL!"};
    if (*text != '#')
        return false;
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (strncmp(text, errors[i], strlen(errors[i])) == 0)
            return false;
    return true;
}

pla_status pla_record_next(source *in, char delimiter, char mark, buffer *cells, record *row)
{
    size_t used = cells->size;
    do {
        bool found = false;
        TRY(pla_source_next_line(in, &found));
        *row = (record){.line = in->line};
        cells->size = used;
        if (!found)
            return PLA_OK;
        span line = source_text(in);
        splitter s = {in,        row,  line.start, line.start, line.start + line.length,
                      delimiter, mark, false};
        /* The comma of "1,5" separates cells wherever it can. */
        if (mark == delimiter)
            s.mark = 0;
        s.at = skip_padding(&s, s.at);
        row->comment = is_comment(s.at);
        s.at += row->comment;
        TRY(split(&s, cells));
        row->offset = in->start;
    } while (!row->filled && (row->comment || (!row->fault && row->count < 2)));
    row->count += row->count == 0;
    return PLA_OK;
}

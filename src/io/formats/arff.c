/* Weka's ARFF: attributes are declared, and then rows follow, in full or as {index value, ...}. */
#include "io/decimal.h"
#include "io/formats/table.h"

typedef struct arff {
    buffer text;     /* the texts of `defaults`, and then of the row's cells, without quoting */
    size_t kept;     /* the bytes that belong to `defaults` */
    buffer defaults; /* cell: what each column holds where a sparse row omits it */
    buffer nominal;  /* bool, for each column */
    buffer implied;  /* uint32_t: the nominal columns, whose default is a value like any other */
    cell *cells;     /* the defaults, but at `indexes` */
    uint32_t *indexes;
    size_t stored;
    size_t next_implied;
    const char *at, *end; /* what is left of the line */
} arff;

static void release(void *state)
{
    arff *a = state;
    free(a->text.data);
    free(a->defaults.data);
    free(a->nominal.data);
    free(a->implied.data);
    free(a->cells);
    free(a->indexes);
    free(a);
}

/* The next line that is not empty or a comment, or an empty span at the end. */
static pla_status next_content(source *in, span *line)
{
    bool found = true;
    do {
        TRY(pla_source_next_line(in, &found));
        *line = pla_text_trim(source_text(in));
    } while (found && (!line->length || *line->start == '%'));
    return PLA_OK;
}

static bool starts_with(span line, const char *keyword)
{
    const char *const words[] = {keyword, NULL};
    return pla_text_is_one_of(word_at(line.start, span_end(line)), words);
}

pla_status pla_arff_detect(table *t, bool *found)
{
    span line;
    TRY(next_content(&t->source, &line));
    *found = starts_with(line, "@relation") || starts_with(line, "@attribute");
    return PLA_OK;
}

static bool at_end(arff *a)
{
    a->at = skip_blanks(a->at);
    return a->at >= a->end || *a->at == '%';
}

static bool accept(arff *a, char c)
{
    bool found = !at_end(a) && *a->at == c;
    a->at += found;
    return found;
}

static pla_status copy_quoted(table *t, char *plain, size_t *length)
{
    static const char escapes[] = "n\nr\rt\t";
    arff *a = t->state;
    char quote = *a->at++;
    for (; a->at < a->end && *a->at != quote; a->at++) {
        bool escaped = *a->at == '\\' && a->at + 1 < a->end;
        a->at += escaped;
        const char *letter = escaped && is_letter(*a->at) ? strchr(escapes, *a->at) : NULL;
        plain[(*length)++] = *(letter ? letter + 1 : a->at);
    }
    return accept(a, quote) ? PLA_OK
                            : REFUSE(&t->source, t->source.line, "a quote is never closed");
}

/* Reads a quoted text, or a bare one up to one of `stops`. */
static pla_status read_cell(table *t, const char *stops, cell *c)
{
    arff *a = t->state;
    size_t length = 0;
    bool empty = at_end(a);
    char *plain = buffer_reserve(&a->text, empty ? 0 : (size_t)(a->end - a->at));
    if (!plain)
        return source_out_of_memory(&t->source);
    *c = (cell){.start = (uint32_t)a->text.size, .quoted = *a->at == '\'' || *a->at == '"'};
    if (c->quoted) {
        TRY(copy_quoted(t, plain, &length));
    } else if (!empty) {
        span bare = {a->at, strcspn(a->at, stops)};
        a->at = span_end(bare);
        bare = pla_text_trim(bare);
        length = bare.length;
        memcpy(plain, bare.start, length);
    }
    if (a->text.size + length > PLA_MAX_LINE)
        return REFUSE_AS(PLA_ERROR_LIMIT, &t->source, t->source.line,
                         "the row is longer than the limit of %zu bytes", PLA_MAX_LINE);
    c->length = (uint32_t)length;
    a->text.size += length;
    if (length && pla_parse_double(plain, plain + length, '.', &c->value) == plain + length)
        c->kind = CELL_NUMBER;
    return PLA_OK;
}

static pla_status read_value(table *t, cell *c)
{
    return read_cell(t, ",\t}%\r\n", c);
}

static span text_of(const arff *a, cell c)
{
    return (span){(const char *)a->text.data + c.start, c.length};
}

/* {0, 1} is how wide, sparse files declare their indicators, and those need no encoding. */
static pla_status read_nominal(table *t, cell *first, bool *nominal)
{
    arff *a = t->state;
    size_t count = 0;
    bool indicator = true;
    TRY(read_value(t, first));
    size_t kept = a->text.size;
    for (cell value = *first;; count++) {
        indicator &= value.kind == CELL_NUMBER && value.value == (double)count;
        if (!accept(a, ','))
            break;
        TRY(read_value(t, &value));
    }
    a->text.size = kept;
    first->quoted = true;
    *nominal = !indicator || count != 1;
    return accept(a, '}') ? PLA_OK
                          : REFUSE(&t->source, t->source.line, "the list of values lacks its }");
}

static pla_status read_attribute(table *t)
{
    static const char *const plain[] = {"numeric", "real", "integer", "string", "date", NULL};
    arff *a = t->state;
    cell name;
    TRY(read_cell(t, " \t{\r\n", &name));
    if (!pla_text_is_utf8(text_of(a, name)))
        return REFUSE(&t->source, t->source.line, "\"%s\" " NOT_UTF8,
                      pla_text_show(text_of(a, name)).text);
    if (!pla_names_add(&t->names, text_of(a, name)))
        return source_out_of_memory(&t->source);
    a->text.size = name.start;
    cell omitted = {.length = 1, .kind = CELL_NUMBER}; /* the "0" that starts the text */
    bool nominal = false;
    if (accept(a, '{')) {
        TRY(read_nominal(t, &omitted, &nominal));
    } else {
        span type = {a->at, strcspn(a->at, " \t[%\r\n")};
        if (!pla_text_is_one_of(type, plain))
            return REFUSE(&t->source, t->source.line,
                          "the type \"%s\" is not read, only numeric, {...}, string and date",
                          pla_text_show(type).text);
    }
    uint32_t column = (uint32_t)t->columns++;
    if (!buffer_append(&a->defaults, &omitted, sizeof omitted) ||
        !buffer_append(&a->nominal, &nominal, sizeof nominal) ||
        (nominal && !buffer_append(&a->implied, &column, sizeof column)))
        return source_out_of_memory(&t->source);
    return PLA_OK;
}

static pla_status read_entry(table *t, size_t column)
{
    arff *a = t->state;
    cell *c = &a->cells[column];
    a->indexes[a->stored++] = (uint32_t)column;
    TRY(read_value(t, c));
    /* Only "?" is missing here: a declared value may be "NA". */
    c->quoted |= t->nominal[column] && !span_equal(text_of(a, *c), span_of("?"));
    return PLA_OK;
}

static pla_status read_full_row(table *t)
{
    arff *a = t->state;
    do {
        TRY(read_entry(t, a->stored));
        (void)accept(a, ',');
    } while (a->stored < t->columns && !at_end(a));
    if (a->stored < t->columns)
        return REFUSE(&t->source, t->source.line, "%zu values, but %zu attributes are declared",
                      a->stored, t->columns);
    return PLA_OK;
}

/* Lists the nominal columns before `column` that the row omits. */
static void add_implied(arff *a, size_t column)
{
    const uint32_t *implied = a->implied.data;
    size_t count = a->implied.size / sizeof *implied;
    for (; a->next_implied < count && implied[a->next_implied] <= column; a->next_implied++)
        if (implied[a->next_implied] < column)
            a->indexes[a->stored++] = implied[a->next_implied];
}

static pla_status read_sparse_row(table *t)
{
    arff *a = t->state;
    a->next_implied = 0;
    for (size_t least = 0; !accept(a, '}'); (void)accept(a, ',')) {
        char *end = NULL;
        unsigned long long column = is_digit(*a->at) ? strtoull(a->at, &end, 10) : t->columns;
        if (column < least || column >= t->columns || !end || !is_blank(*end))
            return REFUSE(&t->source, t->source.line,
                          "a sparse row must be {index value, ...}, with ascending indexes from 0 "
                          "to %zu",
                          t->columns - 1);
        a->at = end;
        add_implied(a, (size_t)column);
        TRY(read_entry(t, (size_t)column));
        least = (size_t)column + 1;
    }
    add_implied(a, t->columns);
    (void)accept(a, ',');
    return PLA_OK;
}

static pla_status next_row(table *t, record *row)
{
    arff *a = t->state;
    span line;
    TRY(next_content(&t->source, &line));
    *row = (record){.line = t->source.line};
    if (!line.length)
        return PLA_OK;
    for (; a->stored > 0; a->stored--) {
        uint32_t column = a->indexes[a->stored - 1];
        a->cells[column] = ((const cell *)a->defaults.data)[column];
    }
    a->text.size = a->kept;
    a->at = line.start;
    a->end = span_end(line);
    TRY(accept(a, '{') ? read_sparse_row(t) : read_full_row(t));
    if (accept(a, '{'))
        return REFUSE(&t->source, row->line, "a row's {weight} is not read; remove the weights");
    if (!at_end(a))
        return REFUSE(&t->source, row->line, "more values than the %zu attributes declared",
                      t->columns);
    *row = (record){a->text.data,         row->line,  a->cells,
                    t->columns,           t->columns, .stored = a->stored,
                    .indexes = a->indexes};
    return PLA_OK;
}

static pla_status read_declarations(table *t)
{
    arff *a = t->state;
    for (;;) {
        span line;
        TRY(next_content(&t->source, &line));
        a->end = span_end(line);
        a->at = span_end(word_at(line.start, a->end));
        if (starts_with(line, "@data") && t->columns)
            return PLA_OK;
        if (starts_with(line, "@attribute"))
            TRY(read_attribute(t));
        else if (!starts_with(line, "@relation"))
            return REFUSE(&t->source, t->source.line,
                          "an ARFF file must have @attribute lines, then @data, and then its rows");
    }
}

/* After the declarations. Fails if memory is short. */
static bool start_rows(arff *a, size_t columns)
{
    a->kept = a->text.size;
    a->cells = malloc(a->defaults.size);
    a->indexes = calloc(columns, sizeof *a->indexes);
    if (a->cells)
        memcpy(a->cells, a->defaults.data, a->defaults.size);
    return a->cells && a->indexes;
}

static bool fork_table(table *copy)
{
    const arff *a = copy->state;
    arff *own = table_start(copy, sizeof *own, next_row, release);
    return own && buffer_append(&own->text, a->text.data, a->kept) &&
           buffer_append(&own->defaults, a->defaults.data, a->defaults.size) &&
           buffer_append(&own->implied, a->implied.data, a->implied.size) &&
           start_rows(own, copy->columns);
}

pla_status pla_arff_open(table *t)
{
    source *in = &t->source;
    arff *a = table_start(t, sizeof *a, next_row, release);
    if (!a || !buffer_append(&a->text, "0", 1))
        return source_out_of_memory(in);
    TRY(read_declarations(t));
    if (!start_rows(a, t->columns))
        return source_out_of_memory(in);
    t->fork = fork_table;
    t->nominal = a->nominal.data;
    a->nominal = (buffer){0};
    t->notation.mark = '.';
    span first;
    TRY(next_content(in, &first));
    t->columns = first.length ? t->columns : 0;
    t->sparse = first.length && *first.start == '{';
    pla_source_seek(in, in->start, in->line);
    return PLA_OK;
}

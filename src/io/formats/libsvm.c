/* The LIBSVM or SVMlight format: a label, then index:value pairs. */
#include "io/formats/scan.h"
#include "io/formats/table.h"

#include <math.h>

enum {
    /* Rows without pairs show no format, so the search goes on, but holds only so many bytes. */
    SEARCH_BYTES = 1 << 20,
    /* One broken row, or three, should still get this format's message. */
    MOST_OTHER_LINES = 4
};

typedef struct libsvm {
    cell first;
    buffer indexes, values;
} libsvm;

static void release(void *state)
{
    libsvm *l = state;
    free(l->indexes.data);
    free(l->values.data);
    free(l);
}

static bool is_query(const char *at)
{
    return strncmp(at, "qid:", strlen("qid:")) == 0;
}

/* The next line that has more than a comment, without it, or an empty span at the end. */
static pla_status next_content(source *in, span *content)
{
    bool found = true;
    *content = (span){"", 0};
    while (found && !content->length) {
        TRY(pla_source_next_line(in, &found));
        span line = source_text(in);
        const char *comment = memchr(line.start, '#', line.length);
        *content = pla_text_trim(
            (span){line.start, comment ? (size_t)(comment - line.start) : line.length});
    }
    return PLA_OK;
}

/* Loose, so that a broken pair gets this format's message, but false for "12:30:05"
 * or "12:30,5". */
static bool resembles_pair(span word)
{
    size_t index = is_query(word.start) ? strlen("qid") : strspn(word.start, "+-0123456789");
    return index > 0 && index < word.length && word.start[index] == ':' &&
           !span_has_any((span){word.start + index + 1, word.length - index - 1}, ":,;|");
}

static bool resembles_row(span line)
{
    const char *end = line.start + line.length;
    span word = word_at(line.start, end);
    bool paired = resembles_pair(word);
    if (span_has_any(word, ",;|") && strspn(word.start, "0123456789,") < word.length)
        return false;
    while (word.start + word.length < end) {
        word = word_at(skip_blanks(word.start + word.length), end);
        paired = resembles_pair(word);
        if (!paired)
            break;
    }
    return paired;
}

pla_status pla_libsvm_detect(table *t, bool *found)
{
    size_t lines = 0;
    size_t others = 0; /* lines that are more than one word */
    *found = false;
    while (!*found && others < MOST_OTHER_LINES && (!lines || t->source.start < SEARCH_BYTES)) {
        span line;
        TRY(next_content(&t->source, &line));
        if (!line.length)
            break;
        lines++;
        *found = resembles_row(line);
        others += span_has_any(line, " \t,;|");
    }
    *found |= !others && t->hints.earlier.has_pairs && t->hints.earlier.needed > 1;
    return PLA_OK;
}

static pla_status read_odd_value(const source *in, span pair, const char *at, double *value)
{
    span text = {at, (size_t)(pair.start + pair.length - at)};
    notation style = {.mark = '.'};
    *value = NAN;
    if (text.length && pla_number_is_missing(text))
        return PLA_OK;
    const char *cause = pla_number_read(text, &style, value);
    return cause ? REFUSE(in, in->line, "the value in \"%s\" %s", pla_text_show(pair).text, cause)
                 : PLA_OK;
}

/* Reads the pair at `*at`, and moves past it. */
static pla_status read_pair(const source *text, const char **at, const char *end, size_t *index,
                            double *value)
{
    const char *digits = *at + (**at == '+');
    const char *colon = digits;
    size_t number = 0;
    for (; is_digit(*colon) && number <= PLA_MAX_FEATURES; colon++)
        number = number * 10 + (size_t)(*colon - '0');
    if (number > PLA_MAX_FEATURES)
        return REFUSE_AS(PLA_ERROR_LIMIT, text, text->line,
                         "the index in \"%s\" is past the limit of %zu features",
                         pla_text_show(word_at(*at, end)).text, PLA_MAX_FEATURES);
    if (colon == digits || *colon != ':')
        return REFUSE(text, text->line, "\"%s\" is not index:value, with an index of 0 or more",
                      pla_text_show(word_at(*at, end)).text);
    const char *stop = scan_number(colon + 1, end, '.', value);
    if (!stop || (stop < end && !is_blank(*stop))) {
        span pair = word_at(*at, end);
        TRY(read_odd_value(text, pair, colon + 1, value));
        stop = pair.start + pair.length;
    }
    *index = number;
    *at = stop;
    return PLA_OK;
}

static pla_status read_pairs(table *t, const char *at, const char *end, record *row)
{
    libsvm *l = t->state;
    size_t most = (size_t)(end - at) / strlen("1:1") + 1;
    uint32_t *indexes = buffer_reserve(&l->indexes, most * sizeof *indexes);
    double *values = buffer_reserve(&l->values, most * sizeof *values);
    if (!indexes || !values)
        return source_out_of_memory(&t->source);
    size_t count = 0;
    for (size_t least = 0; (at = skip_blanks(at)) < end; count++) {
        size_t index = 0;
        TRY(read_pair(&t->source, &at, end, &index, &values[count]));
        if (index < least)
            return REFUSE(&t->source, row->line, "index %zu follows %zu, but indexes must ascend%s",
                          index, least - 1,
                          count == 1 && !l->first.length ? "; " NO_LABEL_WEIGHTS : "");
        indexes[count] = (uint32_t)index;
        least = index + 1;
    }
    row->indexes = indexes;
    row->values = values;
    row->stored = count;
    return PLA_OK;
}

static pla_status next_row(table *t, record *row)
{
    libsvm *l = t->state;
    span line;
    TRY(next_content(&t->source, &line));
    *row = (record){line.start, t->source.line, &l->first, .count = line.length > 0, .filled = 1};
    if (!line.length)
        return PLA_OK;
    const char *end = span_end(line);
    span first = word_at(line.start, end);
    bool paired = span_has_any(first, ":");
    if (paired && *first.start == '-')
        return REFUSE(&t->source, row->line, "\"%s\" is not index:value; " NO_LABEL_WEIGHTS,
                      pla_text_show(first).text);
    l->first.length = paired ? 0 : (uint32_t)first.length;
    const char *at = skip_blanks(line.start + l->first.length);
    if (at < end && is_query(at))
        at += word_at(at, end).length;
    return read_pairs(t, at < end ? at : end, end, row);
}

static bool fork_table(table *copy)
{
    return table_start(copy, sizeof(libsvm), next_row, release) != NULL;
}

pla_status pla_libsvm_open(table *t)
{
    t->kind = TABLE_OF_PAIRS;
    t->sparse = true;
    t->fork = fork_table;
    return fork_table(t) ? PLA_OK : source_out_of_memory(&t->source);
}

/* The LIBSVM or SVMlight format: a label, then index:value pairs. */
#include "io/input.h"
#include "io/sample.h"
#include "io/scan.h"

#include <math.h>

static const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

static span word_at(const char *at, const char *end)
{
    const char *stop = at;
    while (stop < end && !is_blank(*stop))
        stop++;
    return (span){at, (size_t)(stop - at)};
}

static bool has_any(span word, const char *characters)
{
    for (; *characters; characters++)
        if (memchr(word.start, *characters, word.length))
            return true;
    return false;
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
    size_t index = is_query(word.start) ? strlen("qid") : strspn(word.start, "-0123456789");
    return index > 0 && index < word.length && word.start[index] == ':' &&
           !has_any((span){word.start + index + 1, word.length - index - 1}, ":,;|");
}

static bool resembles_row(span line)
{
    const char *end = line.start + line.length;
    span word = word_at(line.start, end);
    bool paired = resembles_pair(word);
    if (has_any(word, ",;|") && strspn(word.start, "0123456789,") < word.length)
        return false;
    while (word.start + word.length < end) {
        word = word_at(skip_blanks(word.start + word.length), end);
        paired = resembles_pair(word);
        if (!paired)
            break;
    }
    return paired;
}

pla_status pla_libsvm_detect(input *in, bool *found)
{
    source *text = &in->source;
    size_t origin = text->start;
    size_t lines = 0;
    size_t others = 0; /* lines that are more than a label */
    *found = false;
    if (in->options.delimiter || in->purpose == TO_LABEL)
        return PLA_OK;
    while (!*found && others < 4 && (!lines || text->start < (size_t)16 * SAMPLE_BYTES)) {
        span line;
        TRY(next_content(text, &line));
        if (!line.length)
            break;
        lines++;
        *found = resembles_row(line);
        others += has_any(line, " \t,;|");
    }
    /* Rows with no features show no format, but the model's is the likely one. */
    *found |= !others && in->known && in->known->libsvm && in->known->features > 1;
    pla_source_seek(text, origin, 1);
    return PLA_OK;
}

static pla_status read_label(input *in, span word)
{
    source *text = &in->source;
    if (memchr(word.start, ',', word.length))
        return REFUSE(text, text->line, "\"%s\" lists several labels, but a row must have one",
                      pla_text_show(word).text);
    size_t before = in->spellings.words.count;
    TRY(pla_input_add_label(in, word, false, text->line));
    if (before == 0 || in->spellings.words.count == before)
        return PLA_OK;
    span first = names_at(&in->spellings.words, 0);
    if (pla_number_is_spelled(first) != pla_number_is_spelled(word))
        return REFUSE(text, text->line,
                      "the labels \"%s\" and \"%s\" mix a word with a number, so one row is broken",
                      pla_text_show(first).text, pla_text_show(word).text);
    return PLA_OK;
}

static pla_status read_odd_value(input *in, span pair, const char *at, double *value)
{
    span text = {at, (size_t)(pair.start + pair.length - at)};
    notation style = {.mark = '.'};
    *value = NAN;
    if (text.length && pla_number_is_missing(text))
        return PLA_OK;
    const char *cause = pla_number_read(text, &style, value);
    return cause ? REFUSE(&in->source, in->source.line, "the value in \"%s\" %s",
                          pla_text_show(pair).text, cause)
                 : PLA_OK;
}

/* Reads the pair at `*at`, and moves past it. */
static pla_status read_pair(input *in, const char **at, const char *end, size_t *index,
                            double *value)
{
    const source *text = &in->source;
    const char *colon = *at;
    size_t number = 0;
    for (; is_digit(*colon) && number <= PLA_MAX_FEATURES; colon++)
        number = number * 10 + (size_t)(*colon - '0');
    if (number > PLA_MAX_FEATURES)
        return REFUSE_AS(PLA_ERROR_LIMIT, text, text->line,
                         "the index in \"%s\" is past the limit of %zu features",
                         pla_text_show(word_at(*at, end)).text, PLA_MAX_FEATURES);
    if (colon == *at || *colon != ':')
        return REFUSE(text, text->line, "\"%s\" is not index:value, with an index of 0 or more",
                      pla_text_show(word_at(*at, end)).text);
    const char *stop = scan_number(colon + 1, end, '.', value);
    if (!stop || (stop < end && !is_blank(*stop))) {
        span pair = word_at(*at, end);
        TRY(read_odd_value(in, pair, colon + 1, value));
        stop = pair.start + pair.length;
    }
    *index = number;
    *at = stop;
    return PLA_OK;
}

static pla_status read_pairs(input *in, const char *at, const char *end)
{
    const source *text = &in->source;
    rows *r = &in->rows;
    /* Until a whole file is read, its base is open and columns are the indexes themselves. */
    bool fixed = in->known && in->purpose != TO_TRAIN_MORE;
    size_t base = fixed ? in->known->base : 0;
    size_t limit = fixed ? in->known->features : SIZE_MAX;
    size_t least = 0;
    for (at = skip_blanks(at); at < end; at = skip_blanks(at)) {
        size_t index = 0;
        double value = 0;
        TRY(read_pair(in, &at, end, &index, &value));
        if (index < least)
            return REFUSE(text, text->line, "index %zu follows %zu, but indexes must ascend", index,
                          least - 1);
        least = index + 1;
        if (index == 0 && in->known && !in->known->libsvm)
            return REFUSE(text, text->line,
                          "index 0, but the model was not trained on LIBSVM, so its features count "
                          "from 1");
        if (index < base || index - base >= limit)
            continue;
        if (isnan(value))
            TRY(pla_input_add_gap(in, text->line, index));
        uint32_t column = (uint32_t)(index - base);
        if (!buffer_append(&r->values, &value, sizeof value) ||
            !buffer_append(&r->columns, &column, sizeof column))
            return source_out_of_memory(text);
    }
    if (!fixed && least > r->features)
        r->features = least;
    return PLA_OK;
}

static pla_status mark_start(input *in)
{
    size_t start = in->rows.values.size / sizeof(double);
    return buffer_append(&in->rows.starts, &start, sizeof start)
               ? PLA_OK
               : source_out_of_memory(&in->source);
}

static pla_status next_row(input *in)
{
    span line;
    TRY(next_content(&in->source, &line));
    in->ended = line.length == 0;
    if (in->ended)
        return PLA_OK;
    const char *end = line.start + line.length;
    span label = word_at(line.start, end);
    if (memchr(label.start, ':', label.length))
        label.length = 0;
    if (input_wants_labels(in))
        TRY(read_label(in, label));
    const char *at = skip_blanks(label.start + label.length);
    if (at < end && is_query(at))
        at += word_at(at, end).length;
    TRY(read_pairs(in, at, end));
    TRY(mark_start(in));
    return pla_input_end_row(in, in->source.line);
}

pla_status pla_libsvm_open(input *in)
{
    if (in->options.label || in->options.ignore)
        return REFUSE(&in->source, 0, "a LIBSVM file has no columns for --label or --ignore");
    in->next = next_row;
    in->rows.sparse = true;
    in->rows.features = in->known && in->purpose != TO_TRAIN_MORE ? in->known->features : 0;
    if (!buffer_reserve(&in->rows.values, 0) || !buffer_reserve(&in->rows.columns, 0))
        return source_out_of_memory(&in->source);
    return mark_start(in);
}

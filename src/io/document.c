#include "io/document.h"

#include "io/decimal.h"

#include <errno.h>

enum { LONGEST_NUMBER = 2048 };

typedef struct lifter {
    document *document;
    source *in;
    buffer rest;
    size_t line;
    size_t fed; /* bytes of `rest` */
    bool starved;
} lifter;

static pla_status keep(lifter *l, const char *text, size_t length)
{
    return buffer_append(&l->rest, text, length) ? PLA_OK : source_out_of_memory(l->in);
}

/* Moves to the next token, with all of it at hand if it is a number. Line breaks are kept, so that
 * Jansson's messages count them. */
static pla_status skip_space(lifter *l)
{
    for (;; l->in->start++) {
        if (source_available(l->in) < LONGEST_NUMBER)
            TRY(pla_source_fill(l->in, LONGEST_NUMBER));
        char c = *source_bytes(l->in);
        if (c == '\n') {
            l->line++;
            TRY(keep(l, "\n", 1));
        } else if (!is_blank(c) && c != '\r') {
            return PLA_OK;
        }
    }
}

static pla_status refuse_array(const lifter *l)
{
    return REFUSE(l->in, l->line, "not a valid model: %s",
                  source_available(l->in) ? "an array of numbers holds something else"
                                          : "the file is cut short");
}

static pla_status lift_array(lifter *l)
{
    document *d = l->document;
    source *in = l->in;
    for (char next = ','; next == ','; in->start++) {
        double value = 0;
        TRY(skip_space(l));
        const char *start = source_bytes(in);
        const char *end = pla_parse_double(start, start + source_available(in), '.', &value);
        if (!end)
            return refuse_array(l);
        if (!buffer_append(&d->numbers, &value, sizeof value))
            return source_out_of_memory(in);
        in->start += (size_t)(end - start);
        TRY(skip_space(l));
        next = *source_bytes(in);
        if (next != ',' && next != ']')
            return refuse_array(l);
    }
    char mark[32];
    size_t end = d->numbers.size / sizeof(double);
    TRY(keep(l, mark, (size_t)snprintf(mark, sizeof mark, "%zu]", d->ends.size / sizeof end)));
    return buffer_append(&d->ends, &end, sizeof end) ? PLA_OK : source_out_of_memory(in);
}

static pla_status lift_arrays(lifter *l)
{
    source *in = l->in;
    bool quoted = false;
    bool escaped = false;
    TRY(skip_space(l));
    if (*source_bytes(in) != '{')
        return REFUSE(in, 0, "not a model: %s",
                      source_available(in) ? "it is not a JSON object" : "the file is empty");
    while (source_available(in)) {
        char c = *source_bytes(in);
        in->start++;
        TRY(keep(l, &c, 1));
        l->line += c == '\n';
        quoted ^= c == '"' && !escaped;
        escaped = quoted && c == '\\' && !escaped;
        if (c == '[' && !quoted) {
            TRY(skip_space(l));
            if (is_digit(*source_bytes(in)) || *source_bytes(in) == '-')
                TRY(lift_array(l));
        }
        TRY(pla_source_fill(in, 1));
    }
    return PLA_OK;
}

/* Short of memory, Jansson may drop a byte and go on, so errno is watched after every one. */
static size_t feed(void *byte, size_t room, void *context)
{
    lifter *l = context;
    l->starved |= errno == ENOMEM;
    if (l->starved || room == 0 || l->fed == l->rest.size)
        return 0;
    *(char *)byte = ((const char *)l->rest.data)[l->fed++];
    return 1;
}

static pla_status parse_rest(lifter *l)
{
    json_error_t fault;
    errno = 0;
    l->document->root = json_load_callback(feed, l, JSON_REJECT_DUPLICATES, &fault);
    if (l->starved || errno == ENOMEM || (!l->document->root && !fault.text[0]))
        return source_out_of_memory(l->in);
    if (l->document->root)
        return PLA_OK;
    bool cut = json_error_code(&fault) == json_error_premature_end_of_input;
    return REFUSE(l->in, fault.line > 0 ? (size_t)fault.line : 0, "not a valid model: %s",
                  cut ? "the file is cut short" : pla_text_show(span_of(fault.text)).text);
}

pla_status pla_document_read(document *d, source *in)
{
    lifter l = {.document = d, .in = in, .line = 1};
    TRY(pla_source_begin_text(in, NULL));
    pla_status status = lift_arrays(&l);
    if (status == PLA_OK)
        status = parse_rest(&l);
    free(l.rest.data);
    return status;
}

void pla_document_free(document *d)
{
    json_decref(d->root);
    free(d->numbers.data);
    free(d->ends.data);
    *d = (document){0};
}

numbers pla_document_numbers(const document *d, const json_t *value)
{
    static const double none = 0;
    const json_t *mark = json_array_get(value, 0);
    if (!json_is_integer(mark))
        return (numbers){json_is_array(value) && !mark ? &none : NULL, 0};
    const size_t *ends = d->ends.data;
    size_t index = (size_t)json_integer_value(mark);
    size_t start = index ? ends[index - 1] : 0;
    return (numbers){(const double *)d->numbers.data + start, ends[index] - start};
}

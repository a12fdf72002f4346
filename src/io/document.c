#include "io/document.h"

#include "io/decimal.h"

#include <errno.h>

enum { LONGEST_NUMBER = 2048 };

typedef struct lifter {
    document *document;
    source *in;
    buffer rest;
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
        if (c == '\n')
            TRY(keep(l, "\n", 1));
        else if (!is_blank(c) && c != '\r')
            return PLA_OK;
    }
}

static pla_status keep_text(lifter *l, const char *text)
{
    return keep(l, text, strlen(text));
}

/* Passes the next bytes on as they are. */
static pla_status pass(lifter *l, size_t length)
{
    TRY(keep(l, source_bytes(l->in), length));
    l->in->start += length;
    return PLA_OK;
}

static bool at_number(const source *in)
{
    return is_digit(*source_bytes(in)) || *source_bytes(in) == '-';
}

/* The length of the finite number that comes next, or 0. */
static size_t parse_number(const source *in, double *value)
{
    const char *start = source_bytes(in);
    const char *end = pla_parse_double(start, start + source_available(in), '.', value);
    return end ? (size_t)(end - start) : 0;
}

/* Of an array that holds something else too, the leading numbers become one null. */
static pla_status lift_array(lifter *l)
{
    document *d = l->document;
    source *in = l->in;
    const size_t before = d->numbers.size;
    for (char next = ','; next == ','; in->start++) {
        double value = 0;
        TRY(skip_space(l));
        const size_t length = parse_number(in, &value);
        in->start += length;
        TRY(skip_space(l));
        next = *source_bytes(in);
        if (!length || (next != ',' && next != ']')) {
            d->numbers.size = before;
            return keep_text(l, length ? "null " : "null,");
        }
        if (!buffer_append(&d->numbers, &value, sizeof value))
            return source_out_of_memory(in);
    }
    size_t end = d->numbers.size / sizeof(double);
    TRY(keep_text(l, pla_text_format("%zu]", d->ends.size / sizeof end).text));
    return buffer_append(&d->ends, &end, sizeof end) ? PLA_OK : source_out_of_memory(in);
}

/* Jansson refuses a whole document for one number past the range of a double. */
static pla_status pass_number(lifter *l)
{
    double value = 0;
    const size_t length = strspn(source_bytes(l->in), "+-.0123456789Ee");
    if (parse_number(l->in, &value))
        return pass(l, length);
    l->in->start += length;
    return keep_text(l, "null");
}

/* A NUL would cut a C string short. So a value with one becomes null, and a key stays unknown. */
static pla_status pass_string(lifter *l)
{
    static const char nul[] = "\\u0000";
    static const char substitute[] = "\\ufffd";
    source *in = l->in;
    const size_t start = l->rest.size;
    bool has_nul = false;
    TRY(pass(l, 1));
    for (bool closed = false; !closed;) {
        TRY(pla_source_fill(in, strlen(nul)));
        const char *next = source_bytes(in);
        if (!source_available(in))
            return PLA_OK;
        closed = *next == '"';
        if (strncmp(next, nul, strlen(nul)) == 0) {
            has_nul = true;
            in->start += strlen(nul);
            TRY(keep_text(l, substitute));
        } else {
            TRY(pass(l, *next == '\\' && next[1] ? 2 : 1));
        }
    }
    const size_t length = l->rest.size - start;
    TRY(skip_space(l));
    if (has_nul && *source_bytes(in) != ':') {
        static const char null[] = {'n', 'u', 'l', 'l'};
        memcpy(memset((char *)l->rest.data + start, ' ', length), null, sizeof null);
    }
    return PLA_OK;
}

static pla_status pass_token(lifter *l)
{
    const char first = *source_bytes(l->in);
    if (first == '"')
        return pass_string(l);
    if (at_number(l->in))
        return pass_number(l);
    TRY(pass(l, 1));
    if (first != '[')
        return PLA_OK;
    TRY(skip_space(l));
    return at_number(l->in) ? lift_array(l) : PLA_OK;
}

static pla_status lift_arrays(lifter *l)
{
    source *in = l->in;
    TRY(skip_space(l));
    if (*source_bytes(in) != '{')
        return REFUSE(in, 0, "not a model: %s",
                      source_available(in) ? "it is not a JSON object" : "the file is empty");
    while (source_available(in)) {
        TRY(pass_token(l));
        TRY(pla_source_fill(in, LONGEST_NUMBER));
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
    l->document->root =
        json_load_callback(feed, l, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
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
    lifter l = {.document = d, .in = in};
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
    if (!json_is_number(mark))
        return (numbers){json_is_array(value) && !mark ? &none : NULL, 0};
    const size_t *ends = d->ends.data;
    size_t index = (size_t)json_number_value(mark);
    size_t start = index ? ends[index - 1] : 0;
    return (numbers){(const double *)d->numbers.data + start, ends[index] - start};
}

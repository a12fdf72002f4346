#include "cli/trace.h"

#include "cli/files.h"
#include "cli/machine.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

typedef struct trace_parser {
    gzFile file;
    trace_table *table;
    pla_error *error;
    size_t line;     /* from 1 */
    size_t width;    /* the fields of the heading, or 0 until that has been read */
    char text[1024]; /* the latest field; a picture has no room for a longer name */
} trace_parser;

/* Returns what ended the field: a comma, a line feed or EOF. */
static int read_field(trace_parser *p)
{
    size_t length = 0;
    bool quoted = false;
    int c = gzgetc(p->file);
    for (int previous = 0; c != EOF && c != '\n' && (quoted || c != ','); c = gzgetc(p->file)) {
        const bool kept = c == '"' ? !quoted && previous == '"' : c != '\r';
        if (kept && length + 1 < sizeof p->text)
            p->text[length++] = (char)c;
        quoted ^= c == '"';
        previous = c;
    }
    p->text[length] = '\0';
    return c;
}

static pla_status not_a_trace(const trace_parser *p)
{
    return FAIL(p->error, PLA_ERROR_DATA, "this is not a trace; 'pla train --trace' writes one");
}

static pla_status check_heading(const trace_parser *p, size_t field)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *text = p->text;
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    if (field > TRACE_COLUMNS)
        return PLA_OK;
    const bool expected = strcmp(text, field ? TRACE_COLUMN_NAMES[field - 1] : "class") == 0;
    if (field == 1 + TRACE_POCKET_ERRORS)
        p->table->has_pocket = expected;
    else if (!expected)
        return not_a_trace(p);
    return PLA_OK;
}

static pla_status start_point(const trace_parser *p, const char *name)
{
    trace_table *table = p->table;
    if (!table->count || strcmp(table->curves[table->count - 1].name, name) != 0) {
        if (table->count == MOST_CURVES)
            return FAIL(p->error, PLA_ERROR_LIMIT, "a plot shows at most %d classes", MOST_CURVES);
        table->curves[table->count++].name = copy_text(name);
    }
    trace_curve *curve = &table->curves[table->count - 1];
    if (curve->count++ == curve->capacity) {
        curve->capacity = 2 * curve->count;
        for (size_t k = 0; k < TRACE_COLUMNS; k++)
            curve->columns[k] = reallocate(curve->columns[k], curve->capacity * sizeof(double));
    }
    return PLA_OK;
}

static pla_status store_number(const trace_parser *p, size_t column)
{
    if (column >= (size_t)TRACE_POCKET_ERRORS + p->table->has_pocket)
        return PLA_OK;
    char *end;
    const double value = strtod(p->text, &end);
    if (*end)
        return FAIL(p->error, PLA_ERROR_DATA, "line %zu: '%.80s' is not a number", p->line,
                    p->text);
    trace_curve *curve = &p->table->curves[p->table->count - 1];
    curve->columns[column][curve->count - 1] = *p->text ? value : NAN;
    return PLA_OK;
}

static pla_status use_field(const trace_parser *p, size_t field)
{
    if (!p->width)
        return check_heading(p, field);
    return field ? store_number(p, field - 1) : start_point(p, p->text);
}

static pla_status end_line(trace_parser *p, size_t fields)
{
    if (!p->width && fields <= TRACE_POCKET_ERRORS)
        return not_a_trace(p);
    if (p->width && fields != p->width)
        return FAIL(p->error, PLA_ERROR_DATA, "line %zu has %zu fields, and the heading has %zu",
                    p->line, fields, p->width);
    p->width = fields;
    return PLA_OK;
}

static pla_status parse_trace(gzFile file, trace_table *table, pla_error *error)
{
    trace_parser p = {file, table, error, .line = 1};
    size_t field = 0;
    for (int end = 0; end != EOF; p.line += end == '\n') {
        end = read_field(&p);
        if (end != ',' && field == 0 && !*p.text) /* a blank line */
            continue;
        TRY(use_field(&p, field++));
        if (end != ',') {
            TRY(end_line(&p, field));
            field = 0;
        }
    }
    return table->count ? PLA_OK : FAIL(error, PLA_ERROR_DATA, "the trace has no updates to draw");
}

pla_status read_trace(const char *path, trace_table *table, pla_error *error)
{
    gzFile file = strcmp(path, "-") == 0 ? gzdopen(STDIN_FILENO, "rb") : gzopen(path, "rb");
    pla_status status = file ? blame(path, parse_trace(file, table, error), error) : PLA_OK;
    int fault = Z_ERRNO;
    if (file)
        gzerror(file, &fault);
    if (fault != Z_OK)
        status = FAIL(error, PLA_ERROR_IO, "cannot read %s: %s", input_name(path),
                      fault == Z_ERRNO ? strerror(errno) : "it is cut short or damaged");
    if (file)
        gzclose(file);
    return status;
}

void release_trace(trace_table *table)
{
    for (size_t i = 0; i < table->count; i++) {
        free(table->curves[i].name);
        for (size_t k = 0; k < TRACE_COLUMNS; k++)
            free(table->curves[i].columns[k]);
    }
}

#include "cli/trace.h"

#include "cli/files.h"
#include "cli/machine.h"

#include <csv.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

typedef struct trace_parser {
    trace_table *table;
    size_t row, field; /* from 0 */
    pla_status status;
    pla_error *error;
} trace_parser;

static pla_status check_heading(const trace_parser *p, const char *text)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);
    if (p->field > TRACE_COLUMNS ||
        strcmp(text, p->field ? TRACE_COLUMN_NAMES[p->field - 1] : "class") != 0)
        return FAIL(p->error, PLA_ERROR_DATA,
                    "this is not a trace; 'pla train --trace' writes one");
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

static pla_status store_number(const trace_parser *p, const char *text)
{
    char *end;
    const double value = strtod(text, &end);
    if (*end)
        return FAIL(p->error, PLA_ERROR_DATA, "line %zu: '%s' is not a number", p->row + 1, text);
    trace_curve *curve = &p->table->curves[p->table->count - 1];
    if (p->field <= TRACE_COLUMNS)
        curve->columns[p->field - 1][curve->count - 1] = *text ? value : NAN;
    return PLA_OK;
}

static void end_field(void *text, size_t length, void *context)
{
    trace_parser *p = context;
    (void)length;
    if (p->status != PLA_OK)
        return;
    if (p->row == 0)
        p->status = check_heading(p, text);
    else
        p->status = p->field ? store_number(p, text) : start_point(p, text);
    p->field++;
}

static void end_row(int terminator, void *context)
{
    trace_parser *p = context;
    (void)terminator;
    p->row++;
    if (p->status == PLA_OK && p->field != TRACE_COLUMNS + 1)
        p->status = FAIL(p->error, PLA_ERROR_DATA, "line %zu has %zu fields, and a trace has %d",
                         p->row, p->field, TRACE_COLUMNS + 1);
    p->field = 0;
}

static pla_status parse_trace(gzFile file, trace_table *table, pla_error *error)
{
    trace_parser p = {.table = table, .error = error};
    struct csv_parser csv;
    csv_init(&csv, CSV_APPEND_NULL);
    csv_set_realloc_func(&csv, reallocate);
    char buffer[BUFSIZ];
    for (size_t got; p.status == PLA_OK && (got = gzfread(buffer, 1, sizeof buffer, file)) > 0;)
        csv_parse(&csv, buffer, got, end_field, end_row, &p);
    csv_fini(&csv, end_field, end_row, &p);
    csv_free(&csv);
    if (p.status == PLA_OK && table->count == 0)
        return FAIL(error, PLA_ERROR_DATA, "the trace has no updates to draw");
    return p.status;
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

#include "cli/plot/trace_read.h"

#include "cli/machine.h"
#include "io/formats/record.h"

#include <math.h>

typedef struct trace_parser {
    table file;
    buffer cells, scratch;
    record row;
    trace_table *trace;
} trace_parser;

/* Passes over lines of bare commas, which spreadsheets leave. A trace has no comments, so a line
 * that looks like one is of a class such as "#1". */
static pla_status next_line(trace_parser *p)
{
    do {
        p->cells.size = 0;
        TRY(pla_record_next(&p->file.source, ',', '.', &p->cells, &p->row));
    } while (p->row.count && !p->row.filled && !p->row.fault);
    if (p->row.comment)
        record_uncomment(&p->row);
    return PLA_OK;
}

static pla_status read_heading(trace_parser *p)
{
    const record *row = &p->row;
    const pla_status status = next_line(p);
    if (status != PLA_OK && status != PLA_ERROR_DATA)
        return status;
    size_t known = 0;
    while (status == PLA_OK && known < row->count && known <= TRACE_COLUMNS &&
           span_equal(record_span(row, known),
                      span_of(known ? TRACE_COLUMN_NAMES[known - 1] : "class")))
        known++;
    if (known <= TRACE_POCKET_ERRORS)
        return REFUSE(&p->file.source, 0, "this is not a trace; 'pla train --trace' writes one");
    p->trace->has_pocket = known > TRACE_COLUMNS;
    p->file.columns = row->count;
    return PLA_OK;
}

/* A class's lines follow one another. */
static pla_status start_curve_if_new(trace_parser *p)
{
    trace_table *trace = p->trace;
    span name;
    if (!pla_table_text(&p->file, &p->row, 0, &p->scratch, &name))
        return source_out_of_memory(&p->file.source);
    if (trace->count && span_equal(span_of(trace->curves[trace->count - 1].name), name))
        return PLA_OK;
    if (trace->count == MOST_CURVES)
        return REFUSE_AS(PLA_ERROR_LIMIT, &p->file.source, 0, "a plot shows at most %d classes",
                         MOST_CURVES);
    trace->curves[trace->count++].name =
        memcpy(allocate(name.length + 1, 1), name.start, name.length);
    return PLA_OK;
}

static pla_status add_line(const trace_parser *p, trace_curve *curve)
{
    if (curve->count == curve->capacity) {
        curve->capacity = 2 * curve->count + 1;
        for (size_t k = 0; k < TRACE_COLUMNS; k++)
            curve->columns[k] = reallocate(curve->columns[k], curve->capacity * sizeof(double));
    }
    for (size_t k = 0; k < (size_t)TRACE_POCKET_ERRORS + p->trace->has_pocket; k++) {
        const span text = record_span(&p->row, 1 + k);
        char *end = NULL;
        curve->columns[k][curve->count] = text.length ? strtod(text.start, &end) : NAN;
        if (end && end != span_end(text))
            return REFUSE(&p->file.source, p->row.line, "'%s' is not a number",
                          pla_text_show(text).text);
    }
    curve->count++;
    return PLA_OK;
}

static pla_status parse_trace(trace_parser *p, const char *path, pla_error *error)
{
    source *in = &p->file.source;
    TRY(pla_source_open(in, path, error));
    TRY(read_heading(p));
    for (;;) {
        TRY(next_line(p));
        if (!p->row.count)
            return p->trace->count ? PLA_OK : REFUSE(in, 0, "the trace has no updates to draw");
        if (p->row.count != p->file.columns)
            return REFUSE(in, p->row.line, "%zu fields, but the heading has %zu", p->row.count,
                          p->file.columns);
        TRY(start_curve_if_new(p));
        TRY(add_line(p, &p->trace->curves[p->trace->count - 1]));
    }
}

pla_status read_trace(const char *path, trace_table *trace, pla_error *error)
{
    trace_parser p = {.trace = trace};
    const pla_status status = parse_trace(&p, path, error);
    pla_table_close(&p.file);
    free(p.cells.data);
    free(p.scratch.data);
    return status;
}

void release_trace(trace_table *trace)
{
    for (size_t i = 0; i < trace->count; i++) {
        free(trace->curves[i].name);
        for (size_t k = 0; k < TRACE_COLUMNS; k++)
            free(trace->curves[i].columns[k]);
    }
}

/* Tables of text, written in any format but JSON. Any text is safe to put in a cell. */
#ifndef PLA_BENCH_TABLE_H
#define PLA_BENCH_TABLE_H

#include <stdbool.h>
#include <stdio.h>

typedef enum format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_HTML, FORMAT_JSON } format;

enum { MOST_COLUMNS = 40 };

/* It starts with only its title set. */
typedef struct table {
    const char *title; /* not written in CSV */
    const char *headings[MOST_COLUMNS];
    bool numeric[MOST_COLUMNS];
    size_t columns, count, capacity;
    const char **cells; /* row after row */
} table;

/* Each adds the next cell, and those of the first row add their columns too, so every row has to
 * give the same headings. NULL and NaN leave a cell empty. */
void cell_text(table *t, const char *heading, const char *text);
void cell_numeral(table *t, const char *heading, const char *text); /* aligned as a number */
void cell_number(table *t, const char *heading, double value, int decimals, const char *unit);
void cell_figure(table *t, const char *heading, double value, const char *unit); /* three digits */
void cell_time(table *t, const char *heading, double seconds);

/* Writes a table, unless it has no rows, and releases it. */
void table_write(FILE *out, format style, table t);

/* Writes text in lines that fit a screen. `kind` is its HTML class. */
void write_paragraph(FILE *out, format style, const char *kind, const char *text);

#endif

/* Tables of text, written in any format but JSON. Any text is safe to put in a cell. */
#ifndef PLA_BENCH_TABLE_H
#define PLA_BENCH_TABLE_H

#include <stdbool.h>
#include <stdio.h>

typedef enum format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_HTML, FORMAT_JSON } format;

enum { MOST_COLUMNS = 40 };

typedef struct table {
    const char *title; /* not written in CSV */
    size_t columns;
    bool numeric[MOST_COLUMNS];
    char **cells; /* the headings, and then row after row */
    size_t count, capacity;
} table;

/* Adds columns, before any cell. '|' separates headings, and a leading '>' aligns numbers. */
void table_head(table *t, const char *headings);
void table_column(table *t, const char *heading, bool numeric);

/* Each adds the next cell. NULL and NaN leave it empty. */
void cell_text(table *t, const char *text);
void cell_number(table *t, double value, int decimals, const char *unit);
void cell_figure(table *t, double value, const char *unit); /* to three digits */
void cell_time(table *t, double seconds);

/* Takes over text from `printed`. */
void cell_take(table *t, char *text);

/* Writes a table, unless it has no rows, and releases it. */
void table_write(FILE *out, format style, table t);

/* Writes and releases text from `printed`, in lines that fit a screen. `kind` is its HTML class. */
void write_paragraph(FILE *out, format style, const char *kind, char *text);

#endif

/* Splitting delimited text into cells.
 *
 * Plain numbers are parsed in the pass that finds their end, which a general CSV parser cannot do;
 * nor do those split on runs of blanks. */
#ifndef PLA_IO_RECORD_H
#define PLA_IO_RECORD_H

#include "io/source.h"

/* The delimiter of a file with one column. */
#define NO_DELIMITER '\n'

typedef enum cell_kind { CELL_TEXT, CELL_NUMBER, CELL_MISSING } cell_kind;

typedef struct cell {
    double value;   /* of a number */
    uint32_t start; /* in the record's text */
    uint32_t length;
    cell_kind kind; /* splitting finds plain numbers, and leaves all else as text */
    bool quoted;
} cell;

typedef struct record {
    const char *text; /* valid until the source is read again */
    size_t offset;    /* of the text among the source's bytes */
    size_t line;
    cell *cells;
    size_t count;
    size_t filled;     /* up to the last cell that is not empty */
    bool comment;      /* the cells are what follows a '#' */
    const char *fault; /* NULL, or what is wrong with the quoting */
} record;

/* Reads the next record that has any content, or gives one of no cells at the end of the file. Its
 * cells are added to `cells`. `mark` is the decimal mark of plain numbers, or 0 for none. */
pla_status pla_record_next(source *in, char delimiter, char mark, buffer *cells, record *row);

static inline span record_span(const record *row, size_t column)
{
    return (span){row->text + row->cells[column].start, row->cells[column].length};
}

/* A cell's text with its quoting undone, in `scratch` if need be. Fails if memory is short. */
bool pla_record_unquote(const record *row, size_t column, buffer *scratch, span *text);

#endif

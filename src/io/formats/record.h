/* Splitting delimited text into cells.
 *
 * Plain numbers are parsed in the pass that finds their end, which a general CSV parser cannot do;
 * nor do those split on runs of blanks. */
#ifndef PLA_IO_FORMATS_RECORD_H
#define PLA_IO_FORMATS_RECORD_H

#include "io/formats/table.h"

/* The delimiter of a file with one column. */
#define NO_DELIMITER '\n'

/* Reads the next record that is more than blanks, or gives one of no cells at the end of the file.
 * Its cells are added to `cells`. `mark` is the decimal mark of plain numbers, or 0 for none. */
pla_status pla_record_next(source *in, char delimiter, char mark, buffer *cells, record *row);

/* Whether a comment starts as "#1001" does, and so might be a row. */
static inline bool record_is_hashed(const record *row)
{
    const cell *first = row->cells;
    return row->comment && !row->fault && first->length && row->text[first->start - 1] == '#';
}

/* Makes such a comment a row, with the '#' in its first cell. */
static inline void record_uncomment(record *row)
{
    row->cells[0] = (cell){.start = row->cells[0].start - 1, .length = row->cells[0].length + 1};
    row->comment = false;
}

#endif

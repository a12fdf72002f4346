/* Step 1 of reading: a format yields rows of cells. It knows nothing of labels or models. */
#ifndef PLA_IO_FORMATS_TABLE_H
#define PLA_IO_FORMATS_TABLE_H

#include "io/formats/element.h"
#include "io/number.h"
#include "io/source.h"

#include <pla/io.h>

typedef enum cell_kind { CELL_TEXT, CELL_NUMBER, CELL_MISSING } cell_kind;

typedef struct cell {
    double value;   /* of a number */
    uint32_t start; /* in the record's text */
    uint32_t length;
    cell_kind kind; /* a format finds plain numbers, and leaves all else as text */
    bool quoted;    /* the text means itself, even if it is "NA" */
    bool escaped;   /* its quotes are doubled, and its line breaks are the file's */
} cell;

typedef enum table_kind {
    TABLE_OF_TEXT,    /* a record has a cell for each column */
    TABLE_OF_PAIRS,   /* it has one cell, and then numbers with their indexes */
    TABLE_OF_ELEMENTS /* its text is a row of a binary array */
} table_kind;

/* One row. Valid until the table is read again. */
typedef struct record {
    const char *text;
    size_t line; /* or the row of a binary file, from 1 */
    cell *cells;
    size_t count;  /* of cells; 0 at the end of the file */
    size_t filled; /* up to the last cell that is not empty */

    size_t stored;           /* in a sparse table, how many entries the row has */
    const uint32_t *indexes; /* their columns, ascending */
    const double *values;    /* of pairs; a missing one is NaN */

    size_t offset;     /* of delimited text among the source's bytes */
    bool comment;      /* the cells are what follows a '#' */
    const char *fault; /* NULL, or what is wrong with the quoting */
} record;

/* A file that another should resemble, which settles doubts in a short one. */
typedef struct earlier_file {
    bool exists;
    bool has_pairs, has_words, headerless;
    char mark;
    size_t columns, needed;            /* all that it had, and those that were used */
    const names *names, *needed_names; /* likewise; read only while opening */
} earlier_file;

/* What the caller knows of a file. Zeros leave everything to its content. */
typedef struct hints {
    const char *encoding;
    char delimiter;
    char mark; /* the decimal mark */
    pla_header header;
    bool is_list;  /* it should have one column */
    bool streamed; /* each row is answered and then forgotten */
    bool unmapped; /* an array should be read row by row */

    earlier_file earlier;
} hints;

/* Files that are read as one table. Their lines are numbered on, from one to the next. */
typedef struct joined_files {
    names names;
    buffer starts; /* size_t: the lines before each */
    char mark;     /* the last decimal mark that one has shown */
} joined_files;

/* The name of the file that has a line, which becomes its number there. NULL if there are none. */
static inline const char *joined_files_locate(const joined_files *files, size_t *line)
{
    const size_t *starts = files->starts.data;
    size_t k = files->starts.size / sizeof *starts;
    while (k && starts[k - 1] >= *line)
        k--;
    *line -= k ? starts[k - 1] : 0;
    return k ? names_at(&files->names, k - 1).start : NULL;
}

static inline void joined_files_free(joined_files *files)
{
    pla_names_free(&files->names);
    free(files->starts.data);
    *files = (joined_files){0};
}

typedef struct table table;

struct table {
    source source;
    hints hints;
    table_kind kind;
    bool sparse;
    size_t columns; /* 0 for pairs, or if there are no rows */
    names names;    /* one for each column, or none */
    bool tentative; /* the names come from a comment that may have been prose */
    bool padded;    /* empty columns follow the last */
    bool *nominal;  /* NULL, or for each column whether the file declares its values */
    notation notation;
    const joined_files *files; /* set once the last of several has been read */

    shape shape;     /* of elements */
    size_t *offsets; /* of each column from the start of its row; NULL in C order */
    void *mapping;   /* NULL, or the whole file; whoever takes it over clears this */

    pla_status (*next)(table *t, record *row);
    /* Before any `next`, gives one of the first few rows, or false past them. May be NULL. */
    bool (*peek)(const table *t, size_t index, record *row);
    /* Gives a copy of the table a state of its own, for later pieces of the text. It fails if
     * memory is short. `join` takes in what a copy learned from a piece that follows the table's
     * last line. Either may be NULL. */
    bool (*fork)(table *copy);
    void (*join)(table *t, table *copy);
    void (*release)(void *state);
    void *state;
};

#define NO_LABEL_WEIGHTS "label:weight is not read, so remove any weights"

/* The formats. Each opener starts from a table that has only its source and its hints. */
bool pla_array_detect(const source *in);
pla_status pla_array_open(table *t);
pla_status pla_arff_detect(table *t, bool *found);
pla_status pla_arff_open(table *t);
pla_status pla_libsvm_detect(table *t, bool *found);
pla_status pla_libsvm_open(table *t);
pla_status pla_delimited_open(table *t);

/* Gives a table `size` bytes of zeroed state. NULL if memory is short. */
static inline void *table_start(table *t, size_t size, pla_status (*next)(table *, record *),
                                void (*release)(void *))
{
    t->next = next;
    t->release = release;
    t->state = calloc(1, size);
    return t->state;
}

static inline bool table_is_empty(const table *t)
{
    return t->kind != TABLE_OF_PAIRS && !t->columns;
}

static inline span record_span(const record *row, size_t column)
{
    return (span){row->text + row->cells[column].start, row->cells[column].length};
}

static inline const char *table_element(const table *t, const char *row, size_t column)
{
    return row + (t->offsets ? t->offsets[column] : column * t->shape.size);
}

/* The text of a cell or an element, in `scratch` if need be. Fails if memory is short. */
bool pla_table_text(const table *t, const record *row, size_t column, buffer *scratch, span *text);

/* Such as `column 3 ("height")`, or `index 3` among pairs. */
shown pla_table_column(const table *t, size_t column);

/* Such as `line 7, column 3 ("height")`. `column` may be SIZE_MAX, for none. */
shown pla_table_place(const table *t, size_t line, size_t column);

/* Closing a zeroed table does nothing. */
void pla_table_close(table *t);

#endif

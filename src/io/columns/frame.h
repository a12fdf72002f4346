/* A table's cells, gathered before it is known what their columns are.
 *
 * A number is stored as itself, and any other cell as a NaN that holds the number of its text among
 * its column's words. So a file is parsed once, even from a pipe, and a frame of nothing but
 * numbers already is the finished rows. */
#ifndef PLA_IO_COLUMNS_FRAME_H
#define PLA_IO_COLUMNS_FRAME_H

#include "io/columns/plan.h"
#include "io/rows.h"

typedef enum word_kind { WORD_GAP, WORD_TRUTH, WORD_OTHER, WORD_KINDS } word_kind;

/* The cells of one column that are not plain numbers. */
typedef struct tally {
    size_t column;
    dictionary words;
    buffer kinds; /* uint8_t: a word_kind for each */
    size_t cells[WORD_KINDS];
    size_t first_line[WORD_KINDS];
    size_t doubtful; /* numbers such as 1.500, read while the decimal mark was open */
    size_t doubtful_line;
} tally;

/* Spelling and looking up a label is slow, and few are different. So short ones are cached. */
typedef struct recent_label {
    uint64_t bytes;
    int32_t label;
    bool set;
} recent_label;

enum { RECENT_LABELS = 251 };

typedef struct frame {
    table *table;
    const plan *plan;
    bool labelled;
    pla_missing missing; /* never PLA_MISSING_AUTO */
    bool keep_empty;     /* a line of bare separators is a row */

    rows rows;            /* a feature for each slot; the indexes themselves, for pairs */
    dictionary spellings; /* of the labels */
    tally **tallies;      /* for each slot, NULL while it has only numbers */
    bool tallied;
    bool ended;

    buffer categories; /* size_t: the columns that are wished to be */
    size_t empty_line; /* of bare separators, with no row after it yet */
    size_t gap_line;   /* the first that lacks its label or all its values, if that is an error */
    buffer scratch;
    bool verbatim; /* an array's gathered columns are native and adjacent */
    size_t first;  /* then, the first of them */
    recent_label recent[RECENT_LABELS];
} frame;

/* Refuses the row at `gap_line` if it comes before `line`. Whether an earlier missing value is an
 * error is known only once its column is decided, and the first fault is the one to report. */
pla_status pla_frame_check_gaps(const frame *f, size_t line);

/* Forgets the rows and their words. */
void pla_frame_clear(frame *f);
void pla_frame_free(frame *f);

/* Notes a text in a column, and gives the value that stands for it. */
pla_status pla_frame_add_word(frame *f, size_t column, span text, bool literal, size_t line,
                              double *value);

/* A column's tally, which is made if it has none. NULL if memory is short. */
tally *pla_frame_tally(frame *f, size_t column);

static inline void tally_count(tally *t, word_kind kind, size_t line)
{
    if (t->cells[kind]++ == 0)
        t->first_line[kind] = line;
}

/* Refuses a cell, with `cause` as the end of a sentence about its text. */
pla_status pla_frame_refuse_text(const frame *f, size_t line, size_t column, span text,
                                 const char *cause);

static inline pla_status frame_out_of_memory(const frame *f)
{
    return source_out_of_memory(&f->table->source);
}

#define QUIET_NAN 0x7FF8000000000000U

static inline double word_as_value(size_t word)
{
    uint64_t bits = QUIET_NAN | (word + 1);
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* NOT_FOUND for a plain NaN, which is an array's missing value. */
static inline size_t value_as_word(double value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return (size_t)(uint32_t)bits - 1;
}

static inline word_kind tally_kind(const tally *t, size_t word)
{
    return word < t->kinds.size ? (word_kind)((const uint8_t *)t->kinds.data)[word] : WORD_GAP;
}

#endif

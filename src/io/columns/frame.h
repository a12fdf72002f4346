/* A table's cells, gathered before it is known what their columns are.
 *
 * A number is stored as itself, and any other cell as a NaN that holds the number of its text among
 * its column's words. So a file is parsed once, even from a pipe, and a frame of nothing but
 * numbers already is the finished rows. */
#ifndef PLA_IO_COLUMNS_FRAME_H
#define PLA_IO_COLUMNS_FRAME_H

#include "io/columns/plan.h"
#include "io/rows.h"
#include "io/spool.h"

typedef enum word_kind { WORD_GAP, WORD_TRUTH, WORD_OTHER, WORD_KINDS } word_kind;

/* The cells of one column that are not plain numbers. */
typedef struct tally {
    size_t column;
    dictionary words;
    buffer kinds; /* uint8_t: a word_kind for each */
    size_t cells[WORD_KINDS];
    size_t first_line[WORD_KINDS];
    buffer first_word[WORD_KINDS]; /* with its NUL */
    size_t doubtful;               /* numbers such as 1.500, read while the decimal mark was open */
    size_t doubtful_line;
    buffer pages; /* spooled; empty if `words` has them all */
    size_t page;  /* the one that `words` has */
} tally;

/* Spelling and looking up a label is slow, and few are different. So short ones are cached. */
typedef struct recent_label {
    uint64_t bytes;
    int32_t label;
    bool set;
} recent_label;

enum { RECENT_LABELS = 251 };

/* Where memory must not grow, labels are refused past this. It leaves each class a few spellings.
 */
#define MOST_SPELLINGS (4 * PLA_MAX_CLASSES)

/* The indexes in rows of pairs. */
typedef struct extent {
    bool has_zero;
    size_t end; /* the greatest plus 1, or 0 if there are none */
} extent;

typedef struct frame {
    table *table;
    const plan *plan;
    bool labelled;
    pla_missing missing; /* never PLA_MISSING_AUTO */
    bool keep_empty;     /* a line of bare separators is a row */
    bool spools;         /* its rows need not fit in memory; see batches.h */

    rows rows;            /* a feature for each slot; the indexes themselves, for pairs */
    dictionary spellings; /* of the labels */
    tally **tallies;      /* for each slot, NULL while it has only numbers */
    size_t word_bytes;    /* of the words that were new in the rows at hand */
    bool tallied;
    bool ended;
    extent indexes;

    size_t count;        /* of all the rows so far; `rows` has those at hand */
    size_t before;       /* the rows before those */
    size_t lines_before; /* of earlier files, from which a frame's lines count on */
    spool spool;
    buffer batches;    /* spooled */
    buffer renumbered; /* int32_t: each spelling's number in the frame that this is a part of */

    buffer categories; /* size_t: the columns that are wished to be */
    size_t empty_line; /* of bare separators, with no row after it yet */
    size_t gap_line;   /* the first that lacks its label or all its values, if that is an error */
    buffer scratch;
    bool verbatim; /* an array's gathered columns are native and adjacent */
    size_t first;  /* then, the first of them */
    recent_label recent[RECENT_LABELS];
} frame;

/* The row after those at hand. */
static inline size_t frame_end(const frame *f)
{
    return f->before + f->rows.count;
}

/* What the rows at hand take, with the words that they brought. */
static inline size_t frame_bytes(const frame *f)
{
    const rows *r = &f->rows;
    return r->values.size + r->starts.size + r->columns.size + r->labels.size + r->lines.size +
           f->word_bytes;
}

static inline size_t tally_bytes(const tally *t)
{
    return t ? t->words.words.bytes.size + t->words.words.ends.size +
                   t->words.capacity * sizeof *t->words.slots
             : 0;
}

static inline pla_error *frame_error(const frame *f)
{
    return f->table->source.error;
}

/* Refuses the row at `gap_line` if it comes before `line`. Whether an earlier missing value is an
 * error is known only once its column is decided, and the first fault is the one to report. */
pla_status pla_frame_check_gaps(const frame *f, size_t line);

/* Forgets the rows at hand and their words. */
void pla_frame_clear(frame *f);
void pla_frame_free(frame *f);

/* Notes a text in a column, and gives the value that stands for it. */
pla_status pla_frame_add_word(frame *f, size_t column, span text, bool literal, size_t line,
                              double *value);

/* A column's tally, which is made if it has none. NULL if memory is short. */
tally *pla_frame_tally(frame *f, size_t column);

/* Completes the adding of a new word. Fails if memory is short. */
bool pla_frame_add_kind(frame *f, tally *t, span word, word_kind kind);

static inline size_t tally_cells(const tally *t)
{
    return t->cells[WORD_GAP] + t->cells[WORD_TRUTH] + t->cells[WORD_OTHER];
}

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

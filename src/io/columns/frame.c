#include "io/columns/frame.h"

#include "io/labels.h"

#include <math.h>

pla_status pla_frame_refuse_text(const frame *f, size_t line, size_t column, span text,
                                 const char *cause)
{
    return REFUSE(&f->table->source, 0, "%s: \"%s\" %s",
                  pla_table_place(f->table, line, column).text, pla_text_show(text).text, cause);
}

tally *pla_frame_tally(frame *f, size_t column)
{
    tally **found = &f->tallies[f->plan->slots[column]];
    if (!*found && (*found = calloc(1, sizeof **found)))
        (*found)->column = column;
    f->tallied = true;
    return *found;
}

static word_kind classify(span text)
{
    if (pla_number_is_missing(text))
        return WORD_GAP;
    return isnan(pla_number_truth(text)) ? WORD_OTHER : WORD_TRUTH;
}

bool pla_frame_add_kind(frame *f, tally *t, span word, word_kind kind)
{
    buffer *first = &t->first_word[kind];
    f->word_bytes += word.length;
    return buffer_append(&t->kinds, &(uint8_t){(uint8_t)kind}, 1) &&
           (first->size ||
            (buffer_append(first, word.start, word.length) && buffer_append(first, "", 1)));
}

pla_status pla_frame_add_word(frame *f, size_t column, span text, bool literal, size_t line,
                              double *value)
{
    tally *t = pla_frame_tally(f, column);
    if (!literal && pla_labels_are_missing(text))
        text = span_of(MISSING_VALUE);
    size_t word = t ? dictionary_intern(&t->words, text) : NOT_FOUND;
    if (word == NOT_FOUND)
        return frame_out_of_memory(f);
    if (word >= t->kinds.size) {
        if (!pla_text_is_utf8(text))
            return pla_frame_refuse_text(f, line, column, text, NOT_UTF8);
        if (!pla_frame_add_kind(f, t, text, classify(text)))
            return frame_out_of_memory(f);
    }
    tally_count(t, tally_kind(t, word), f->lines_before + line);
    *value = word_as_value(word);
    return PLA_OK;
}

pla_status pla_frame_check_gaps(const frame *f, size_t line)
{
    const table *t = f->table;
    if (!f->gap_line || f->gap_line >= line)
        return PLA_OK;
    if (!f->labelled)
        return REFUSE(&t->source, f->gap_line,
                      "every value is missing; use --missing drop, or remove the line");
    const char *other_cure = t->columns > 2 ? ", or another column with --label" : "";
    return REFUSE(&t->source, 0,
                  "%s: the label is missing (empty, ?, NA or NaN); use --missing drop%s",
                  pla_table_place(t, f->gap_line, f->plan->label).text,
                  t->kind == TABLE_OF_PAIRS ? " (" NO_LABEL_WEIGHTS ")" : other_cure);
}

static void free_tally(tally *t)
{
    if (!t)
        return;
    pla_dictionary_free(&t->words);
    free(t->kinds.data);
    free(t->pages.data);
    for (size_t kind = 0; kind < WORD_KINDS; kind++)
        free(t->first_word[kind].data);
    free(t);
}

void pla_frame_clear(frame *f)
{
    for (size_t k = 0; f->tallied && k < f->plan->width; k++) {
        free_tally(f->tallies[k]);
        f->tallies[k] = NULL;
    }
    f->tallied = false;
    f->word_bytes = 0;
    f->before = f->count;
    pla_rows_clear(&f->rows);
}

void pla_frame_free(frame *f)
{
    pla_frame_clear(f);
    pla_rows_free(&f->rows);
    pla_dictionary_free(&f->spellings);
    free((void *)f->tallies);
    free(f->categories.data);
    free(f->scratch.data);
    free(f->batches.data);
    free(f->renumbered.data);
    pla_spool_close(&f->spool);
    *f = (frame){0};
}

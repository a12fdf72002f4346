#include "io/columns/append.h"

#include "io/labels.h"

#include <math.h>

/* A part keeps its spellings from piece to piece, so only the new ones are looked up. */
static bool renumber_labels(frame *whole, frame *part)
{
    const names *spellings = &part->spellings.words;
    for (size_t k = part->renumbered.size / sizeof(int32_t); k < spellings->count; k++) {
        size_t found = dictionary_intern(&whole->spellings, names_at(spellings, k));
        if (found == NOT_FOUND ||
            !buffer_append(&part->renumbered, &(int32_t){(int32_t)found}, sizeof(int32_t)))
            return false;
    }
    const int32_t *numbers = part->renumbered.data;
    int32_t *labels = part->rows.labels.data;
    for (size_t i = 0; part->labelled && i < part->rows.count; i++)
        labels[i] = labels[i] == MISSING_LABEL ? MISSING_LABEL : numbers[labels[i]];
    return true;
}

static bool renumber_words(frame *whole, tally *to, frame *part, size_t slot)
{
    const tally *from = part->tallies[slot];
    size_t count = from->words.words.count;
    double *values = buffer_reserve(&part->scratch, count * sizeof *values);
    for (size_t k = 0; values && k < count; k++) {
        span text = names_at(&from->words.words, k);
        size_t word = dictionary_intern(&to->words, text);
        if (word == NOT_FOUND ||
            (word == to->kinds.size && !pla_frame_add_kind(whole, to, text, tally_kind(from, k))))
            return false;
        values[k] = word_as_value(word);
    }
    double *cells = part->rows.values.data;
    for (size_t i = 0; values && count && i < part->rows.count; i++) {
        size_t at = pla_rows_find(&part->rows, i, slot);
        if (at != SIZE_MAX && isnan(cells[at]))
            cells[at] = values[value_as_word(cells[at])];
    }
    return values != NULL;
}

static void add_counts(tally *to, const tally *from, size_t lines)
{
    for (size_t kind = 0; kind < WORD_KINDS; kind++) {
        if (!to->cells[kind] && from->cells[kind])
            to->first_line[kind] = lines + from->first_line[kind];
        to->cells[kind] += from->cells[kind];
    }
    if (!to->doubtful)
        to->doubtful_line = lines + from->doubtful_line;
    to->doubtful += from->doubtful;
}

static bool append_rows(rows *to, rows *from, size_t lines)
{
    size_t *starts = from->starts.data;
    for (size_t i = 0; i < from->count; i++)
        ((size_t *)from->lines.data)[i] += lines;
    for (size_t i = 1; from->sparse && i <= from->count; i++)
        starts[i] += rows_start(to, to->count);
    if ((from->sparse && !buffer_append(&to->starts, starts + 1, from->count * sizeof *starts)) ||
        !buffer_append(&to->values, from->values.data, from->values.size) ||
        !buffer_append(&to->columns, from->columns.data, from->columns.size) ||
        !buffer_append(&to->labels, from->labels.data, from->labels.size) ||
        !buffer_append(&to->lines, from->lines.data, from->lines.size))
        return false;
    to->count += from->count;
    return true;
}

bool pla_frame_append(frame *whole, frame *part, size_t lines)
{
    for (size_t slot = 0; part->tallied && slot < part->plan->width; slot++) {
        const tally *from = part->tallies[slot];
        if (!from)
            continue;
        tally *to = pla_frame_tally(whole, from->column);
        if (!to || !renumber_words(whole, to, part, slot))
            return false;
        add_counts(to, from, lines);
    }
    if (!renumber_labels(whole, part) || !append_rows(&whole->rows, &part->rows, lines))
        return false;
    whole->count += part->rows.count;
    if (!whole->gap_line && part->gap_line)
        whole->gap_line = lines + part->gap_line;
    whole->indexes.has_zero |= part->indexes.has_zero;
    if (part->indexes.end > whole->indexes.end)
        whole->indexes.end = part->indexes.end;
    return true;
}

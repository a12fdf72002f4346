#include "io/columns/gather.h"

#include "io/labels.h"

#include <math.h>

/* Cells -------------------------------------------------------------------------------------- */

static pla_status add_cell_as_word(frame *f, const record *row, size_t column, double *value)
{
    span text;
    if (!pla_table_text(f->table, row, column, &f->scratch, &text))
        return frame_out_of_memory(f);
    bool literal = row->cells[column].quoted && text.length;
    return pla_frame_add_word(f, column, text, literal, row->line, value);
}

/* Reads a cell that is not a plain number, or that is in a category. */
static pla_status add_odd_cell(frame *f, const record *row, size_t column, double *value)
{
    notation *style = &f->table->notation;
    span text = record_span(row, column);
    /* Only a sign, a mark or a digit starts a number. */
    if (f->plan->wishes[column] == WISH_CATEGORY || !text.length || is_letter(*text.start))
        return add_cell_as_word(f, row, column, value);
    const char *cause = pla_number_read(text, style, value);
    if (cause) {
        const tally *so_far = f->tallies[f->plan->slots[column]];
        bool is_word = !pla_number_is_spelled(text) || (so_far && so_far->cells[WORD_OTHER]);
        return is_word ? add_cell_as_word(f, row, column, value)
                       : pla_frame_refuse_text(f, row->line, column, text, cause);
    }
    if (style->mark || !span_has_any(text, "."))
        return PLA_OK;
    tally *t = pla_frame_tally(f, column);
    if (t && t->doubtful++ == 0)
        t->doubtful_line = f->lines_before + row->line;
    return t ? PLA_OK : frame_out_of_memory(f);
}

/* Labels ------------------------------------------------------------------------------------- */

/* `literal` keeps a label such as "NA" from being taken as missing. */
static pla_status find_label(frame *f, span text, bool literal, size_t line, int32_t *label)
{
    *label = MISSING_LABEL;
    if ((literal && text.length) || !pla_labels_are_missing(text)) {
        size_t spelling = pla_dictionary_find(&f->spellings, text);
        if (spelling == NOT_FOUND && !pla_text_is_utf8(text))
            return pla_frame_refuse_text(f, line, f->plan->label, text, NOT_UTF8);
        if (spelling == NOT_FOUND && !pla_dictionary_add(&f->spellings, text))
            return frame_out_of_memory(f);
        *label = (int32_t)(spelling == NOT_FOUND ? f->spellings.words.count - 1 : spelling);
    } else if (f->missing == PLA_MISSING_ERROR && !f->gap_line) {
        f->gap_line = f->lines_before + line;
    }
    return PLA_OK;
}

/* The cache's entry for at most 8 bytes. If it is not set, it is for the caller to fill. */
static inline recent_label *recall(frame *f, span label)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < label.length; i++)
        bytes = bytes << 8 | (unsigned char)label.start[i];
    recent_label *entry = &f->recent[bytes % RECENT_LABELS];
    if (entry->bytes != bytes)
        *entry = (recent_label){.bytes = bytes};
    return entry;
}

static inline pla_status add_label(frame *f, span text, bool literal, size_t line)
{
    recent_label uncached = {0};
    recent_label *entry =
        literal || text.length > sizeof entry->bytes ? &uncached : recall(f, text);
    if (!entry->set)
        TRY(find_label(f, text, literal, line, &entry->label));
    entry->set = true;
    return buffer_append(&f->rows.labels, &entry->label, sizeof entry->label)
               ? PLA_OK
               : frame_out_of_memory(f);
}

/* Rows of text ------------------------------------------------------------------------------- */

static pla_status add_dense_cells(frame *f, const record *row)
{
    double *values = buffer_extend(&f->rows.values, f->plan->width * sizeof *values);
    if (!values)
        return frame_out_of_memory(f);
    const int32_t *slots = f->plan->slots;
    const cell *cells = row->cells;
    for (size_t j = 0, columns = f->table->columns; j < columns; j++) {
        if (slots[j] == NO_SLOT)
            continue;
        if (cells[j].kind == CELL_NUMBER)
            values[slots[j]] = cells[j].value;
        else
            TRY(add_odd_cell(f, row, j, &values[slots[j]]));
    }
    /* Apart from the loop above, so that numbers pay nothing for categories. */
    const size_t *categories = f->categories.data;
    for (size_t k = 0; k < f->categories.size / sizeof *categories; k++)
        if (cells[categories[k]].kind == CELL_NUMBER)
            TRY(add_cell_as_word(f, row, categories[k], &values[slots[categories[k]]]));
    return PLA_OK;
}

static pla_status add_sparse_cells(frame *f, const record *row)
{
    for (size_t k = 0; k < row->stored; k++) {
        size_t column = row->indexes[k];
        int32_t slot = f->plan->slots[column];
        double value = row->cells[column].value;
        if (slot == NO_SLOT)
            continue;
        if (row->cells[column].kind != CELL_NUMBER || f->plan->wishes[column] == WISH_CATEGORY)
            TRY(add_odd_cell(f, row, column, &value));
        if (!rows_add_entry(&f->rows, (size_t)slot, value))
            return frame_out_of_memory(f);
    }
    return pla_rows_end_sparse(&f->rows) ? PLA_OK : frame_out_of_memory(f);
}

static pla_status add_text_row(frame *f, const record *row)
{
    TRY(f->rows.sparse ? add_sparse_cells(f, row) : add_dense_cells(f, row));
    if (!f->labelled)
        return PLA_OK;
    const cell *label = &row->cells[f->plan->label];
    span text = record_span(row, f->plan->label);
    if (label->escaped && !pla_table_text(f->table, row, f->plan->label, &f->scratch, &text))
        return frame_out_of_memory(f);
    return add_label(f, text, label->quoted, row->line);
}

/* Rows of pairs ------------------------------------------------------------------------------ */

static pla_status add_pairs_label(frame *f, const record *row)
{
    const source *in = &f->table->source;
    span word = record_span(row, 0);
    if (span_has_any(word, ","))
        return REFUSE(in, row->line, "\"%s\" lists several labels, but a row must have one",
                      pla_text_show(word).text);
    size_t before = f->spellings.words.count;
    TRY(add_label(f, word, false, row->line));
    if (before == 0 || f->spellings.words.count == before)
        return PLA_OK;
    span first = names_at(&f->spellings.words, 0);
    if (pla_number_is_spelled(first) != pla_number_is_spelled(word))
        return REFUSE(in, row->line,
                      "the labels \"%s\" and \"%s\" mix a word with a number, so one row is broken",
                      pla_text_show(first).text, pla_text_show(word).text);
    return PLA_OK;
}

static pla_status add_pairs_row(frame *f, const record *row)
{
    rows *r = &f->rows;
    size_t end = r->columns.size / sizeof *row->indexes + row->stored;
    if (!buffer_append(&r->values, row->values, row->stored * sizeof *row->values) ||
        !buffer_append(&r->columns, row->indexes, row->stored * sizeof *row->indexes) ||
        !buffer_append(&r->starts, &end, sizeof end))
        return frame_out_of_memory(f);
    if (row->stored) {
        size_t last = row->indexes[row->stored - 1];
        f->indexes.has_zero |= row->indexes[0] == 0;
        f->indexes.end = last >= f->indexes.end ? last + 1 : f->indexes.end;
    }
    return f->labelled ? add_pairs_label(f, row) : PLA_OK;
}

/* Rows of elements --------------------------------------------------------------------------- */

static pla_status spell_element_label(frame *f, const char *bytes, size_t line, int32_t *label)
{
    const table *t = f->table;
    char text[PLA_DOUBLE_TEXT];
    if (isinf(pla_element_value(&t->shape, bytes)))
        return REFUSE(&t->source, 0, "%s: the label is infinite",
                      pla_table_place(t, line, f->plan->label).text);
    return find_label(f, pla_element_text(&t->shape, bytes, text), false, line, label);
}

static inline pla_status add_element_label(frame *f, const char *row, size_t line)
{
    const char *bytes = table_element(f->table, row, f->plan->label);
    recent_label *entry = recall(f, (span){bytes, f->table->shape.size});
    if (!entry->set)
        TRY(spell_element_label(f, bytes, line, &entry->label));
    entry->set = true;
    return buffer_append(&f->rows.labels, &entry->label, sizeof entry->label)
               ? PLA_OK
               : frame_out_of_memory(f);
}

static pla_status convert_elements(frame *f, const record *row, void *values)
{
    const table *t = f->table;
    const int32_t *slots = f->plan->slots;
    const pla_type type = f->rows.type;
    for (size_t j = 0, columns = t->columns; j < columns; j++) {
        int32_t slot = slots[j];
        if (slot == NO_SLOT)
            continue;
        double value = pla_element_value(&t->shape, table_element(t, row->text, j));
        if (!isfinite(value)) {
            if (isinf(value))
                return REFUSE(&t->source, 0, "%s: the value is infinite",
                              pla_table_place(t, row->line, j).text);
            if (!pla_frame_tally(f, j))
                return frame_out_of_memory(f);
            tally_count(f->tallies[slot], WORD_GAP, f->lines_before + row->line);
            value = NAN;
        }
        if (type == PLA_F64)
            ((double *)values)[slot] = value;
        else if (type == PLA_F32)
            ((float *)values)[slot] = (float)value;
        else if (type == PLA_F16)
            ((uint16_t *)values)[slot] =
                pla_element_half(&t->shape, table_element(t, row->text, j));
        else
            ((uint8_t *)values)[slot] = (uint8_t)(int)value; /* with a sign or without */
    }
    return PLA_OK;
}

static pla_status add_elements_row(frame *f, const record *row)
{
    const table *t = f->table;
    const char *first = table_element(t, row->text, f->first);
    size_t size = f->plan->width * type_size(f->rows.type);
    void *values = buffer_extend(&f->rows.values, size);
    if (!values)
        return frame_out_of_memory(f);
    if (f->verbatim && pla_element_all_finite(&t->shape, first, f->plan->width))
        memcpy(values, first, size);
    else
        TRY(convert_elements(f, row, values));
    const size_t *categories = f->categories.data;
    for (size_t k = 0; k < f->categories.size / sizeof *categories; k++) {
        span text;
        if (!pla_table_text(t, row, categories[k], &f->scratch, &text))
            return frame_out_of_memory(f);
        TRY(pla_frame_add_word(f, categories[k], text, false, row->line,
                               (double *)values + f->plan->slots[categories[k]]));
    }
    return f->labelled ? add_element_label(f, row->text, row->line) : PLA_OK;
}

static bool slots_are_adjacent(const frame *f, size_t *first)
{
    const int32_t *slots = f->plan->slots;
    while (*first + 1 < f->table->columns && slots[*first] == NO_SLOT)
        ++*first;
    for (size_t k = 0; k < f->plan->width; k++)
        if (*first + k >= f->table->columns || slots[*first + k] != (int32_t)k)
            return false;
    return true;
}

/* Takes over the table's mapping, unless some value or label calls for a copy. */
static pla_status use_in_place(frame *f)
{
    table *t = f->table;
    rows *r = &f->rows;
    const char *whole = (const char *)t->mapping + t->shape.offset;
    size_t count = t->shape.extents[0];
    size_t row_size = t->columns * t->shape.size;
    bool may_drop = f->missing != PLA_MISSING_ERROR;
    if (t->shape.offset % t->shape.size || (may_drop && !f->labelled))
        return PLA_OK;
    const char *checked = table_element(t, whole, may_drop ? 0 : f->first);
    size_t width = may_drop ? t->columns : f->plan->width;
    for (size_t i = 0; i < count && t->shape.kind == 'f'; i++)
        if (!pla_element_all_finite(&t->shape, checked + i * row_size, width))
            return PLA_OK;
    r->mapping = t->mapping;
    r->mapping_size = t->source.length;
    r->mapped = table_element(t, whole, f->first);
    r->stride = t->columns;
    t->mapping = NULL;
    for (; f->labelled && r->count < count; r->count++)
        TRY(add_element_label(f, whole + r->count * row_size, r->count + 1));
    r->count = f->count = count;
    f->ended = true;
    return PLA_OK;
}

static pla_status start_elements(frame *f)
{
    const table *t = f->table;
    f->rows.type = pla_element_type(&t->shape);
    f->verbatim = pla_element_is_native(&t->shape) && !t->offsets && !f->categories.size &&
                  slots_are_adjacent(f, &f->first);
    if (f->verbatim && t->mapping)
        TRY(use_in_place(f));
    /* A mean or a word needs a double. */
    if (!f->ended &&
        (f->categories.size || (t->shape.kind == 'f' && f->missing == PLA_MISSING_MEAN))) {
        f->verbatim &= f->rows.type == PLA_F64;
        f->rows.type = PLA_F64;
    }
    return PLA_OK;
}

/* Any row ------------------------------------------------------------------------------------ */

pla_status pla_gather_start(frame *f)
{
    const table *t = f->table;
    f->tallies = calloc(f->plan->width + 1, sizeof(tally *));
    if (!f->tallies || !pla_rows_start(&f->rows, f->plan->width, t->sparse))
        return frame_out_of_memory(f);
    for (size_t j = 0; j < t->columns; j++)
        if (f->plan->wishes[j] == WISH_CATEGORY && f->plan->slots[j] != NO_SLOT &&
            !buffer_append(&f->categories, &j, sizeof j))
            return frame_out_of_memory(f);
    return pla_gather_resume(f);
}

pla_status pla_gather_resume(frame *f)
{
    const table *t = f->table;
    memset(f->recent, 0, sizeof f->recent); /* another array's bytes may mean other labels */
    return t->kind == TABLE_OF_ELEMENTS && t->columns ? start_elements(f) : PLA_OK;
}

static pla_status add_row(frame *f, const record *row)
{
    const table *t = f->table;
    if (f->empty_line && !f->gap_line)
        f->gap_line = f->empty_line;
    if (f->count == PLA_MAX_ROWS && !t->hints.streamed)
        return REFUSE_AS(PLA_ERROR_LIMIT, &t->source, 0, "more rows than the limit of %zu",
                         PLA_MAX_ROWS);
    if (t->kind == TABLE_OF_TEXT)
        TRY(add_text_row(f, row));
    else
        TRY(t->kind == TABLE_OF_PAIRS ? add_pairs_row(f, row) : add_elements_row(f, row));
    if (!buffer_append(&f->rows.lines, &(size_t){f->lines_before + row->line}, sizeof row->line))
        return frame_out_of_memory(f);
    f->rows.count++;
    f->count++;
    return PLA_OK;
}

pla_status pla_gather(frame *f, size_t most, size_t bytes)
{
    while (!f->ended && f->rows.count < most && frame_bytes(f) < bytes) {
        record row;
        TRY(f->table->next(f->table, &row));
        f->ended = row.count == 0;
        if (f->ended || (!row.filled && !f->keep_empty))
            continue;
        /* Spreadsheets leave such lines at the end, where they put no row out of step. */
        if (!row.filled && f->missing == PLA_MISSING_ERROR)
            f->empty_line = f->empty_line ? f->empty_line : row.line;
        else
            TRY(add_row(f, &row));
    }
    return PLA_OK;
}

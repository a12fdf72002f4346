#include "io/formats/table.h"

#include <sys/mman.h>

static span unescape(span text, char *plain)
{
    size_t length = 0;
    for (size_t i = 0; i < text.length; i++) {
        char c = text.start[i];
        i += c == '"' || (c == '\r' && text.start[i + 1] == '\n');
        plain[length++] = (char)(c == '\r' ? '\n' : c);
    }
    return (span){plain, length};
}

bool pla_table_text(const table *t, const record *row, size_t column, buffer *scratch, span *text)
{
    bool binary = t->kind == TABLE_OF_ELEMENTS;
    if (!binary && !row->cells[column].escaped) {
        *text = record_span(row, column);
        return true;
    }
    char *room = buffer_reserve(scratch, binary ? PLA_DOUBLE_TEXT : row->cells[column].length);
    if (room)
        *text = binary ? pla_element_text(&t->shape, table_element(t, row->text, column), room)
                       : unescape(record_span(row, column), room);
    return room != NULL;
}

shown pla_table_column(const table *t, size_t column)
{
    if (t->names.count && names_at(&t->names, column).length)
        return pla_text_format("column %zu (\"%.99s\")", column + 1,
                               pla_text_show(names_at(&t->names, column)).text);
    return t->kind == TABLE_OF_PAIRS ? pla_text_format("index %zu", column)
                                     : pla_text_format("column %zu", column + 1);
}

shown pla_table_place(const table *t, size_t line, size_t column)
{
    bool whole = column == SIZE_MAX;
    const char *file = t->files ? joined_files_locate(t->files, &line) : NULL;
    return pla_text_format("%s %zu%s%.150s%s%.130s", t->kind == TABLE_OF_ELEMENTS ? "row" : "line",
                           line, file ? " of " : "", file ? file : "", whole ? "" : ", ",
                           whole ? "" : pla_table_column(t, column).text);
}

void pla_table_close(table *t)
{
    if (t->state)
        t->release(t->state);
    if (t->mapping)
        (void)munmap(t->mapping, t->source.length);
    pla_source_close(&t->source);
    pla_names_free(&t->names);
    free(t->nominal);
    free(t->offsets);
    *t = (table){0};
}

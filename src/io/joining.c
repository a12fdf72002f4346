#include "io/joining.h"

#include "io/columns/gather.h"
#include "io/formats/detect.h"

static const char *form_of(const table *t)
{
    if (t->kind == TABLE_OF_TEXT)
        return t->sparse ? "a sparse table" : "a table of text";
    return t->kind == TABLE_OF_PAIRS ? "LIBSVM" : "an array";
}

pla_status pla_joining_check_names(const table *t, const names *earlier, const char *file)
{
    size_t count = earlier->count ? t->names.count : 0;
    if (count && count != earlier->count)
        return REFUSE(&t->source, 0, "%zu columns, but %s has %zu", count, file, earlier->count);
    for (size_t j = 0; j < count; j++)
        if (!span_equal(names_at(&t->names, j), names_at(earlier, j)))
            return REFUSE(&t->source, 0, "%s is named \"%s\" in %s", pla_table_column(t, j).text,
                          pla_text_show(names_at(earlier, j)).text, file);
    return PLA_OK;
}

static pla_status check_columns(const table *t, const table *earlier, const char *first)
{
    const source *in = &t->source;
    if (t->kind != earlier->kind || t->sparse != earlier->sparse)
        return REFUSE(in, 0, "this is %s, but %s is %s", form_of(t), first, form_of(earlier));
    if (t->columns != earlier->columns)
        return REFUSE(in, 0, "%zu columns, but %s has %zu", t->columns, first, earlier->columns);
    if (t->kind == TABLE_OF_ELEMENTS &&
        pla_element_type(&t->shape) != pla_element_type(&earlier->shape))
        return REFUSE(in, 0, "the array's type is not that of %s", first);
    for (size_t j = 0; j < t->columns; j++) {
        if (t->nominal && earlier->nominal && t->nominal[j] != earlier->nominal[j])
            return REFUSE(in, 0, "%s is declared otherwise in %s", pla_table_column(t, j).text,
                          first);
    }
    return PLA_OK;
}

static bool has_words(const frame *f)
{
    bool found = false;
    for (size_t slot = 0; slot < f->plan->width; slot++)
        found |= f->tallies[slot] && f->tallies[slot]->cells[WORD_OTHER];
    return found;
}

/* `earlier` is closed, but for its names and declarations. */
static pla_status open_next(frame *f, const char *path, table *earlier, const joined_files *files)
{
    table *t = f->table;
    const char *first = names_at(&files->names, 0).start;
    bool paired = earlier->kind == TABLE_OF_PAIRS;
    hints given = earlier->hints;
    given.earlier = (earlier_file){true,
                                   .has_pairs = paired,
                                   .has_words = has_words(f),
                                   .headerless = !earlier->names.count,
                                   .mark = files->mark,
                                   .columns = earlier->columns,
                                   .needed = paired ? SIZE_MAX : earlier->columns,
                                   .names = &earlier->names,
                                   .needed_names = &earlier->names};
    TRY(pla_table_open(t, path, &given, earlier->source.error));
    TRY(pla_joining_check_names(t, &earlier->names, first));
    f->ended = table_is_empty(t);
    if (!f->ended) {
        TRY(check_columns(t, earlier, first));
    } else {
        t->kind = earlier->kind;
        t->sparse = earlier->sparse;
        t->columns = earlier->columns;
        t->shape = earlier->shape;
    }
    t->notation.wary |= earlier->notation.wary && !files->mark;
    t->tentative = earlier->tentative;
    t->padded = earlier->padded;
    pla_names_free(&t->names);
    t->names = earlier->names;
    earlier->names = (names){0};
    return f->ended ? PLA_OK : pla_gather_resume(f);
}

static bool add_file(joined_files *files, const frame *f)
{
    return pla_names_add(&files->names, span_of(f->table->source.name.text)) &&
           buffer_append(&files->starts, &f->lines_before, sizeof f->lines_before);
}

pla_status pla_joining_next(frame *f, const char *path, joined_files *files)
{
    table *t = f->table;
    if (!files->names.count && !add_file(files, f))
        return frame_out_of_memory(f);
    f->lines_before = t->kind == TABLE_OF_ELEMENTS ? f->count : f->lines_before + t->source.line;
    if (t->notation.mark)
        files->mark = t->notation.mark;
    table earlier = *t;
    t->names = (names){0};
    t->nominal = NULL;
    pla_table_close(t);
    pla_status status = open_next(f, path, &earlier, files);
    pla_names_free(&earlier.names);
    free(earlier.nominal);
    return status == PLA_OK && !add_file(files, f) ? frame_out_of_memory(f) : status;
}

void pla_joining_finish(table *t, const joined_files *files)
{
    if (!files->names.count)
        return;
    t->files = files;
    if (!t->notation.mark)
        t->notation.mark = files->mark;
    t->source.name = pla_text_format("%.280s and %zu more", names_at(&files->names, 0).start,
                                     files->names.count - 1);
}

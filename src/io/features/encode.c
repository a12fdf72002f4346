#include "io/features/encode.h"

#include "io/columns/batches.h"
#include "io/labels.h"

#include <math.h>

enum {
    /* Dense rows are faster, and --standardize can centre them. They are used while they take at
     * most this many times the room of the cells, so that memory still follows the file. */
    MOST_GROWTH = 8,
    /* Rows this narrow are small in any case. */
    ALWAYS_DENSE = 32
};

/* In place of a value's number within its category. */
#define UNSEEN (-1.0)

/* Where the cells of a slot go. */
typedef struct route {
    size_t feature;           /* the first; NOT_FOUND if the column is left out */
    const category *category; /* NULL for numbers */
    double *meanings;         /* of each word: its number, or its value's; NaN if it is missing */
} route;

/* Values ------------------------------------------------------------------------------------- */

/* Whole numbers go by value, so that 1 and 1.0 are one, as among labels. */
static span spell_value(span word, char mark, char text[PLA_DOUBLE_TEXT])
{
    double value = is_letter(*word.start) ? NAN : pla_labels_value(word, mark);
    if (!(fabs(value) < 1e15 && value == floor(value))) /* longer ones may have been rounded */
        return word;
    return (span){text, pla_format_double(value + 0.0, text)};
}

static size_t find_value(const category *c, span word, char mark)
{
    char text[PLA_DOUBLE_TEXT];
    size_t found = pla_dictionary_find(&c->values, spell_value(word, mark, text));
    double value = found == NOT_FOUND ? pla_labels_value(word, mark) : NAN;
    if (isnan(value) || value == floor(value))
        return found;
    return pla_dictionary_find(&c->values, (span){text, pla_format_double(value, text)});
}

static pla_status add_value(const frame *f, span word, dictionary *values)
{
    char text[PLA_DOUBLE_TEXT];
    span value = spell_value(word, f->table->notation.mark, text);
    if (f->missing == PLA_MISSING_DROP && span_equal(value, span_of(MISSING_VALUE)))
        return PLA_OK;
    return dictionary_intern(values, value) != NOT_FOUND ? PLA_OK : frame_out_of_memory(f);
}

/* A column that proved to be a category may have had a few numbers, which are values too. */
static pla_status add_numbers(frame *f, size_t slot, dictionary *values)
{
    for (size_t row = 0; row < f->count; row++) {
        TRY(pla_batches_seek(f, row));
        size_t at = pla_rows_find(&f->rows, row - f->before, slot);
        double value = at == SIZE_MAX ? NAN : ((const double *)f->rows.values.data)[at];
        char text[PLA_DOUBLE_TEXT];
        if (!isnan(value))
            TRY(add_value(f, (span){text, pla_format_double(value, text)}, values));
    }
    return PLA_OK;
}

static pla_status collect_values(frame *f, size_t column, dictionary *values)
{
    size_t slot = (size_t)f->plan->slots[column];
    tally *t = f->tallies[slot];
    for (size_t page = 0; t && page < tally_pages(t); page++) {
        TRY(pla_batches_seek_page(f, t, page));
        for (size_t word = 0; word < t->words.words.count; word++)
            TRY(add_value(f, names_at(&t->words.words, word), values));
    }
    if (t && f->plan->wishes[column] != WISH_CATEGORY && tally_cells(t) < f->count)
        TRY(add_numbers(f, slot, values));
    if (!values->words.count && !pla_dictionary_add(values, span_of(MISSING_VALUE)))
        return frame_out_of_memory(f);
    return PLA_OK;
}

static pla_status add_category(frame *f, size_t column, pla_schema *schema)
{
    dictionary distinct = {0};
    names values = {0};
    pla_status status = collect_values(f, column, &distinct);
    if (status == PLA_OK && !(pla_names_sort(&values, &distinct.words) &&
                              pla_schema_add_category(schema, column, &values)))
        status = frame_out_of_memory(f);
    schema->features += values.count;
    pla_dictionary_free(&distinct);
    pla_names_free(&values);
    return status;
}

pla_status pla_encode_layout(frame *f, const uint8_t *roles, pla_schema *schema)
{
    const table *t = f->table;
    schema->columns = t->columns;
    schema->label = f->plan->label;
    schema->tentative = t->tentative;
    schema->headerless = t->hints.header == PLA_HEADER_NO;
    schema->mark = t->notation.mark;
    if (!pla_names_copy(&schema->names, &t->names))
        return source_out_of_memory(&t->source);
    for (size_t j = 0; j < t->columns; j++) {
        if (roles[j] == PLA_COLUMN_NUMBER)
            schema->features++;
        else if (roles[j] == PLA_COLUMN_CATEGORY)
            TRY(add_category(f, j, schema));
        else if (!buffer_append(&schema->skipped, &(skipped_column){j, (pla_column_role)roles[j]},
                                sizeof(skipped_column)))
            return source_out_of_memory(&t->source);
    }
    if (schema->features > PLA_MAX_FEATURES)
        return REFUSE_AS(
            PLA_ERROR_LIMIT, &t->source, 0,
            "%zu features are past the limit of %zu; leave a category out with --ignore",
            schema->features, PLA_MAX_FEATURES);
    return PLA_OK;
}

/* Routes ------------------------------------------------------------------------------------- */

pla_status pla_encode_check_gap(const encoder *e, const frame *f, size_t line, size_t column)
{
    const table *t = f->table;
    TRY(pla_frame_check_gaps(f, line));
    if (f->missing == PLA_MISSING_ERROR)
        return REFUSE(&t->source, 0,
                      "%s: a missing value (empty, ?, NA or NaN); use --missing drop%s",
                      pla_table_place(t, line, column).text,
                      e->has_means ? " or --missing mean" : ", or train with --missing mean");
    if (f->missing == PLA_MISSING_MEAN && !e->has_means)
        return REFUSE(&t->source, 0,
                      "%s: a missing value, and the model holds no means; train it with --missing "
                      "mean, or use --missing drop",
                      pla_table_place(t, line, column).text);
    return PLA_OK;
}

static double meaning_in_category(const encoder *e, const frame *f, const category *c, span word)
{
    if (span_equal(word, span_of(MISSING_VALUE)) && (e->strict || f->missing == PLA_MISSING_DROP))
        return NAN;
    size_t found = find_value(c, word, f->table->notation.mark);
    return found == NOT_FOUND ? UNSEEN : (double)found;
}

static pla_status find_meanings(const encoder *e, frame *f, tally *t, route *way)
{
    TRY(pla_batches_seek_words(f, t));
    const names *words = &t->words.words;
    way->meanings = malloc((words->count + 1) * sizeof *way->meanings);
    if (!way->meanings)
        return source_out_of_memory(&f->table->source);
    for (size_t k = 0; k < words->count; k++) {
        span word = names_at(words, k);
        if (!way->category && tally_kind(t, k) == WORD_OTHER)
            return REFUSE(&f->table->source, 0, "%s: \"%s\" is not a finite number",
                          pla_table_place(f->table, t->first_line[WORD_OTHER], t->column).text,
                          pla_text_show(word).text);
        way->meanings[k] =
            way->category ? meaning_in_category(e, f, way->category, word) : pla_number_truth(word);
    }
    return PLA_OK;
}

static pla_status find_routes(const encoder *e, frame *f, route *routes)
{
    const category *next = e->schema->categories.data;
    size_t left = schema_categories(e->schema);
    for (size_t j = 0; e->roles && j < f->table->columns; j++)
        if (f->plan->slots[j] != NO_SLOT && e->roles[j] > PLA_COLUMN_LABEL)
            routes[f->plan->slots[j]].feature = NOT_FOUND;
    for (size_t slot = 0, feature = 0; slot < f->plan->width; slot++) {
        route *way = &routes[slot];
        if (way->feature == NOT_FOUND)
            continue;
        way->feature = feature;
        if (left && next->first == feature) {
            way->category = next++;
            left--;
        }
        feature += way->category ? way->category->values.words.count : 1;
        if (f->tallies[slot])
            TRY(find_meanings(e, f, f->tallies[slot], way));
    }
    return PLA_OK;
}

/* Replaces each word by its meaning, and counts those that have none. */
static pla_status resolve_words(encoder *e, frame *f, const route *routes)
{
    rows *r = &f->rows;
    for (size_t i = 0; i < r->count; i++) {
        for (size_t start = rows_start(r, i), at = start; at < rows_start(r, i + 1); at++) {
            double value = value_at(r->type, r->values.data, at);
            size_t slot = rows_feature(r, at, start);
            const route *way = &routes[slot];
            char text[PLA_DOUBLE_TEXT];
            if (!way->meanings || !(isnan(value) || way->category))
                continue;
            if (!isnan(value))
                value = ((double *)r->values.data)[at] = meaning_in_category(
                    e, f, way->category, (span){text, pla_format_double(value, text)});
            else if (value_as_word(value) != NOT_FOUND)
                value = ((double *)r->values.data)[at] = way->meanings[value_as_word(value)];
            e->unseen += value == UNSEEN;
            if (isnan(value) && r->gaps++ == 0)
                TRY(pla_encode_check_gap(e, f, rows_line(r, i), f->tallies[slot]->column));
        }
    }
    return PLA_OK;
}

/* Rows --------------------------------------------------------------------------------------- */

/* Closes up dense rows over the slots that are left out. A mapping is kept if none lies between. */
static bool close_up(rows *r, const route *routes, size_t features)
{
    size_t size = type_size(r->type);
    size_t first = 0;
    while (routes[first].feature == NOT_FOUND)
        first++;
    if (r->mapping && routes[first + features - 1].feature == features - 1) {
        r->mapped = (const char *)r->mapped + first * size;
        r->features = features;
        return true;
    }
    pla_matrix x = pla_rows_view(r);
    char *to = r->mapping ? buffer_reserve(&r->values, r->count * features * size) : r->values.data;
    for (size_t i = 0; to && i < r->count; i++) {
        const char *row = (const char *)x.values + i * (x.stride ? x.stride : x.features) * size;
        for (size_t start = first, end = first; start < x.features; start = ++end) {
            while (end < x.features && routes[end].feature != NOT_FOUND)
                end++;
            memmove(to, row + start * size, (end - start) * size);
            to += (end - start) * size;
        }
    }
    pla_rows_unmap(r);
    r->features = features;
    r->values.size = r->count * features * size;
    return to != NULL;
}

static bool spread_row(const rows *from, size_t row, const route *routes, rows *to)
{
    double *dense = to->sparse ? NULL : (double *)to->values.data + row * to->features;
    for (size_t start = rows_start(from, row), at = start; at < rows_start(from, row + 1); at++) {
        const route *way = &routes[rows_feature(from, at, start)];
        double value = ((const double *)from->values.data)[at];
        size_t feature = way->feature;
        if (feature == NOT_FOUND || value == (way->category ? UNSEEN : 0))
            continue;
        if (way->category && !isnan(value)) {
            feature += (size_t)value;
            value = 1;
        }
        if (dense)
            dense[feature] = value;
        else if (!rows_add_entry(to, feature, value))
            return false;
    }
    return dense || pla_rows_end_sparse(to);
}

bool pla_encode_is_sparse(const pla_schema *schema)
{
    return schema->features > ALWAYS_DENSE &&
           schema->features > MOST_GROWTH * schema_inputs(schema);
}

/* Gives each value of a category a feature of its own. */
static bool spread(const rows *from, const route *routes, const pla_schema *schema, rows *to)
{
    size_t features = schema->features;
    bool sparse = from->sparse || pla_encode_is_sparse(schema);
    if (!pla_rows_start(to, features, sparse) ||
        !buffer_append(&to->lines, from->lines.data, from->lines.size) ||
        !buffer_append(&to->labels, from->labels.data, from->labels.size))
        return false;
    size_t size = sparse ? 0 : from->count * features * sizeof(double);
    if (!buffer_extend(&to->values, size))
        return false;
    memset(to->values.data, 0, size);
    for (; to->count < from->count; to->count++)
        if (!spread_row(from, to->count, routes, to))
            return false;
    to->gaps = from->gaps;
    return true;
}

static pla_status encode(encoder *e, frame *f, route *routes, rows *spare, rows **result)
{
    const pla_schema *schema = e->schema;
    bool narrower = schema_inputs(schema) < f->plan->width;
    bool done = true;
    TRY(find_routes(e, f, routes));
    if (f->tallied)
        TRY(resolve_words(e, f, routes));
    if (schema_categories(schema) || (narrower && f->rows.sparse)) {
        *result = spare;
        done = spread(&f->rows, routes, schema, spare);
    } else if (narrower) {
        done = close_up(&f->rows, routes, schema->features);
    }
    return done ? PLA_OK : source_out_of_memory(&f->table->source);
}

pla_status pla_encode(encoder *e, frame *f, rows *spare, rows **result)
{
    size_t width = f->plan->width;
    *result = &f->rows;
    if (!f->tallied && !schema_categories(e->schema) && e->schema->features == width)
        return PLA_OK;
    route *routes = calloc(width + 1, sizeof *routes);
    if (!routes)
        return source_out_of_memory(&f->table->source);
    pla_status status = encode(e, f, routes, spare, result);
    for (size_t slot = 0; slot < width; slot++)
        free(routes[slot].meanings);
    free(routes);
    return status;
}

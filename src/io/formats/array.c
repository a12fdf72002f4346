/* The rows of a .npy or IDX file, as they lie in it. */
#include "io/formats/table.h"

#include <sys/mman.h>

typedef struct array {
    size_t rows;
    size_t row;        /* the next one */
    size_t row_size;   /* in bytes */
    const char *whole; /* all the elements, or NULL if they come row by row */
} array;

bool pla_array_detect(const source *in)
{
    return pla_npy_detect(in) || pla_idx_detect(in);
}

static pla_status refuse_length(const table *t, bool short_of)
{
    const array *a = t->state;
    return REFUSE(&t->source, 0, "the header claims %zu rows of %zu values, but the file %s",
                  a->rows, t->columns, short_of ? "is cut short" : "goes on after them");
}

static pla_status require(table *t, size_t bytes)
{
    TRY(pla_source_fill(&t->source, bytes));
    return source_available(&t->source) < bytes ? refuse_length(t, true) : PLA_OK;
}

/* Reading to the very end also checks a gzip file's checksum. */
static pla_status require_end(table *t, size_t bytes)
{
    TRY(pla_source_fill(&t->source, bytes + 1));
    size_t available = source_available(&t->source);
    return available != bytes ? refuse_length(t, available < bytes) : PLA_OK;
}

static record row_at(const table *t, size_t index)
{
    const array *a = t->state;
    const char *bytes = a->whole ? a->whole + index * (t->offsets ? t->shape.size : a->row_size)
                                 : source_bytes(&t->source);
    return (record){bytes, index + 1, .count = t->columns, .filled = t->columns};
}

static pla_status next_row(table *t, record *row)
{
    array *a = t->state;
    if (a->row == a->rows) {
        *row = (record){0};
        return a->whole || !a->rows ? PLA_OK : require_end(t, 0);
    }
    if (!a->whole)
        TRY(require(t, a->row_size));
    *row = row_at(t, a->row++);
    t->source.start += a->whole ? 0 : a->row_size;
    return PLA_OK;
}

/* Shows what the source has at hand, so that a mapped file and a piped one are judged alike. */
static bool peek(const table *t, size_t index, record *row)
{
    const array *a = t->state;
    if (index >= a->rows || (index && (index + 1) * a->row_size > source_available(&t->source)))
        return false;
    *row = row_at(t, index);
    row->text += a->whole ? 0 : index * a->row_size;
    return true;
}

static pla_status measure(table *t)
{
    array *a = t->state;
    const shape *s = &t->shape;
    if (s->dimensions == 0)
        return REFUSE(&t->source, 0, "the array is a single number, with no rows");
    bool overflow = false;
    a->rows = s->extents[0];
    t->columns = 1;
    for (size_t k = 1; k < s->dimensions; k++)
        overflow |= __builtin_mul_overflow(t->columns, s->extents[k], &t->columns);
    if (overflow || t->columns > PLA_MAX_FEATURES + 1 || a->rows > PLA_MAX_ROWS ||
        t->columns > SIZE_MAX / 2 / s->size / (a->rows + 1))
        return REFUSE_AS(PLA_ERROR_LIMIT, &t->source, 0,
                         "the header claims a shape past the limits of %zu rows and %zu features",
                         PLA_MAX_ROWS, PLA_MAX_FEATURES);
    if (t->columns == 0)
        return REFUSE(&t->source, 0, "the array has no columns");
    a->row_size = t->columns * s->size;
    size_t claimed = s->offset + a->rows * a->row_size;
    if (t->source.can_map && t->source.length != claimed)
        return refuse_length(t, t->source.length < claimed);
    return PLA_OK;
}

/* A row is flattened as in C order, where the last index runs fastest. */
static pla_status locate_fortran_columns(table *t)
{
    array *a = t->state;
    const shape *s = &t->shape;
    t->offsets = calloc(t->columns, sizeof *t->offsets);
    if (!t->offsets)
        return source_out_of_memory(&t->source);
    for (size_t j = 0; j < t->columns; j++) {
        size_t offset = 0;
        for (size_t k = s->dimensions - 1, rest = j; k > 0; rest /= s->extents[k--])
            offset = offset * s->extents[k] + rest % s->extents[k];
        t->offsets[j] = offset * a->rows * s->size;
    }
    return PLA_OK;
}

/* Makes at least the first row readable, so that nothing is allocated on a header's word alone. */
static pla_status reach_elements(table *t)
{
    array *a = t->state;
    source *file = &t->source;
    bool scattered = t->shape.fortran && a->rows > 0 && t->columns > 1;
    file->start += t->shape.offset;
    if (file->can_map && (scattered || !t->hints.unmapped)) {
        void *mapping = mmap(NULL, file->length, PROT_READ, MAP_PRIVATE, file->descriptor, 0);
        if (mapping != MAP_FAILED) {
            t->mapping = mapping;
            a->whole = (const char *)mapping + t->shape.offset;
        }
    }
    if (!scattered)
        return a->whole ? PLA_OK : require(t, a->row_size);
    if (!a->whole) {
        TRY(require_end(t, a->rows * a->row_size));
        a->whole = source_bytes(file);
    }
    return locate_fortran_columns(t);
}

pla_status pla_array_open(table *t)
{
    array *a = table_start(t, sizeof *a, next_row, free);
    if (!a)
        return source_out_of_memory(&t->source);
    t->kind = TABLE_OF_ELEMENTS;
    t->peek = peek;
    TRY(pla_npy_detect(&t->source) ? pla_npy_read_header(&t->source, &t->shape)
                                   : pla_idx_read_header(&t->source, &t->shape));
    TRY(measure(t));
    if (a->rows == 0)
        t->columns = 0;
    return a->rows ? reach_elements(t) : PLA_OK;
}

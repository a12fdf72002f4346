/* The rows of a .npy or IDX file: mapped where they can be used as they lie, and else converted. */
#include "io/element.h"
#include "io/roles.h"

#include <math.h>
#include <sys/mman.h>

enum { RECENT_LABELS = 251 };

typedef struct array {
    shape shape;
    size_t rows;
    size_t row;        /* the next one */
    size_t row_size;   /* in bytes */
    size_t *offsets;   /* of each column in a Fortran array; NULL in C order */
    bool verbatim;     /* the features are native and adjacent */
    size_t first;      /* then, the column of the first */
    const char *whole; /* all the elements, or NULL if they come row by row */
    void *mapping;
    size_t mapping_size;
    /* Spelling a label is slow, and few are different. */
    struct {
        uint64_t bits;
        int32_t label;
        bool set;
    } recent[RECENT_LABELS];
} array;

static void release(void *state)
{
    array *a = state;
    if (a->mapping)
        (void)munmap(a->mapping, a->mapping_size);
    free(a->offsets);
    free(a);
}

bool pla_array_detect(const source *in)
{
    return pla_npy_detect(in) || pla_idx_detect(in);
}

static pla_status refuse_length(const input *in, bool short_of)
{
    const array *a = in->state;
    return REFUSE(&in->source, 0, "the header claims %zu rows of %zu values, but the file %s",
                  a->rows, in->columns, short_of ? "is cut short" : "goes on after them");
}

static pla_status require(input *in, size_t bytes)
{
    TRY(pla_source_fill(&in->source, bytes));
    return source_available(&in->source) < bytes ? refuse_length(in, true) : PLA_OK;
}

/* Reading to the very end also checks a gzip file's checksum. */
static pla_status require_end(input *in, size_t bytes)
{
    TRY(pla_source_fill(&in->source, bytes + 1));
    size_t available = source_available(&in->source);
    return available != bytes ? refuse_length(in, available < bytes) : PLA_OK;
}

static const char *row_bytes(const input *in, size_t row)
{
    const array *a = in->state;
    if (!a->whole)
        return source_bytes(&in->source);
    return a->whole + row * (a->offsets ? a->shape.size : a->row_size);
}

static const char *element(const array *a, const char *row, size_t column)
{
    return row + (a->offsets ? a->offsets[column] : column * a->shape.size);
}

static pla_status add_label(input *in, const char *row)
{
    array *a = in->state;
    const char *bytes = element(a, row, in->label);
    uint64_t bits = 0;
    for (size_t i = 0; i < a->shape.size; i++)
        bits = bits << 8 | (unsigned char)bytes[i];
    size_t slot = bits % RECENT_LABELS;
    buffer *labels = &in->rows.labels;
    if (a->recent[slot].set && a->recent[slot].bits == bits)
        return buffer_append(labels, &a->recent[slot].label, sizeof(int32_t))
                   ? PLA_OK
                   : source_out_of_memory(&in->source);
    char text[PLA_DOUBLE_TEXT];
    if (isinf(pla_element_value(&a->shape, bytes)))
        return REFUSE(&in->source, 0, "%s: the label is infinite",
                      pla_input_place(in, a->row + 1, in->label).text);
    TRY(pla_input_add_label(in, pla_element_text(&a->shape, bytes, text), false, a->row + 1));
    a->recent[slot].bits = bits;
    a->recent[slot].label = ((const int32_t *)labels->data)[in->rows.count];
    a->recent[slot].set = true;
    return PLA_OK;
}

static pla_status convert_row(input *in, const char *row, void *values)
{
    const array *a = in->state;
    for (size_t j = 0; j < in->columns; j++) {
        int32_t role = in->roles[j];
        if (role < 0)
            continue;
        double value = pla_element_value(&a->shape, element(a, row, j));
        if (isinf(value))
            return REFUSE(&in->source, 0, "%s: the value is infinite",
                          pla_input_place(in, a->row + 1, j).text);
        if (isnan(value))
            TRY(pla_input_add_gap(in, a->row + 1, j));
        if (in->rows.type == PLA_F64)
            ((double *)values)[role] = value;
        else if (in->rows.type == PLA_F32)
            ((float *)values)[role] = (float)value;
        else
            ((uint8_t *)values)[role] = (uint8_t)value;
    }
    return PLA_OK;
}

static pla_status next_row(input *in)
{
    array *a = in->state;
    in->ended = a->row == a->rows;
    if (in->ended)
        return a->whole ? PLA_OK : require_end(in, 0);
    if (!a->whole)
        TRY(require(in, a->row_size));
    const char *row = row_bytes(in, a->row);
    const char *features = element(a, row, a->first);
    size_t size = in->rows.features * type_size(in->rows.type);
    void *values = buffer_extend(&in->rows.values, size);
    if (!values)
        return source_out_of_memory(&in->source);
    if (a->verbatim && pla_element_all_finite(&a->shape, features, in->rows.features))
        memcpy(values, features, size);
    else
        TRY(convert_row(in, row, values));
    if (input_wants_labels(in))
        TRY(add_label(in, row));
    in->source.start += a->whole ? 0 : a->row_size;
    return pla_input_end_row(in, ++a->row);
}

static pla_status measure(input *in)
{
    array *a = in->state;
    const shape *s = &a->shape;
    if (s->dimensions == 0)
        return REFUSE(&in->source, 0, "the array is a single number, with no rows");
    bool overflow = false;
    a->rows = s->extents[0];
    in->columns = 1;
    for (size_t k = 1; k < s->dimensions; k++)
        overflow |= __builtin_mul_overflow(in->columns, s->extents[k], &in->columns);
    if (overflow || in->columns > PLA_MAX_FEATURES + 1 || a->rows > PLA_MAX_ROWS ||
        in->columns > SIZE_MAX / 2 / s->size / (a->rows + 1))
        return REFUSE_AS(PLA_ERROR_LIMIT, &in->source, 0,
                         "the header claims a shape past the limits of %zu rows and %zu features",
                         PLA_MAX_ROWS, PLA_MAX_FEATURES);
    if (in->columns == 0)
        return REFUSE(&in->source, 0, "the array has no columns");
    a->row_size = in->columns * s->size;
    size_t claimed = s->offset + a->rows * a->row_size;
    if (in->source.can_map && in->source.length != claimed)
        return refuse_length(in, in->source.length < claimed);
    return PLA_OK;
}

/* A row is flattened as in C order, where the last index runs fastest. */
static pla_status locate_fortran_columns(input *in)
{
    array *a = in->state;
    const shape *s = &a->shape;
    a->offsets = calloc(in->columns, sizeof *a->offsets);
    if (!a->offsets)
        return source_out_of_memory(&in->source);
    for (size_t j = 0; j < in->columns; j++) {
        size_t offset = 0;
        for (size_t k = s->dimensions - 1, rest = j; k > 0; rest /= s->extents[k--])
            offset = offset * s->extents[k] + rest % s->extents[k];
        a->offsets[j] = offset * a->rows * s->size;
    }
    return PLA_OK;
}

/* Makes at least the first row readable, so that nothing is allocated on a header's word alone. */
static pla_status reach_elements(input *in)
{
    array *a = in->state;
    source *file = &in->source;
    bool scattered = a->shape.fortran && a->rows > 0 && in->columns > 1;
    file->start += a->shape.offset;
    if (file->can_map && (scattered || in->purpose != TO_PREDICT)) {
        void *mapping = mmap(NULL, file->length, PROT_READ, MAP_PRIVATE, file->descriptor, 0);
        if (mapping != MAP_FAILED) {
            a->mapping = mapping;
            a->mapping_size = file->length;
            a->whole = (const char *)mapping + a->shape.offset;
        }
    }
    if (!scattered)
        return a->whole ? PLA_OK : require(in, a->row_size);
    if (!a->whole) {
        TRY(require_end(in, a->rows * a->row_size));
        a->whole = source_bytes(file);
    }
    return locate_fortran_columns(in);
}

static bool holds_classes(const input *in, size_t column)
{
    const array *a = in->state;
    char text[PLA_DOUBLE_TEXT];
    span label = pla_element_text(&a->shape, element(a, row_bytes(in, 0), column), text);
    return pla_labels_include(in->known, label, '.');
}

static bool features_are_adjacent(const input *in, size_t *first)
{
    while (*first + 1 < in->columns && in->roles[*first] < 0)
        ++*first;
    for (size_t k = 0; k < in->rows.features; k++)
        if (*first + k >= in->columns || in->roles[*first + k] != (int32_t)k)
            return false;
    return true;
}

/* Hands the mapping over to the rows, unless some value or label calls for a copy. */
static pla_status use_in_place(input *in)
{
    array *a = in->state;
    rows *r = &in->rows;
    bool may_drop = in->options.missing != PLA_MISSING_ERROR;
    if (a->shape.offset % a->shape.size || (may_drop && in->options.labels_file))
        return PLA_OK;
    for (size_t i = 0; i < a->rows && a->shape.kind == 'f'; i++)
        if (!pla_element_all_finite(&a->shape,
                                    element(a, row_bytes(in, i), may_drop ? 0 : a->first),
                                    may_drop ? in->columns : r->features))
            return PLA_OK;
    r->mapping = a->mapping;
    r->mapping_size = a->mapping_size;
    r->mapped = element(a, a->whole, a->first);
    r->stride = in->columns;
    a->mapping = NULL;
    for (; a->row < a->rows; r->count = ++a->row)
        if (input_wants_labels(in))
            TRY(add_label(in, row_bytes(in, a->row)));
    in->ended = true;
    return PLA_OK;
}

pla_status pla_array_open(input *in)
{
    array *a = calloc(1, sizeof *a);
    if (!a)
        return source_out_of_memory(&in->source);
    in->state = a;
    in->release = release;
    in->next = next_row;
    TRY((pla_npy_detect(&in->source) ? pla_npy_read_header : pla_idx_read_header)(&in->source,
                                                                                  &a->shape));
    TRY(measure(in));
    in->ended = a->rows == 0;
    if (in->ended)
        return PLA_OK;
    TRY(reach_elements(in));
    if (a->shape.dimensions != 2 && in->purpose != TO_LABEL && input_wants_labels(in) &&
        !in->options.label)
        return REFUSE(&in->source, 0,
                      "an array of %zu dimension(s) has no label column; give the labels with "
                      "--labels",
                      a->shape.dimensions);
    TRY(pla_roles_assign(in, holds_classes));
    in->rows.type = pla_element_type(&a->shape);
    a->verbatim =
        pla_element_is_native(&a->shape) && !a->offsets && features_are_adjacent(in, &a->first);
    if (a->verbatim && a->mapping)
        TRY(use_in_place(in));
    /* A mean is a double, and must not be rounded to fit among floats. */
    if (!in->ended && a->shape.kind == 'f' && in->options.missing == PLA_MISSING_MEAN) {
        a->verbatim &= in->rows.type == PLA_F64;
        in->rows.type = PLA_F64;
    }
    return PLA_OK;
}

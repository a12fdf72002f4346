/* The header of NumPy's .npy format, which is a Python dict with three keys. */
#include "io/formats/shape.h"

enum { MAGIC = 6, MAX_HEADER = 1 << 16 };

bool pla_npy_detect(const source *in)
{
    return strncmp(source_bytes(in), "\x93NUMPY", MAGIC) == 0;
}

/* Where the value of `key` starts, or an empty text. */
static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    if (!at)
        return "";
    at += strlen(key);
    return at + strspn(at + (*at != '\0'), ": ") + (*at != '\0');
}

static pla_status read_type(const source *in, const char *text, shape *found)
{
    if (*text == '[')
        return REFUSE(in, 0, "a record array cannot be read; save a plain array of numbers");
    if (*text != '\'' && *text != '"')
        return REFUSE(in, 0, "the .npy header names no type");
    span type = {text + 1, strcspn(text + 1, "'\"")};
    static const char *const objects[] = {"|o", "|o4", "|o8", NULL};
    if (pla_text_is_one_of(type, objects))
        return REFUSE(in, 0, "a pickled array of objects cannot be read; save an array of numbers");
    static const char known[] = "b1 u1 u2 u4 u8 i1 i2 i4 i8 f2 f4 f8 ";
    if (type.length == 3 && strchr("<>|=", type.start[0])) {
        const char name[] = {type.start[1], type.start[2], ' ', '\0'};
        bool native = type.start[0] == '=' || type.start[0] == '|';
        found->kind = name[0];
        found->size = (size_t)(name[1] - '0');
        found->big_endian = native ? __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ : type.start[0] == '>';
        if (strstr(known, name))
            return PLA_OK;
    }
    return REFUSE(in, 0,
                  "the type \"%s\" cannot be read; save bool, integers, or floats of up to 64 bits",
                  pla_text_show(type).text);
}

static bool read_extents(const char *text, shape *found)
{
    if (*text++ != '(')
        return false;
    for (text += strspn(text, " "); is_digit(*text) && found->dimensions < MAX_DIMENSIONS;) {
        char *end = NULL;
        /* Too large a number becomes the largest, and is refused later with the other limits. */
        unsigned long long extent = strtoull(text, &end, 10);
        found->extents[found->dimensions++] = extent < SIZE_MAX ? (size_t)extent : SIZE_MAX;
        text = end + strspn(end, "L, ");
    }
    return *text == ')';
}

static pla_status read_dict(const source *in, const char *header, shape *found)
{
    TRY(read_type(in, value_of(header, "descr"), found));
    const char *order = value_of(header, "fortran_order");
    found->fortran = strncmp(order, "True", strlen("True")) == 0;
    if ((!found->fortran && strncmp(order, "False", strlen("False")) != 0) ||
        !read_extents(value_of(header, "shape"), found))
        return REFUSE(in, 0, "the .npy header has no valid order and shape");
    return PLA_OK;
}

pla_status pla_npy_read_header(source *in, shape *found)
{
    const unsigned char *bytes = (const unsigned char *)source_bytes(in);
    if (source_available(in) < MAGIC + 6)
        return REFUSE(in, 0, "the .npy header is cut short");
    unsigned version = bytes[MAGIC];
    if (version < 1 || version > 3)
        return REFUSE(in, 0, ".npy version %u cannot be read, only 1 to 3", version);
    size_t start = MAGIC + (version == 1 ? 4 : 6);
    size_t length = 0;
    for (size_t i = start; i-- > MAGIC + 2;)
        length = length << 8 | bytes[i];
    if (length > MAX_HEADER)
        return REFUSE(in, 0, "the .npy header claims %zu bytes, more than a plain array needs",
                      length);
    *found = (shape){.offset = start + length};
    TRY(pla_source_fill(in, found->offset));
    if (source_available(in) < found->offset)
        return REFUSE(in, 0, "the .npy header is cut short");
    char *header = strndup(source_bytes(in) + start, length);
    if (!header)
        return source_out_of_memory(in);
    pla_status status = read_dict(in, header, found);
    free(header);
    return status;
}

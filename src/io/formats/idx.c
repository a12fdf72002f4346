/* The IDX format of MNIST: two zeros, a type, a count of dimensions, then big-endian extents. */
#include "io/formats/shape.h"

enum { PREFIX = 4, FIRST_TYPE = 0x08 };

static const struct {
    char kind;
    unsigned char size;
} types[] = {{'u', 1}, {'i', 1}, {0, 0}, {'i', 2}, {'i', 4}, {'f', 4}, {'f', 8}};

bool pla_idx_detect(const source *in)
{
    const unsigned char *bytes = (const unsigned char *)source_bytes(in);
    if (source_available(in) < PREFIX || bytes[0] || bytes[1] || bytes[2] < FIRST_TYPE)
        return false;
    size_t type = (size_t)bytes[2] - FIRST_TYPE;
    return type < sizeof types / sizeof *types && types[type].size;
}

pla_status pla_idx_read_header(source *in, shape *found)
{
    const unsigned char *bytes = (const unsigned char *)source_bytes(in);
    *found = (shape){.kind = types[bytes[2] - FIRST_TYPE].kind,
                     .size = types[bytes[2] - FIRST_TYPE].size,
                     .big_endian = true,
                     .dimensions = bytes[3],
                     .offset = PREFIX + 4 * (size_t)bytes[3]};
    if (found->dimensions > MAX_DIMENSIONS)
        return REFUSE(in, 0, "the IDX header has more than %d dimensions", MAX_DIMENSIONS);
    if (source_available(in) < found->offset)
        return REFUSE(in, 0, "the IDX header is cut short");
    for (size_t i = 0; i < 4 * found->dimensions; i++)
        found->extents[i / 4] = found->extents[i / 4] << 8 | bytes[PREFIX + i];
    return PLA_OK;
}

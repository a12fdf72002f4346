#include "io/formats/element.h"

#include "kernels/halves.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

pla_type pla_element_type(const shape *s)
{
    if (s->size == 1)
        return s->kind == 'i' ? PLA_I8 : PLA_U8;
    if (s->size == 2 && s->kind == 'f')
        return PLA_F16;
    return s->size <= (s->kind == 'f' ? 4U : 2U) ? PLA_F32 : PLA_F64;
}

static bool is_swapped(const shape *s)
{
    return s->big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

bool pla_element_is_native(const shape *s)
{
    return s->size == 1 || (s->kind == 'f' && !is_swapped(s));
}

static uint64_t load(const shape *s, const char *bytes)
{
    uint16_t two = 0;
    uint32_t four = 0;
    uint64_t eight = 0;
    switch (s->size) {
    case 1:
        return (unsigned char)*bytes;
    case 2:
        memcpy(&two, bytes, sizeof two);
        return is_swapped(s) ? __builtin_bswap16(two) : two;
    case 4:
        memcpy(&four, bytes, sizeof four);
        return is_swapped(s) ? __builtin_bswap32(four) : four;
    default:
        memcpy(&eight, bytes, sizeof eight);
        return is_swapped(s) ? __builtin_bswap64(eight) : eight;
    }
}

static int64_t with_sign(const shape *s, uint64_t bits)
{
    uint64_t sign = (uint64_t)1 << (8 * s->size - 1);
    return (int64_t)((bits ^ sign) - sign);
}

double pla_element_value(const shape *s, const char *bytes)
{
    uint64_t bits = load(s, bytes);
    if (s->kind != 'f')
        return s->kind == 'i' ? (double)with_sign(s, bits) : (double)bits;
    if (s->size == 2)
        return f16_value((uint16_t)bits);
    union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    union {
        uint64_t bits;
        double value;
    } wide = {bits};
    return s->size == 4 ? narrow.value : wide.value;
}

uint16_t pla_element_half(const shape *s, const char *bytes)
{
    enum { PLAIN_NAN = 0x7E00 };
    const uint16_t bits = (uint16_t)load(s, bytes);
    return isnan(f16_value(bits)) ? PLAIN_NAN : bits;
}

/* The shortest decimal that rounds to a float, so that 0.1f is spelled 0.1. Writing and reading
 * follow the same locale, so it does not matter which. */
static double shortest_decimal(float value)
{
    for (int digits = 1; digits <= FLT_DECIMAL_DIG && value != truncf(value); digits++) {
        char text[PLA_DOUBLE_TEXT];
        (void)snprintf(text, sizeof text, "%.*g", digits, (double)value);
        double decimal = strtod(text, NULL);
        if ((float)decimal == value)
            return decimal;
    }
    return value;
}

span pla_element_text(const shape *s, const char *bytes, char text[PLA_DOUBLE_TEXT])
{
    if (s->kind == 'i')
        (void)snprintf(text, PLA_DOUBLE_TEXT, "%" PRId64, with_sign(s, load(s, bytes)));
    else if (s->kind != 'f')
        (void)snprintf(text, PLA_DOUBLE_TEXT, "%" PRIu64, load(s, bytes));
    else if (s->size <= sizeof(float))
        (void)pla_format_double(shortest_decimal((float)pla_element_value(s, bytes)), text);
    else
        (void)pla_format_double(pla_element_value(s, bytes), text);
    return span_of(text);
}

bool pla_element_all_finite(const shape *s, const char *bytes, size_t count)
{
    /* Adding 1 to an exponent of all ones carries into the sign. These loops vectorize. */
    uint16_t half = 0;
    uint32_t narrow = 0;
    uint64_t wide = 0;
    for (size_t i = 0; s->size == sizeof half && i < count; i++) {
        uint16_t bits = 0;
        memcpy(&bits, bytes + i * sizeof bits, sizeof bits);
        half |= (uint16_t)((bits & 0x7C00U) + 0x0400U);
    }
    for (size_t i = 0; s->size == sizeof narrow && i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, bytes + i * sizeof bits, sizeof bits);
        narrow |= (bits & 0x7F800000U) + 0x00800000U;
    }
    for (size_t i = 0; s->size == sizeof wide && i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, bytes + i * sizeof bits, sizeof bits);
        wide |= (bits & 0x7FF0000000000000U) + 0x0010000000000000U;
    }
    return !(half >> 15) && !(narrow >> 31) && !(wide >> 63);
}

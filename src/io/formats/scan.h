/* Reading a number from a source's bytes.
 *
 * Most numbers in data files are short. Their sign and length are hard to predict, so they are
 * taken here without a branch on either. The digits and the power of ten are both exact doubles,
 * which makes their quotient correctly rounded. fast_float has all the rest. */
#ifndef PLA_IO_FORMATS_SCAN_H
#define PLA_IO_FORMATS_SCAN_H

#include "io/decimal.h"
#include "io/source.h"

#define EACH_BYTE(byte) (0x0101010101010101U * (byte))

/* Reads a run of up to 7 digits, and returns its length. */
static inline unsigned scan_digits(const char *at, uint64_t *value)
{
    uint64_t word = 0;
    memcpy(&word, at, sizeof word);
    if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)
        word = __builtin_bswap64(word);
    word ^= EACH_BYTE('0');
    uint64_t above_nine = ((word + EACH_BYTE(0x76)) | word) & EACH_BYTE(0x80);
    unsigned count = (unsigned)__builtin_ctzll(above_nine | (uint64_t)1 << 63) / 8;
    /* Shifting makes leading zeros. Then neighbours are joined into pairs, fours and eights. */
    word = word << 8 << (56 - 8 * count);
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FFU;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFFU;
    *value = (word * 10000 + (word >> 32)) & 0xFFFFFFFFU;
    return count;
}

/* As pla_parse_double, for text in a source that no digit, sign or mark follows. */
static inline const char *scan_number(const char *start, const char *end, char mark, double *value)
{
    static const double signs[] = {1, -1};
    static const int64_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    bool negative = *start == '-';
    const char *at = start + negative;
    uint64_t whole = 0;
    uint64_t fraction = 0;
    unsigned digits = scan_digits(at, &whole);
    unsigned places = 0;
    at += digits;
    if (mark && *at == mark) {
        places = scan_digits(at + 1, &fraction);
        at += 1 + places;
    }
    if (!digits || is_digit(*at) || *at == 'e' || *at == 'E')
        return pla_parse_double(start, end, mark, value);
    int64_t scaled = (int64_t)whole * powers[places] + (int64_t)fraction;
    *value = signs[negative] * (double)scaled / (double)powers[places];
    return at;
}

#endif

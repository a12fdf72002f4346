/* Decoding UTF-8. Header-only, so that the charts share it without linking the readers. */
#ifndef PLA_IO_UTF8_H
#define PLA_IO_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UTF8_LONGEST = 4 };

/* The length of the character that starts `text`, or 0 if it is not UTF-8. It reads nothing after
 * a NUL. */
static inline size_t utf8_decode(const char *text, size_t available, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = (unsigned char)*text;
    if (*code < 0x80)
        return 1;
    size_t length = 2 + (size_t)(*code >= 0xE0) + (size_t)(*code >= 0xF0);
    if (*code < 0xC0 || *code >= 0xF8 || length > available)
        return 0;
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | ((uint32_t)text[i] & 0x3F);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < least[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

static inline bool is_control(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0);
}

#endif

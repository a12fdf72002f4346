/* Pieces of users' text: comparing, checking, listing, and showing them in messages. */
#ifndef PLA_IO_TEXT_H
#define PLA_IO_TEXT_H

#include "io/buffer.h"

typedef struct span {
    const char *start;
    size_t length;
} span;

static inline span span_of(const char *text)
{
    return (span){text, strlen(text)};
}

static inline bool span_equal(span a, span b)
{
    return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline const char *span_end(span text)
{
    return text.start + text.length;
}

static inline bool span_has_any(span text, const char *characters)
{
    for (; *characters; characters++)
        if (memchr(text.start, *characters, text.length))
            return true;
    return false;
}

static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

/* The text up to the next blank. */
static inline span word_at(const char *at, const char *end)
{
    const char *stop = at;
    while (stop < end && !is_blank(*stop))
        stop++;
    return (span){at, (size_t)(stop - at)};
}

/* Strips spaces, tabs and no-break spaces. */
span pla_text_trim(span text);

/* Whether `text` is one of `words`, which end with NULL. The case of ASCII letters is ignored. */
bool pla_text_is_one_of(span text, const char *const *words);

bool pla_text_is_utf8(span text);

/* Text made safe for a terminal, and shortened to fit a message. */
typedef struct shown {
    char text[320];
} shown;

shown pla_text_show(span text);
shown pla_text_show_path(const char *path);

/* As sprintf, cut short to fit. */
__attribute__((format(printf, 1, 2))) shown pla_text_format(const char *format, ...);

/* Such as "120 MB". */
shown pla_text_show_size(double bytes);

/* A list of strings. A zeroed struct is empty. Adding one may move the others. */
typedef struct names {
    buffer bytes;
    buffer ends;
    size_t count;
} names;

bool pla_names_add(names *list, span name);
bool pla_names_copy(names *list, const names *from);

/* Adds the names of `from` in the order of their bytes. */
bool pla_names_sort(names *list, const names *from);

void pla_names_free(names *list);

/* The span is followed by a NUL. */
static inline span names_at(const names *list, size_t index)
{
    const size_t *ends = list->ends.data;
    size_t start = index ? ends[index - 1] : 0;
    return (span){(const char *)list->bytes.data + start, ends[index] - start - 1};
}

#endif

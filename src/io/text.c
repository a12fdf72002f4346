#include "io/text.h"

#include "io/utf8.h"

#include <stdarg.h>
#include <stdio.h>

span pla_text_trim(span text)
{
    static const char no_break_space[] = "\xC2\xA0";
    const char *start = text.start;
    const char *end = start + text.length;
    while (start < end) {
        if (is_blank(*start))
            start++;
        else if (is_blank(end[-1]))
            end--;
        else if (end - start >= 2 && memcmp(start, no_break_space, 2) == 0)
            start += 2;
        else if (end - start >= 2 && memcmp(end - 2, no_break_space, 2) == 0)
            end -= 2;
        else
            break;
    }
    return (span){start, (size_t)(end - start)};
}

bool pla_text_is_one_of(span text, const char *const *words)
{
    for (; *words; words++) {
        size_t same = 0;
        for (; same < text.length && (*words)[same]; same++) {
            int c = (unsigned char)text.start[same];
            if ((c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) != (*words)[same])
                break;
        }
        if (same == text.length && !(*words)[same])
            return true;
    }
    return false;
}

bool pla_text_is_utf8(span text)
{
    for (size_t at = 0; at < text.length;) {
        uint32_t code = 0;
        size_t length = utf8_decode(text.start + at, text.length - at, &code);
        if (!length)
            return false;
        at += length;
    }
    return true;
}

static shown show(span text, size_t limit)
{
    shown result = {{0}};
    size_t used = 0;
    size_t at = 0;
    while (at < text.length && used < limit) {
        uint32_t code = 0;
        size_t length = utf8_decode(text.start + at, text.length - at, &code);
        if (!length || is_control(code)) {
            used += (size_t)snprintf(result.text + used, sizeof "\\xFF", "\\x%02X",
                                     (unsigned char)text.start[at++]);
        } else {
            memcpy(result.text + used, text.start + at, length);
            used += length;
            at += length;
        }
    }
    if (at < text.length)
        memcpy(result.text + used, "...", sizeof "...");
    return result;
}

shown pla_text_show(span text)
{
    return show(text, 60);
}

shown pla_text_show_path(const char *path)
{
    return show(span_of(path), sizeof(shown) - sizeof "\\xFF...");
}

shown pla_text_format(const char *format, ...)
{
    shown result;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

shown pla_text_show_size(double bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 10000 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1000;
    return pla_text_format("%.0f %s", bytes, units[unit]);
}

bool pla_names_add(names *list, span name)
{
    size_t end = list->bytes.size + name.length + 1;
    if (!buffer_append(&list->bytes, name.start, name.length) ||
        !buffer_append(&list->bytes, "", 1) || !buffer_append(&list->ends, &end, sizeof end))
        return false;
    list->count++;
    return true;
}

bool pla_names_copy(names *list, const names *from)
{
    for (size_t i = 0; i < from->count; i++)
        if (!pla_names_add(list, names_at(from, i)))
            return false;
    return true;
}

static int compare_texts(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool pla_names_sort(names *list, const names *from)
{
    const char **sorted = (const char **)malloc((from->count + 1) * sizeof *sorted);
    bool done = sorted != NULL;
    for (size_t k = 0; done && k < from->count; k++)
        sorted[k] = names_at(from, k).start;
    if (done)
        qsort((void *)sorted, from->count, sizeof *sorted, compare_texts);
    for (size_t k = 0; done && k < from->count; k++)
        done = pla_names_add(list, span_of(sorted[k]));
    free((void *)sorted);
    return done;
}

void pla_names_free(names *list)
{
    free(list->bytes.data);
    free(list->ends.data);
    *list = (names){0};
}

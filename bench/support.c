#include "support.h"

#include "chart/text.h"

#include <regex.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *made_printable(char *text)
{
    for (char *c = text; *c;) {
        const size_t length = printable_length(c);
        if (length == 0)
            *c = '?';
        c += length;
    }
    return text;
}

void die(int status, const char *format, ...)
{
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "pla-bench: %s\n", made_printable(message));
    exit(status);
}

void *allocated(void *pointer)
{
    if (!pointer)
        die(EXIT_FAILURE, "out of memory");
    return pointer;
}

void *zeroed(size_t count, size_t size)
{
    return allocated(calloc(count ? count : 1, size));
}

static struct kept {
    void *pointer;
    void (*release)(void *pointer);
    struct kept *earlier;
} * latest;

void *keep(void *pointer, void (*release)(void *pointer))
{
    struct kept *entry = zeroed(1, sizeof *entry);
    *entry = (struct kept){allocated(pointer), release, latest};
    latest = entry;
    return pointer;
}

void release_kept(void)
{
    for (struct kept *entry = latest; entry; entry = latest) {
        latest = entry->earlier;
        entry->release(entry->pointer);
        free(entry);
    }
}

void *allocate(size_t count, size_t size)
{
    return keep(zeroed(count, size), free);
}

char *printed(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return made_printable(keep(length < 0 ? NULL : text, free));
}

bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool filter_selects(const char *filter, const char *name)
{
    const bool excludes = filter[0] == '-';
    const char *text = strcmp(filter, "all") == 0 ? "" : filter + excludes;
    regex_t pattern;
    if (regcomp(&pattern, text, REG_EXTENDED | REG_NOSUB) != 0)
        die(EXIT_USAGE, "the filter '%s' is not a regular expression", filter);
    const bool matches = regexec(&pattern, name, 0, NULL, 0) == 0;
    regfree(&pattern);
    return matches != excludes;
}

#include "support.h"

#include "chart/text.h"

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

void *allocate(size_t count, size_t size)
{
    return allocated(calloc(count ? count : 1, size));
}

char *printed(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return made_printable(allocated(length < 0 ? NULL : text));
}

row_filter filter_from(const char *text)
{
    row_filter filter = {.excludes = text[0] == '-'};
    const char *pattern = strcmp(text, "all") == 0 ? "" : text + filter.excludes;
    if (regcomp(&filter.pattern, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        die(EXIT_USAGE, "the filter '%s' is not a regular expression", text);
    return filter;
}

bool filter_selects(const row_filter *filter, const char *name)
{
    return (regexec(&filter->pattern, name, 0, NULL, 0) == 0) != filter->excludes;
}

#include "support.h"

#include "chart/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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

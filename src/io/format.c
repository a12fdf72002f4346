#include "io/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* printf writes the locale's decimal mark, which may take several bytes. */
static size_t use_decimal_point(char *text)
{
    char *mark = text + strspn(text, "-0123456789");
    if (*mark && *mark != 'e') {
        const char *rest = mark + strcspn(mark, "0123456789");
        *mark = '.';
        memmove(mark + 1, rest, strlen(rest) + 1);
    }
    return strlen(text);
}

size_t pla_format_double(double value, char text[PLA_DOUBLE_TEXT])
{
    if (!isfinite(value))
        return (size_t)snprintf(text, PLA_DOUBLE_TEXT, "%s",
                                isnan(value) ? "nan"
                                : value > 0  ? "inf"
                                             : "-inf");
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, PLA_DOUBLE_TEXT, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    return use_decimal_point(text);
}

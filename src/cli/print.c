#include "cli/print.h"

#include "chart/text.h"
#include "cli/machine.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

phrase phrased(const char *format, ...)
{
    phrase result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

phrase grouped(uint64_t count)
{
    phrase tail = {""};
    for (; count >= 1000; count /= 1000)
        tail = phrased(",%03" PRIu64 "%s", count % 1000, tail.text);
    return phrased("%" PRIu64 "%s", count, tail.text);
}

phrase counted(uint64_t count, const char *noun)
{
    const char *plural = noun[strlen(noun) - 1] == 's' ? "es" : "s";
    return phrased("%s %s%s", grouped(count).text, noun, count == 1 ? "" : plural);
}

phrase accuracy(size_t errors, size_t rows)
{
    const double percent = 100 * (double)(rows - errors) / (double)rows;
    return phrased("%.2f%% (%s in %s)", errors ? fmin(percent, 99.99) : percent,
                   counted(errors, "error").text, counted(rows, "row").text);
}

phrase duration(double seconds)
{
    if (seconds < 0.9995)
        return phrased("%.3g ms", seconds * 1e3);
    if (seconds < 120)
        return phrased("%.3g s", seconds);
    if (seconds < 7200)
        return phrased("%.0f min", seconds / 60);
    return seconds < 172800 ? phrased("%.0f h", seconds / 3600)
                            : phrased("%.3g days", seconds / 86400);
}

char *printable(const char *text)
{
    char *copy = allocate(strlen(text) + 1, sizeof "\\xNN");
    for (char *end = copy; *text;) {
        const size_t length = printable_length(text);
        memcpy(end, text, length);
        end += length ? length : (size_t)sprintf(end, "\\x%02X", (unsigned char)*text);
        text += length ? length : 1;
    }
    return copy;
}

void print_text(FILE *out, const char *text)
{
    char *safe = printable(text);
    fputs(safe, out);
    free(safe);
}

json_t *json_count(uint64_t count)
{
    return json_integer((json_int_t)count);
}

json_t *json_measure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

void add_count(json_t *report, const char *key, uint64_t count)
{
    json_object_set_new(report, key, json_count(count));
}

void add_measure(json_t *report, const char *key, double value)
{
    json_object_set_new(report, key, json_measure(value));
}

void add_text(json_t *report, const char *key, const char *text)
{
    json_object_set_new(report, key, json_string(text));
}

void print_json(json_t *value)
{
    json_dumpf(value, stdout, JSON_INDENT(2));
    putchar('\n');
    json_decref(value);
}

#include "io/number.h"

#include "io/decimal.h"

#include <math.h>

enum { LONGEST_RESPELLED = 128 };

static size_t prefix_length(span text, size_t at, const char *prefix)
{
    size_t length = strlen(prefix);
    return text.length - at >= length && memcmp(text.start + at, prefix, length) == 0 ? length : 0;
}

static size_t digits_at(span text, size_t at)
{
    size_t count = 0;
    while (at + count < text.length && is_digit(text.start[at + count]))
        count++;
    return count;
}

/* The length of a thousands separator: the other mark, an apostrophe or a no-break space. */
static size_t separator_at(span text, size_t at, char mark)
{
    const char *const separators[] = {mark == '.' ? "," : ".", "'", "\xE2\x80\x99", "\xC2\xA0",
                                      "\xE2\x80\xAF"};
    for (size_t i = 0; i < sizeof separators / sizeof *separators; i++) {
        size_t length = prefix_length(text, at, separators[i]);
        if (length && digits_at(text, at + length) == 3)
            return length;
    }
    return 0;
}

/* Drops thousands separators, and replaces a typographic minus and Fortran's exponent letter. */
static span respell(span text, char mark, char *plain)
{
    size_t used = 0;
    size_t at = prefix_length(text, 0, "\xE2\x88\x92");
    if (at)
        plain[used++] = '-';
    else if (text.start[0] == '-' || text.start[0] == '+')
        plain[used++] = text.start[at++];
    size_t digits = digits_at(text, at);
    bool groups = digits >= 1 && digits <= 3 && text.start[at] != '0';
    while (groups) {
        memcpy(plain + used, text.start + at, digits);
        used += digits;
        size_t separator = separator_at(text, at + digits, mark);
        at += digits + separator;
        digits = 3;
        groups = separator > 0;
    }
    for (; at < text.length; at++) {
        char c = text.start[at];
        /* Without a sign or a mark, "12d4" is likelier to be a code. */
        bool exponent = (c == 'D' || c == 'd') &&
                        (prefix_length(text, at + 1, "+") || prefix_length(text, at + 1, "-") ||
                         memchr(text.start, mark, at));
        plain[used++] = (char)(exponent ? 'e' : c);
    }
    return (span){plain, used};
}

static double read_with(span text, char mark)
{
    char plain[LONGEST_RESPELLED];
    double value = 0;
    if (text.length == 0 || text.start[text.length - 1] == ',')
        return NAN;
    if (text.length <= sizeof plain)
        text = respell(text, mark, plain);
    const char *end = text.start + text.length;
    return pla_parse_double(text.start, end, mark, &value) == end ? value : NAN;
}

readings pla_number_readings(span text)
{
    return (readings){read_with(text, '.'), read_with(text, ','),
                      memchr(text.start, '.', text.length) != NULL,
                      memchr(text.start, ',', text.length) != NULL};
}

bool pla_number_is_spelled(span text)
{
    return !isnan(read_with(text, '.')) || !isnan(read_with(text, ','));
}

const char *pla_number_read(span text, notation *style, double *value)
{
    readings r = pla_number_readings(text);
    if (isnan(r.point) && isnan(r.comma))
        return "is not a finite number";
    bool either = !isnan(r.point) && !isnan(r.comma);
    if (!style->mark && (r.has_point || r.has_comma) && !(either && (r.has_comma || style->wary)))
        style->mark = isnan(r.point) ? ',' : '.';
    bool comma = style->mark == ',';
    *value = comma ? r.comma : r.point;
    if (isnan(*value))
        return comma ? "has a decimal point, but other numbers have a decimal comma"
                     : "has a decimal comma, but other numbers have a decimal point";
    if (either && (comma ? r.has_point : r.has_comma) && !style->grouped)
        return "is ambiguous: its mark could be a decimal mark or a thousands separator; name "
               "the decimal mark with --decimal point or --decimal comma";
    return NULL;
}

bool pla_number_is_integer(span text)
{
    size_t sign = prefix_length(text, 0, "-") + prefix_length(text, 0, "+");
    return text.length > sign && digits_at(text, sign) == text.length - sign;
}

double pla_number_truth(span text)
{
    static const char *const yes[] = {"true", NULL};
    static const char *const no[] = {"false", NULL};
    if (pla_text_is_one_of(text, yes))
        return 1;
    return pla_text_is_one_of(text, no) ? 0 : NAN;
}

bool pla_number_is_missing(span text)
{
    static const char *const words[] = {"",    "?",    "na",   "nan",  "-nan", "+nan",
                                        "n/a", "#n/a", "<na>", "null", "none", NULL};
    return pla_text_is_one_of(text, words);
}

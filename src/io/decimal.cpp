// The C face of fast_float and std::to_chars.
#include "io/decimal.h"

extern "C" {
#include "io/output.h"
}

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>

__attribute__((flatten)) const char *pla_parse_double(const char *start, const char *end, char mark,
                                                      double *value)
{
    if (end - start > 1 && start[0] == '+' && start[1] != '-')
        start++;
    const fast_float::parse_options options(fast_float::chars_format::general, mark);
    const auto result = fast_float::from_chars_advanced(start, end, *value, options);
    // Versions differ on whether leaving the range is an error, but all give infinity or zero.
    return result.ec != std::errc::invalid_argument && std::isfinite(*value) ? result.ptr : nullptr;
}

size_t pla_format_double(double value, char text[PLA_DOUBLE_TEXT])
{
    // Whole numbers are written out, since 100000 would otherwise become 1e+05.
    constexpr double longest_written_out = 1e15;
    // The shortest text may be digits alone, which JSON readers try to hold in 64 signed bits.
    constexpr double past_integers = 0x1p63;
    char *const limit = text + PLA_DOUBLE_TEXT - 1;
    char *end = nullptr;
    if (std::fabs(value) < longest_written_out && value == std::trunc(value))
        end = std::to_chars(text, limit, value, std::chars_format::fixed).ptr;
    else if (std::fabs(value) >= past_integers)
        end = std::to_chars(text, limit, value, std::chars_format::scientific).ptr;
    else
        end = std::to_chars(text, limit, std::isnan(value) ? NAN : value).ptr;
    *end = '\0';
    return static_cast<size_t>(end - text);
}

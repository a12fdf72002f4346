#include "chart/text.h"

#include "chart/chart.h"
#include "io/utf8.h"

#include <stdint.h>
#include <string.h>

size_t printable_length(const char *text)
{
    uint32_t code = 0;
    const size_t length = utf8_decode(text, UTF8_LONGEST, &code);
    const bool barred_from_xml = (code | 1) == 0xffff;
    return is_control(code) || barred_from_xml ? 0 : length;
}

static const char *next_character(const char *text)
{
    const size_t length = printable_length(text);
    return text + (length ? length : 1);
}

static void escape_span(FILE *out, const char *text, const char *end)
{
    static const char special[] = "<>&\"'";
    static const char *const entities[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&#39;"};
    for (; text < end; text = next_character(text)) {
        const size_t length = printable_length(text);
        const char *found = strchr(special, *text);
        if (found)
            fprintf(out, "%s", entities[found - special]);
        else if (length)
            fprintf(out, "%.*s", (int)length, text);
        else
            fprintf(out, "\xef\xbf\xbd");
    }
}

void chart_escape(FILE *out, const char *text)
{
    escape_span(out, text, text + strlen(text));
}

/* In ems, for the wider of the common sans-serif fonts. */
static double character_width(const char *text)
{
    const size_t length = printable_length(text);
    if (length == 0 || length > 2 || strchr("mwMW%@", *text))
        return 0.98;
    if (strchr(" .,:;'|!()[]/-fijlrtI", *text))
        return 0.36;
    return *text >= 'A' && *text <= 'Z' ? 0.7 : 0.63;
}

double text_width(const char *text, double size)
{
    double ems = 0;
    for (; text && *text; text = next_character(text))
        ems += character_width(text);
    return ems * size;
}

static const char *fitting_end(const char *text, double ems)
{
    for (; *text && ems >= character_width(text); text = next_character(text))
        ems -= character_width(text);
    return text;
}

void text_write(FILE *out, double x, double y, const char *text, text_style style)
{
    if (!text)
        return;
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%g\" text-anchor=\"%s\" fill=\"%s\"", x,
            y, style.size, style.anchor, style.colour);
    if (style.weight)
        fprintf(out, " font-weight=\"%d\"", style.weight);
    if (style.angle != 0)
        fprintf(out, " transform=\"rotate(%g %.1f %.1f)\"", style.angle, x, y);
    fprintf(out, ">");
    if (style.room > 0 && text_width(text, style.size) > style.room + 0.5) {
        escape_span(out, text, fitting_end(text, style.room / style.size - 1));
        fprintf(out, "\xe2\x80\xa6");
    } else {
        chart_escape(out, text);
    }
    fprintf(out, "</text>\n");
}

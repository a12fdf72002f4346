#include "results/table.h"

#include "chart/chart.h"
#include "support.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_cell(table *t, const char *heading, const char *text, bool numeric)
{
    if (t->count == 0 || (t->count == t->columns && strcmp(heading, t->headings[0]) != 0)) {
        assert(t->columns < MOST_COLUMNS);
        t->numeric[t->columns] = numeric;
        t->headings[t->columns++] = heading;
    }
    if (t->count == t->capacity) {
        t->capacity = 2 * t->capacity + 64;
        t->cells = allocated(reallocarray(t->cells, t->capacity, sizeof *t->cells));
    }
    t->cells[t->count++] = printed("%s", text ? text : "");
}

void cell_text(table *t, const char *heading, const char *text)
{
    add_cell(t, heading, text, false);
}

void cell_numeral(table *t, const char *heading, const char *text)
{
    add_cell(t, heading, text, true);
}

void cell_number(table *t, const char *heading, double value, int decimals, const char *unit)
{
    cell_numeral(t, heading, isfinite(value) ? printed("%.*f%s", decimals, value, unit) : NULL);
}

void cell_figure(table *t, const char *heading, double value, const char *unit)
{
    cell_number(t, heading, value, (value < 0.1) + (value < 9.995) + (value < 99.95), unit);
}

void cell_time(table *t, const char *heading, double seconds)
{
    static const char *const units[] = {" s", " ms", " us", " ns"};
    size_t unit = 0;
    for (; seconds < 1 && unit + 1 < COUNT(units); unit++)
        seconds *= 1000;
    cell_figure(t, heading, seconds, units[unit]);
}

/* The headings, and then the cells. */
static const char *text_at(const table *t, size_t i)
{
    return i < t->columns ? t->headings[i] : t->cells[i - t->columns];
}

static int characters(const char *text)
{
    int count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

static void write_text(FILE *out, const table *t)
{
    int widths[MOST_COLUMNS] = {0};
    for (size_t i = 0; i < t->columns + t->count; i++)
        if (characters(text_at(t, i)) > widths[i % t->columns])
            widths[i % t->columns] = characters(text_at(t, i));
    fprintf(out, "%s\n", t->title);
    int owed = 0; /* spaces, which are written only if text follows */
    for (size_t i = 0; i < t->columns + t->count; i++) {
        const size_t column = i % t->columns;
        const int padding = widths[column] - characters(text_at(t, i));
        owed += 2 + (t->numeric[column] ? padding : 0);
        if (text_at(t, i)[0]) {
            fprintf(out, "%*s%s", owed, "", text_at(t, i));
            owed = 0;
        }
        owed += t->numeric[column] ? 0 : padding;
        if (column + 1 == t->columns) {
            fputc('\n', out);
            owed = 0;
        }
    }
    fputc('\n', out);
}

static const char markdown_special[] = "\\`*_[]<>|&~$";

static void write_escaped(FILE *out, const char *text, const char *special, char escape)
{
    for (; *text; text++) {
        if (strchr(special, *text))
            fputc(escape, out);
        fputc(*text, out);
    }
}

static void write_markdown(FILE *out, const table *t)
{
    fprintf(out, "### %s\n\n", t->title);
    for (size_t i = 0; i < t->columns + t->count; i++) {
        fputs("| ", out);
        write_escaped(out, text_at(t, i), markdown_special, '\\');
        fputs((i + 1) % t->columns ? " " : " |\n", out);
        for (size_t column = 0; i + 1 == t->columns && column < t->columns; column++)
            fprintf(out, "|%s%s", t->numeric[column] ? "--:" : "---", column == i ? "|\n" : "");
    }
    fputc('\n', out);
}

static void write_csv(FILE *out, const table *t)
{
    for (size_t i = 0; i < t->columns + t->count; i++) {
        const char *text = text_at(t, i);
        /* An apostrophe keeps a spreadsheet from running the text as a formula. */
        const bool formula = text[0] && strchr("=+-@", text[0]);
        const char *quote = strpbrk(text, ",;\"") ? "\"" : "";
        fprintf(out, "%s%s", quote, formula ? "'" : "");
        write_escaped(out, text, "\"", '"');
        fprintf(out, "%s%c", quote, (i + 1) % t->columns ? ',' : '\n');
    }
}

static void write_html(FILE *out, const table *t)
{
    fprintf(out, "<h3>%s</h3>\n<div class=\"scroll\"><table>\n", t->title);
    for (size_t i = 0; i < t->columns + t->count; i++) {
        const size_t column = i % t->columns;
        const char *tag = i < t->columns ? "th" : "td";
        fprintf(out, "%s<%s%s>", column ? "" : "<tr>", tag,
                t->numeric[column] ? " class=\"n\"" : "");
        chart_escape(out, text_at(t, i));
        fprintf(out, "</%s>%s", tag, column + 1 < t->columns ? "" : "</tr>\n");
    }
    fputs("</table></div>\n", out);
}

void table_write(FILE *out, format style, table t)
{
    static void (*const writers[])(FILE *, const table *) = {[FORMAT_TEXT] = write_text,
                                                             [FORMAT_MARKDOWN] = write_markdown,
                                                             [FORMAT_CSV] = write_csv,
                                                             [FORMAT_HTML] = write_html};
    if (t.count > 0)
        writers[style](out, &t);
    free(t.cells);
}

static void break_lines(char *text)
{
    enum { SCREEN_COLUMNS = 100 };
    for (char *space = NULL; strlen(text) > SCREEN_COLUMNS; text = space + 1) {
        space = memrchr(text, ' ', SCREEN_COLUMNS + 1);
        if (!space)
            return;
        *space = '\n';
    }
}

void write_paragraph(FILE *out, format style, const char *kind, const char *text)
{
    char *safe = printed("%s", text);
    if (style == FORMAT_HTML) {
        fprintf(out, "<p class=\"%s\">", kind);
        chart_escape(out, safe);
        fputs("</p>\n", out);
    } else if (style == FORMAT_MARKDOWN) {
        write_escaped(out, safe, markdown_special, '\\');
        fputs("\n\n", out);
    } else {
        break_lines(safe);
        fprintf(out, "%s\n", safe);
    }
}

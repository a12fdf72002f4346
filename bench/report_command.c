/* Pages and pictures that need nothing but a viewer. */
#include "commands.h"
#include "io/output.h"
#include "results/load.h"
#include "results/overview.h"
#include "results/plots.h"
#include "results/summary.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<link rel=\"icon\" href=\"data:,\">\n<title>pla benchmark report</title>\n<style>\n"
    "body{margin:0 auto;max-width:900px;padding:24px 16px 48px;background:#fff;color:#1f2328;"
    "font:16px/1.5 system-ui,Helvetica,Arial,sans-serif}\n"
    "h1{margin:.3em 0;font-size:2em;line-height:1.2}\n"
    "h2{margin:2em 0 .6em;padding-bottom:.2em;border-bottom:2px solid #1f2328;"
    "overflow-wrap:anywhere}\n"
    "h3{margin:1.4em 0 0;font-size:1em}\np,figcaption{color:#57606a;overflow-wrap:anywhere}\n"
    ".verdict{margin:.5em 0;color:#0072b2;font-size:1.3em;font-weight:600;line-height:1.3}\n"
    ".warning{padding:10px 14px;border-left:4px solid #d55e00;background:#fff4ec;color:#1f2328}\n"
    "figure{margin:20px 0;padding:6px 0;border:1px solid #d8dee4;border-radius:8px}\n"
    "figcaption{padding:0 16px 6px;font-size:14px}\n"
    "details{padding:6px 0}\nsummary{cursor:pointer;color:#0072b2;font-weight:600;font-size:14px}\n"
    ".scroll{overflow-x:auto}\n"
    "table{width:100%;margin:8px 0;border-collapse:collapse;font-size:13px;"
    "font-variant-numeric:tabular-nums}\n"
    "th,td{padding:4px 6px;border-bottom:1px solid #e6e9ed;text-align:left;white-space:nowrap}\n"
    "th{border-bottom-color:#8c959f}\ntr:hover td{background:#f6f8fa}\n.n{text-align:right}\n"
    ".narrow{display:none}\n"
    "@media(max-width:600px){.wide{display:none}.narrow{display:block}body{padding:12px 10px}"
    "td:first-child{white-space:normal}}\n"
    "</style>\n</head>\n<body>\n<h1>pla benchmark report</h1>\n";

/* As an SVG file. */
static void write_chart(FILE *out, const results *files, size_t count, const char *name)
{
    const chart_kind *kind = chart_kinds;
    while (kind->name && strcmp(kind->name, name) != 0)
        kind++;
    if (!kind->name)
        die(EXIT_USAGE, "--chart takes training, backends, sizes, short or roofline");
    plot p = {0};
    const lineup l = timed_machines(files, count);
    if (l.count > 0)
        kind->draw(&p, l);
    if (p.figure.series_count == 0)
        die(EXIT_FAILURE, "a result lacks the rows for the %s chart, or their times", name);
    chart_write(out, &p.figure);
}

/* On a narrow chart, the value at the end of the longest bar takes a larger share. */
static void leave_room_for_values(plot *p)
{
    const double room = p->figure.x.scale == CHART_LOG ? 4 : 1.3;
    for (size_t k = 0; k < p->figure.series_count; k++)
        for (size_t i = 0; i < p->series[k].count; i++)
            p->figure.x.max = fmax(p->figure.x.max, room * p->series[k].y[i]);
}

/* A chart is drawn twice, since a wide one would shrink its text past reading on a phone. */
static void write_figure(FILE *out, plot *p, const char *caption)
{
    p->figure.embedded = true;
    p->figure.width = 820;
    fputs("<figure>\n<div class=\"wide\">", out);
    chart_write(out, &p->figure);
    p->figure.width = 420;
    if (p->figure.y.categories)
        leave_room_for_values(p);
    else
        p->figure.height = 440;
    fputs("</div>\n<div class=\"narrow\">", out);
    chart_write(out, &p->figure);
    fprintf(out, "</div>\n<figcaption>%s</figcaption>\n</figure>\n", caption);
}

static void write_charts(FILE *out, lineup l)
{
    for (const chart_kind *kind = chart_kinds; kind->name && l.count > 0; kind++) {
        plot p = {0};
        kind->draw(&p, l);
        if (p.figure.series_count > 0)
            write_figure(out, &p, kind->caption);
    }
}

static void write_page(FILE *out, const results *files, size_t count)
{
    const lineup timed = timed_machines(files, count);
    fputs(head, out);
    if (count > 1)
        write_verdict(out, FORMAT_HTML, files, count);
    if (timed.count > 1)
        write_charts(out, timed);
    for (const results *r = files; r != files + count; r++) {
        if (count > 1)
            fprintf(out, "<h2>Machine %c</h2>\n", r->letter);
        write_machine(out, FORMAT_HTML, r);
        const bool folded = timed.count > 1 && !r->emulated;
        fputs(folded ? "<details><summary>Its charts</summary>\n" : "", out);
        write_charts(out, (lineup){r, .count = !r->emulated});
        fprintf(out, "%s<details><summary>Its tables</summary>\n", folded ? "</details>" : "");
        write_background(out, FORMAT_HTML, r);
        write_rows(out, FORMAT_HTML, r);
        fputs("</details>\n", out);
    }
    fputs("</body>\n</html>\n", out);
}

static format format_for(const char *path)
{
    if (pla_output_is_named(path, ".md"))
        return FORMAT_MARKDOWN;
    if (pla_output_is_named(path, ".csv"))
        return FORMAT_CSV;
    return strcmp(path, "-") == 0 || pla_output_is_named(path, ".txt") ? FORMAT_TEXT : FORMAT_HTML;
}

static void write_report(FILE *out, format style, const results *files, size_t count)
{
    if (style == FORMAT_HTML) {
        write_page(out, files, count);
    } else if (style == FORMAT_CSV) {
        table_write(out, style, samples_table(files, count));
    } else {
        if (count > 1)
            write_verdict(out, style, files, count);
        for (const results *r = files; r != files + count; r++) {
            write_machine(out, style, r);
            write_background(out, style, r);
            write_rows(out, style, r);
        }
    }
}

int report_command(int argc, char **argv)
{
    const char *path = "-";
    const char *format_name = NULL;
    const char *chart = NULL;
    const setting settings[] = {
        {"output", &path, false}, {"format", &format_name, false}, {"chart", &chart, false}};
    take_settings(argc, argv, "o:", settings, COUNT(settings));
    if (!*path)
        die(EXIT_USAGE, "-o needs the name of a file");
    const size_t count = (size_t)(argc - optind);
    const format style = format_name ? format_named(format_name) : format_for(path);
    if (count == 0 || count > MOST_MACHINES)
        die(EXIT_USAGE, "report takes from 1 to %d result files", MOST_MACHINES);
    if (chart ? format_name != NULL : pla_output_is_named(path, ".svg"))
        die(EXIT_USAGE, "an SVG takes --chart, and no --format");
    if (style == FORMAT_JSON)
        die(EXIT_USAGE, "a result is JSON already; for a verdict in JSON, use pla-bench compare");

    results *files = allocate(count, sizeof *files);
    for (size_t i = 0; i < count; i++) {
        refuse_to_replace(argv[(size_t)optind + i], path);
        files[i] = load_file(argv[(size_t)optind + i], i);
    }
    FILE *out = open_output(path);
    if (chart)
        write_chart(out, files, count, chart);
    else
        write_report(out, style, files, count);
    commit_output();
    return EXIT_SUCCESS;
}

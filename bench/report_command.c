#include "commands.h"
#include "io/output.h"
#include "results/load.h"
#include "results/overview.h"
#include "results/report.h"
#include "results/summary.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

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
    static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                            {"format", required_argument, NULL, 'f'},
                                            {"chart", required_argument, NULL, 'c'},
                                            {0}};
    const char *path = "-";
    const char *format_name = NULL;
    const char *chart = NULL;
    for (int found = 0; (found = next_option(argc, argv, "o:", options)) != -1;) {
        if (found == 'o')
            path = optarg;
        else if (found == 'f')
            format_name = optarg;
        else
            chart = optarg;
    }
    if (!path || !*path)
        die(EXIT_USAGE, "-o needs the name of a file");
    const size_t count = (size_t)(argc - optind);
    const format style = format_name ? format_named(format_name) : format_for(path);
    if (count == 0 || count > MOST_MACHINES)
        die(EXIT_USAGE, "report takes from 1 to %d result files", MOST_MACHINES);
    if (chart ? format_name != NULL : pla_output_is_named(path, ".svg"))
        die(EXIT_USAGE, "an SVG takes --chart, and no --format");
    if (style == FORMAT_JSON)
        die(EXIT_USAGE, "a result is JSON already; for a verdict in JSON, use pla-bench compare");

    static results files[MOST_MACHINES];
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
    for (size_t i = 0; i < count; i++)
        results_free(&files[i]);
    return EXIT_SUCCESS;
}

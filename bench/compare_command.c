#include "commands.h"
#include "results/compare.h"
#include "results/gate.h"
#include "results/load.h"
#include "results/overview.h"
#include "support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double percentage(const char *text)
{
    char *end = NULL;
    const double value = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(value) || value < 0)
        die(EXIT_USAGE, "--fail-above takes a percentage such as 10, not '%s'", text);
    return value;
}

static const char *const status_names[] = {
    [GATE_PASSED] = "passed", [GATE_INCONCLUSIVE] = "inconclusive", [GATE_FAILED] = "failed"};

static void write_json(const results *files, const pairing *p, const ruling *gate)
{
    json_t *document = comparison_json((lineup){files, .count = 2}, p);
    if (gate)
        json_object_set_new(
            document, "gate",
            json_pack("{ss ss}", "status", status_names[gate->status], "reason", gate->reason));
    json_dumpf(document, stdout, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    putchar('\n');
    json_decref(document);
}

static void write_tables(format style, const results *files, const pairing *p, bool every_row)
{
    if (style != FORMAT_CSV)
        write_verdict(stdout, style, files, 2);
    table_write(stdout, style, matches_table(p, !every_row && style != FORMAT_CSV));
    if (every_row && style != FORMAT_CSV) {
        table_write(stdout, style, unmatched_table(p));
        table_write(stdout, style, means_table(p));
    }
}

static void apply_filter(results *files, const char *pattern)
{
    row_filter filter = filter_from(pattern);
    size_t kept = 0;
    for (const results *r = files; r != files + 2; r++) {
        for (row *w = r->rows; w != r->end; w++) {
            w->excluded = !filter_selects(&filter, w->name);
            kept += !w->excluded;
        }
    }
    regfree(&filter.pattern);
    if (kept == 0)
        die(EXIT_FAILURE, "no row matches '%s'", pattern);
}

int compare_command(int argc, char **argv)
{
    static const struct option options[] = {{"fail-above", required_argument, NULL, 'a'},
                                            {"format", required_argument, NULL, 'f'},
                                            {"filter", required_argument, NULL, 'F'},
                                            {"tables", no_argument, NULL, 't'},
                                            {0}};
    double threshold = NAN;
    format style = FORMAT_TEXT;
    const char *filter = NULL;
    bool every_row = false;
    for (int found = 0; (found = next_option(argc, argv, "", options)) != -1;) {
        if (found == 'a')
            threshold = percentage(optarg);
        else if (found == 'F')
            filter = optarg;
        else if (found == 't')
            every_row = true;
        else
            style = format_named(optarg);
    }
    if (argc - optind != 2)
        die(EXIT_USAGE, "compare takes two result files");
    if (style == FORMAT_HTML)
        die(EXIT_USAGE, "for a page on both files, use pla-bench report");

    static results files[2];
    for (size_t i = 0; i < 2; i++)
        files[i] = load_file(argv[(size_t)optind + i], i);
    apply_filter(files, filter ? filter : "");
    pairing p = pairing_of(&files[0], &files[1]);
    const bool gated = !isnan(threshold);
    const ruling gate = gated ? gate_judge(&p, threshold) : (ruling){0};
    if (style == FORMAT_JSON)
        write_json(files, &p, gated ? &gate : NULL);
    else
        write_tables(style, files, &p, every_row || filter);
    fflush(stdout);
    if (gated)
        write_paragraph(stderr, FORMAT_TEXT, "",
                        printed("pla-bench: gate %s: %s", status_names[gate.status], gate.reason));
    pairing_free(&p);
    for (int i = 0; i < 2; i++)
        results_free(&files[i]);
    return gate.status == GATE_FAILED ? EXIT_FAILURE : EXIT_SUCCESS;
}

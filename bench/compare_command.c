#include "commands.h"
#include "results/compare.h"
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

static int gate(comparison found, double threshold)
{
    fflush(stdout);
    if (found.differing_checksums > 0)
        fprintf(stderr, "pla-bench: rows whose checksums differ: %zu\n", found.differing_checksums);
    if (found.regressions > 0)
        fprintf(stderr, "pla-bench: rows more than %g%% slower: %zu\n", threshold,
                found.regressions);
    if (found.timed == 0)
        fputs("pla-bench: --fail-above found no times of pla's to compare\n", stderr);
    return found.differing_checksums > 0 || found.regressions > 0 || found.timed == 0;
}

int compare_command(int argc, char **argv)
{
    static const struct option options[] = {{"fail-above", required_argument, NULL, 'a'},
                                            {"format", required_argument, NULL, 'f'},
                                            {0}};
    double threshold = NAN;
    format style = FORMAT_TEXT;
    for (int found = 0; (found = next_option(argc, argv, "", options)) != -1;) {
        if (found == 'a')
            threshold = percentage(optarg);
        else
            style = format_named(optarg);
    }
    if (argc - optind != 2)
        die(EXIT_USAGE, "compare takes two result files");
    if (style == FORMAT_HTML)
        die(EXIT_USAGE, "for a page on both files, use pla-bench report");

    static results files[2];
    for (int i = 0; i < 2; i++)
        files[i] = results_read(argv[optind + i]);
    const comparison found = write_comparison(stdout, style, &files[0], &files[1], threshold);
    for (int i = 0; i < 2; i++)
        results_free(&files[i]);
    return isnan(threshold) ? EXIT_SUCCESS : gate(found, threshold);
}

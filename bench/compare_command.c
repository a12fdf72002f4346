#include "commands.h"
#include "options.h"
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

static void gate(comparison found, double threshold)
{
    fflush(stdout);
    if (found.wrong > 0)
        die(EXIT_FAILURE, "rows of B with a wrong result: %zu", found.wrong);
    if (found.differing_checksums > 0)
        die(EXIT_FAILURE, "rows whose checksums differ: %zu", found.differing_checksums);
    if (found.regressions > 0)
        die(EXIT_FAILURE, "rows more than %g%% slower: %zu", threshold, found.regressions);
    if (found.timed == 0)
        die(EXIT_FAILURE, "--fail-above found no times of pla's to compare");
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
    if (!isnan(threshold))
        gate(found, threshold);
    return EXIT_SUCCESS;
}

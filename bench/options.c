#include "options.h"

#include "support.h"

#include <string.h>

int next_option(int argc, char **argv, const char *letters, const struct option *options)
{
    opterr = 0;
    const int found = getopt_long(argc, argv, letters, options, NULL);
    if (found == '?')
        die(EXIT_USAGE, "%s is unknown, or its value is missing or wrong; see pla-bench --help",
            argv[optind - 1]);
    return found;
}

format format_named(const char *name)
{
    static const char *const names[] = {[FORMAT_TEXT] = "text",
                                        [FORMAT_MARKDOWN] = "markdown",
                                        [FORMAT_CSV] = "csv",
                                        [FORMAT_HTML] = "html",
                                        [FORMAT_JSON] = "json"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return (format)i;
    die(EXIT_USAGE, "unknown format '%s'; see pla-bench --help", name);
}

#include "commands.h"

#include "io/output.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void take_settings(int argc, char **argv, const char *letter, const setting *settings, size_t count)
{
    struct option *options = allocate(count + 1, sizeof *options);
    for (size_t i = 0; i < count; i++)
        options[i] = (struct option){
            settings[i].name, settings[i].bare ? no_argument : required_argument, NULL, (int)i};
    opterr = 0;
    for (int found = 0; (found = getopt_long(argc, argv, letter, options, NULL)) != -1;) {
        if (found == '?')
            die(EXIT_USAGE, "%s is unknown, or its value is missing or wrong; see pla-bench --help",
                argv[optind - 1]);
        const setting *given = found == letter[0] ? settings : &settings[found];
        *given->value = given->bare ? given->name : optarg;
    }
}

size_t choice_of(const char *option, const char *name, const char *const *choices)
{
    for (size_t i = 0; choices[i]; i++)
        if (strcmp(name, choices[i]) == 0)
            return i;
    die(EXIT_USAGE, "%s cannot be '%s'; see pla-bench --help", option, name);
}

format format_named(const char *name)
{
    static const char *const names[] = {"text", "markdown", "csv", "html", "json", NULL};
    return (format)choice_of("--format", name, names);
}

static pla_output output;

void abandon_output(void)
{
    pla_output_abandon(&output);
}

FILE *open_output(const char *path)
{
    pla_error error;
    if (pla_output_open(&output, path, &error) != PLA_OK)
        die(EXIT_FAILURE, "%s", error.message);
    return output.file;
}

void commit_output(void)
{
    pla_error error;
    if (pla_output_commit(&output, &error) != PLA_OK)
        die(EXIT_FAILURE, "%s", error.message);
}

void refuse_to_replace(const char *input, const char *path)
{
    struct stat read;
    struct stat written;
    if (input && stat(input, &read) == 0 && stat(path, &written) == 0 && S_ISREG(read.st_mode) &&
        read.st_dev == written.st_dev && read.st_ino == written.st_ino)
        die(EXIT_USAGE, "%s is an input, and cannot be the output too", path);
}

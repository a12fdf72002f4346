#include "files.h"

#include "io/output.h"
#include "support.h"

#include <stdlib.h>
#include <sys/stat.h>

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

#include "io/output.h"

#include "core/base/error.h"
#include "io/gzip.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

static const char GZIP_ENDING[] = ".gz";

/* Whether the first `length` bytes of `path` end so. */
static bool ends_in(const char *path, size_t length, const char *ending)
{
    const size_t size = strlen(ending);
    return length >= size && strncasecmp(path + length - size, ending, size) == 0;
}

static bool is_gzipped(const char *path)
{
    return ends_in(path, strlen(path), GZIP_ENDING);
}

bool pla_output_is_named(const char *path, const char *ending)
{
    return ends_in(path, strlen(path) - (is_gzipped(path) ? strlen(GZIP_ENDING) : 0), ending);
}

static FILE *open_draft(pla_output *output, const struct stat *earlier)
{
    const int descriptor = pla_draft_create(&output->draft, output->path, earlier);
    if (descriptor < 0)
        return NULL;
    FILE *file = fdopen(descriptor, "wb");
    if (!file)
        (void)close(descriptor);
    return file;
}

/* Replacing the file behind /dev/stdout would cut it off from everything else written there. */
static bool is_open_as(const struct stat *file, int descriptor)
{
    struct stat other;
    return fstat(descriptor, &other) == 0 && other.st_dev == file->st_dev &&
           other.st_ino == file->st_ino;
}

static FILE *open_file(pla_output *output)
{
    struct stat earlier;
    if (strcmp(output->path, "-") == 0)
        return stdout;
    if (stat(output->path, &earlier) != 0)
        return errno == ENOENT && *output->path ? open_draft(output, NULL) : NULL;
    if (is_open_as(&earlier, STDOUT_FILENO))
        return stdout;
    if (is_open_as(&earlier, STDERR_FILENO))
        return stderr;
    return S_ISREG(earlier.st_mode) ? open_draft(output, &earlier) : fopen(output->path, "wb");
}

static pla_status report(const pla_output *output, pla_error *error)
{
    int cause = errno ? errno : EIO;
    describe(error, "cannot write %s: %s",
             strcmp(output->path, "-") == 0 ? "standard output" : output->path, strerror(cause));
    return cause == ENOMEM ? PLA_ERROR_MEMORY : PLA_ERROR_IO;
}

/* Ends the compressed data, if there is any. */
static bool close_file(pla_output *output)
{
    FILE *file = output->file;
    output->file = NULL;
    return !file || file == output->stored || fclose(file) == 0;
}

static bool close_stored(pla_output *output)
{
    FILE *file = output->stored;
    output->stored = NULL;
    return !file || file == stdout || file == stderr || fclose(file) == 0;
}

pla_status pla_output_open(pla_output *output, const char *path, pla_error *error)
{
    *output = (pla_output){.path = path};
    output->file = output->stored = open_file(output);
    if (output->stored && is_gzipped(path))
        output->file = pla_gzip_open(output->stored);
    if (output->file)
        return PLA_OK;
    const pla_status status = report(output, error);
    pla_output_abandon(output);
    return status;
}

/* A complete draft is never discarded: it may hold hours of training. */
static pla_status place_draft(pla_output *output, pla_error *error)
{
    const int descriptor = fileno(output->stored);
    if (fsync(descriptor) != 0 && errno != EINVAL)
        return report(output, error);
    pla_status status = PLA_OK;
    if (!pla_draft_place(&output->draft, descriptor))
        status = FAIL(error, PLA_ERROR_IO, "cannot write %s: %s; the new file is kept as %s",
                      output->path, strerror(errno), output->draft.name);
    free(output->draft.name);
    output->draft.name = NULL;
    return status;
}

static pla_status finish(pla_output *output, pla_error *error)
{
    if (fflush(output->file) != 0 || ferror(output->file) || !close_file(output))
        return report(output, error);
    if (output->draft.name)
        return place_draft(output, error);
    return close_stored(output) ? PLA_OK : report(output, error);
}

pla_status pla_output_commit(pla_output *output, pla_error *error)
{
    const pla_status status = finish(output, error);
    pla_output_abandon(output);
    return status;
}

void pla_output_abandon(pla_output *output)
{
    (void)close_file(output);
    (void)close_stored(output);
    if (output->draft.name)
        (void)unlink(output->draft.name);
    free(output->draft.name);
    free(output->draft.target);
    *output = (pla_output){0};
}

void pla_write_npy_header(FILE *file, pla_type type, size_t rows, size_t columns)
{
    /* Padding the header to 128 bytes aligns the values, so that the file can be mapped. */
    enum { PREFIX = 10, LENGTH = 128 - PREFIX };
    static const char *const types[] = {[PLA_F64] = "f8", [PLA_F32] = "f4", [PLA_U8] = "u1"};
    static const unsigned char prefix[PREFIX] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, LENGTH, 0};
    const char *order = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? ">" : "<";
    char text[LENGTH];
    (void)snprintf(text, sizeof text,
                   "{'descr': '%s%s', 'fortran_order': False, 'shape': (%zu, %zu), }",
                   type == PLA_U8 ? "|" : order, types[type], rows, columns);
    (void)fwrite(prefix, 1, sizeof prefix, file);
    (void)fprintf(file, "%-*s\n", LENGTH - 1, text);
}

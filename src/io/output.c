#include "io/output.h"

#include "core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40, MAX_ATTEMPTS = 1000, NAME_ROOM = 64 };

static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static char *follow_links(const char *path)
{
    char *current = strdup(path);
    for (int links = 0; current && links < MAX_LINKS; links++) {
        char link[PATH_MAX];
        ssize_t length = readlink(current, link, sizeof link);
        if (length <= 0)
            break;
        size_t folder = link[0] == '/' ? 0 : folder_length(current);
        size_t size = folder + (size_t)length + 1;
        char *next = malloc(size);
        if (next)
            (void)snprintf(next, size, "%.*s%.*s", (int)folder, current, (int)length, link);
        free(current);
        current = next;
    }
    return current;
}

/* Unlike mkstemp, this lets the umask decide a new file's mode. */
static int create_temporary(pla_output *output, mode_t mode)
{
    size_t folder = folder_length(output->target);
    char *name = malloc(folder + NAME_ROOM);
    for (int attempt = 0; name && attempt < MAX_ATTEMPTS; attempt++) {
        (void)snprintf(name, folder + NAME_ROOM, "%.*s.pla-%ld-%d.tmp", (int)folder, output->target,
                       (long)getpid(), attempt);
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0) {
            output->temporary = name;
            return descriptor;
        }
        if (errno != EEXIST)
            break;
    }
    free(name);
    return -1;
}

static FILE *open_replacement(pla_output *output, const struct stat *earlier)
{
    if (earlier && access(output->path, W_OK) != 0)
        return NULL;
    output->target = follow_links(output->path);
    int descriptor = output->target ? create_temporary(output, earlier ? 0600 : 0666) : -1;
    if (descriptor < 0)
        return NULL;
    if (earlier) {
        /* Where the group cannot be kept, its rights must not pass to another. */
        bool same_group = fchown(descriptor, earlier->st_uid, earlier->st_gid) == 0 ||
                          fchown(descriptor, (uid_t)-1, earlier->st_gid) == 0;
        (void)fchmod(descriptor, earlier->st_mode & (same_group ? 0777 : 0707));
    }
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
        return errno == ENOENT && *output->path ? open_replacement(output, NULL) : NULL;
    if (is_open_as(&earlier, STDOUT_FILENO))
        return stdout;
    if (is_open_as(&earlier, STDERR_FILENO))
        return stderr;
    return S_ISREG(earlier.st_mode) ? open_replacement(output, &earlier)
                                    : fopen(output->path, "wb");
}

static pla_status give_up(pla_output *output, pla_error *error)
{
    int cause = errno ? errno : EIO;
    describe(error, "cannot write %s: %s",
             strcmp(output->path, "-") == 0 ? "standard output" : output->path, strerror(cause));
    pla_output_abandon(output);
    return cause == ENOMEM ? PLA_ERROR_MEMORY : PLA_ERROR_IO;
}

static bool close_file(pla_output *output)
{
    FILE *file = output->file;
    output->file = NULL;
    return !file || file == stdout || file == stderr || fclose(file) == 0;
}

pla_status pla_output_open(pla_output *output, const char *path, pla_error *error)
{
    *output = (pla_output){.path = path};
    output->file = open_file(output);
    return output->file ? PLA_OK : give_up(output, error);
}

pla_status pla_output_commit(pla_output *output, pla_error *error)
{
    if (fflush(output->file) != 0 || ferror(output->file))
        return give_up(output, error);
    if (output->temporary && fsync(fileno(output->file)) != 0 && errno != EINVAL)
        return give_up(output, error);
    if (!close_file(output) || (output->temporary && rename(output->temporary, output->target)))
        return give_up(output, error);
    free(output->temporary);
    free(output->target);
    *output = (pla_output){0};
    return PLA_OK;
}

void pla_output_abandon(pla_output *output)
{
    (void)close_file(output);
    if (output->temporary)
        (void)unlink(output->temporary);
    free(output->temporary);
    free(output->target);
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

#include "io/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_LINKS = 40,      /* as many as Linux follows */
    MAX_ATTEMPTS = 1000, /* far more drafts than one process has in a folder */
    NAME_ROOM = 64,      /* for a draft's name, with two numbers of any size */
    COPY_BYTES = 1 << 14 /* small enough for any thread's stack */
};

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
static int create_in(pla_draft *draft, const char *folder, size_t length, mode_t mode)
{
    const char *slash = length && folder[length - 1] != '/' ? "/" : "";
    char *name = malloc(length + NAME_ROOM);
    for (int attempt = 0; name && attempt < MAX_ATTEMPTS; attempt++) {
        (void)snprintf(name, length + NAME_ROOM, "%.*s%s.pla-%ld-%d.tmp", (int)length, folder,
                       slash, (long)getpid(), attempt);
        int descriptor = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0) {
            draft->name = name;
            return descriptor;
        }
        if (errno != EEXIST)
            break;
    }
    free(name);
    return -1;
}

static void inherit_rights(int descriptor, const struct stat *earlier)
{
    /* Where the group cannot be kept, its rights must not pass to another. */
    bool same_group = fchown(descriptor, earlier->st_uid, earlier->st_gid) == 0 ||
                      fchown(descriptor, (uid_t)-1, earlier->st_gid) == 0;
    (void)fchmod(descriptor, earlier->st_mode & (same_group ? 0777 : 0707));
}

int pla_draft_create(pla_draft *draft, const char *path, const struct stat *earlier)
{
    if (earlier && faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return -1;
    draft->target = follow_links(path);
    if (!draft->target)
        return -1;
    int descriptor =
        create_in(draft, draft->target, folder_length(draft->target), earlier ? 0600 : 0666);
    draft->beside = descriptor >= 0;
    if (earlier && draft->beside) {
        inherit_rights(descriptor, earlier);
    } else if (earlier && (errno == EACCES || errno == EPERM || errno == EROFS)) {
        const char *folder = temporary_folder();
        descriptor = create_in(draft, folder, strlen(folder), 0600);
    }
    return descriptor;
}

/* Copies the bytes from `at` to `end`, to the same place in the other file. */
static bool copy_range(int from, int to, off_t at, off_t end)
{
    char bytes[COPY_BYTES];
    while (at < end) {
        ssize_t count =
            pread(from, bytes, end - at < COPY_BYTES ? (size_t)(end - at) : COPY_BYTES, at);
        if (count > 0)
            count = pwrite(to, bytes, (size_t)count, at);
        if (count <= 0)
            return false;
        at += count;
    }
    return true;
}

/* The part that needs new room goes first, so that a full disk spares the earlier bytes. */
static bool overwrite(int from, int to)
{
    const off_t size = lseek(from, 0, SEEK_END);
    const off_t earlier = lseek(to, 0, SEEK_END);
    if (size < 0 || earlier < 0)
        return false;
    if (!copy_range(from, to, earlier, size)) {
        (void)!ftruncate(to, earlier);
        return false;
    }
    return copy_range(from, to, 0, size < earlier ? size : earlier) && ftruncate(to, size) == 0 &&
           (fsync(to) == 0 || errno == EINVAL);
}

bool pla_draft_place(const pla_draft *draft, int descriptor)
{
    if (draft->beside && rename(draft->name, draft->target) == 0)
        return true;
    const int target = open(draft->target, O_WRONLY | O_CLOEXEC);
    if (target < 0)
        return false;
    const bool copied = overwrite(descriptor, target);
    if (close(target) != 0 || !copied)
        return false;
    (void)unlink(draft->name);
    return true;
}

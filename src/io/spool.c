#include "io/spool.h"

#include "core/base/error.h"
#include "io/draft.h"
#include "io/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

static pla_status cannot(const char *verb, const spool *s, pla_error *error)
{
    const char *cause = strerror(errno);
    return FAIL(error, PLA_ERROR_IO,
                "cannot %s the temporary copy of the rows in %s (%s so far): %s; set TMPDIR to "
                "a folder with room",
                verb, pla_text_show_path(temporary_folder()).text,
                pla_text_show_size((double)s->size).text, cause);
}

static bool create(spool *s)
{
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "%s/.pla-spool-XXXXXX", temporary_folder());
    s->descriptor = mkstemp(name);
    s->is_open = s->descriptor >= 0;
    return s->is_open && unlink(name) == 0 && fcntl(s->descriptor, F_SETFD, FD_CLOEXEC) == 0;
}

pla_status pla_spool_write(spool *s, const void *bytes, size_t size, pla_error *error)
{
    if (!s->is_open && !create(s))
        return cannot("create", s, error);
    for (size_t done = 0; done < size;) {
        ssize_t count = write(s->descriptor, (const char *)bytes + done, size - done);
        if (count < 0 && errno != EINTR)
            return cannot("write", s, error);
        done += count > 0 ? (size_t)count : 0;
    }
    s->size += size;
    return PLA_OK;
}

pla_status pla_spool_read(const spool *s, uint64_t at, void *bytes, size_t size, pla_error *error)
{
    for (size_t done = 0; done < size;) {
        errno = EIO; /* if the file ends early */
        ssize_t count = pread(s->descriptor, (char *)bytes + done, size - done, (off_t)(at + done));
        if (count <= 0 && errno != EINTR)
            return cannot("read", s, error);
        done += count > 0 ? (size_t)count : 0;
    }
    return PLA_OK;
}

pla_status pla_spool_save(spool *s, buffer *const *parts, pla_error *error)
{
    for (; *parts; parts++) {
        TRY(pla_spool_write(s, &(*parts)->size, sizeof(size_t), error));
        TRY(pla_spool_write(s, (*parts)->data, (*parts)->size, error));
    }
    return PLA_OK;
}

pla_status pla_spool_load(const spool *s, uint64_t at, buffer *const *parts, pla_error *error)
{
    for (; *parts; parts++) {
        size_t size = 0;
        TRY(pla_spool_read(s, at, &size, sizeof size, error));
        (*parts)->size = 0;
        if (!buffer_extend(*parts, size))
            return out_of_memory(error);
        TRY(pla_spool_read(s, at + sizeof size, (*parts)->data, size, error));
        at += sizeof size + size;
    }
    return PLA_OK;
}

void pla_spool_close(spool *s)
{
    if (s->is_open)
        (void)close(s->descriptor);
    *s = (spool){0};
}

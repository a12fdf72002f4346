/* A temporary file that takes the place of another once it is complete. */
#ifndef PLA_IO_DRAFT_H
#define PLA_IO_DRAFT_H

#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>

/* Both names are for `free`, and are NULL in a zeroed struct. */
typedef struct pla_draft {
    char *name;
    char *target; /* with links followed */
    bool beside;  /* in the target's folder, with the target's mode */
} pla_draft;

/* Returns the descriptor of a new draft for `path`, or -1 with errno set. `earlier` describes the
 * file that is there, or is NULL. If that file's folder cannot be written, the draft is made in
 * $TMPDIR. */
int pla_draft_create(pla_draft *draft, const char *path, const struct stat *earlier);

/* Renames the draft or, where the target cannot be replaced, as with a mount point, copies it over
 * the target's bytes. On failure it sets errno, and the draft remains. */
bool pla_draft_place(const pla_draft *draft, int descriptor);

static inline const char *temporary_folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/tmp";
}

#endif

/* From the command line to settings, and from the option table to help. */
#ifndef PLA_CLI_OPTIONS_H
#define PLA_CLI_OPTIONS_H

#include "cli/command.h"

/* argv[0] is the command's name. */
pla_status parse_arguments(const command *chosen, int argc, char **argv, settings *s,
                           pla_error *error);

/* Fails if an option outside `groups` was given. `user` is what cannot use it. */
pla_status allow_only(const settings *s, unsigned groups, const char *user, pla_error *error);

/* Finds `word` among `choices`, which end with NULL. A failure lists them as those of `what`. */
pla_status choose(const char *word, const char *const *choices, const char *what, size_t *index,
                  pla_error *error);

void print_help(const command *chosen);

enum { USUAL_PATIENCE = 10 }; /* epochs, in which a real gain shows through the noise of a count */

/* Whether the command line had the option of that long name. */
bool was_given(const settings *s, const char *name);

#endif

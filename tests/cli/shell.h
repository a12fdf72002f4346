/* Running the command as a user does: from a shell, in an empty folder. */
#ifndef PLA_TESTS_CLI_SHELL_H
#define PLA_TESTS_CLI_SHELL_H

#include <criterion/criterion.h>
#include <jansson.h>
#include <sys/types.h>

#define SHELL_SUITE(name) TestSuite(name, .init = enter_sandbox, .fini = leave_sandbox)

void enter_sandbox(void);
void leave_sandbox(void);

/* Skips the test unless the public data sets are there. Scripts find them in $PLA_TEST_DATA. */
void need_public_data(void);

/* What these return stays valid until the test ends. */

typedef struct outcome {
    int status; /* as a shell gives it: 128 plus the signal, if one ended the script */
    const char *out, *err;
} outcome;

/* Starts a script, with its standard error on `terminal` unless that is NULL. */
pid_t start(const char *script, const char *terminal);
outcome finish(pid_t process);

__attribute__((format(printf, 1, 2))) outcome shell(const char *format, ...);

/* The script must succeed. Returns what it printed. */
__attribute__((format(printf, 1, 2))) const char *run(const char *format, ...);

/* The script must succeed, and print one JSON value. */
__attribute__((format(printf, 1, 2))) json_t *run_json(const char *format, ...);

/* The script must end with `status`, and mention `cause` on standard error. */
void refused(const char *script, int status, const char *cause);

void contains(const char *text, const char *part);

size_t occurrences(const char *text, const char *part);

double number(const json_t *object, const char *key);

/* The member must equal the JSON text `expected`. Whole numbers compare by value. */
void member_is(const json_t *object, const char *key, const char *expected);

#endif

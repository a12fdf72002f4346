#define _XOPEN_SOURCE 700
#include "shell.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char sandbox[] = "/tmp/pla-test-XXXXXX";
static json_t *keepsakes;

static json_t *keep(json_t *value)
{
    json_array_append_new(keepsakes, value);
    return value;
}

/* Scripts run in work/, so that listing it shows only what they made. */
void enter_sandbox(void)
{
    keepsakes = json_array();
    cr_assert(mkdtemp(sandbox) && chdir(sandbox) == 0);
    cr_assert(mkdir("work", 0700) == 0 && symlink(PLA_PROGRAM, "pla") == 0 && chdir("work") == 0);
    const json_t *path = keep(json_sprintf("%s:%s", sandbox, getenv("PATH")));
    setenv("PATH", json_string_value(path), 1);
    unsetenv("PLA_BACKEND");
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *place)
{
    (void)file, (void)type, (void)place;
    return remove(path);
}

void leave_sandbox(void)
{
    nftw(sandbox, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    json_decref(keepsakes);
}

void need_public_data(void)
{
    const char *folder = getenv("PLA_TEST_DATA");
    if (!folder || access(folder, R_OK) != 0)
        cr_skip_test("the public data sets are not in PLA_TEST_DATA");
}

static void redirect(int descriptor, const char *path, int flags)
{
    if (dup2(open(path, flags | O_NOCTTY | O_CLOEXEC, 0600), descriptor) < 0)
        _exit(127);
}

pid_t start(const char *script, const char *terminal)
{
    const pid_t process = fork();
    cr_assert(process >= 0);
    if (process > 0)
        return process;
    signal(SIGINT, SIG_DFL);
    /* An endless run must not outlive a test that fails to stop it. */
    setrlimit(RLIMIT_CPU, &(struct rlimit){600, 600});
    redirect(STDIN_FILENO, "/dev/null", O_RDONLY);
    redirect(STDOUT_FILENO, "../out", O_WRONLY | O_CREAT | O_TRUNC);
    redirect(STDERR_FILENO, "../err", O_WRONLY | O_CREAT | O_TRUNC);
    if (terminal)
        redirect(STDERR_FILENO, terminal, O_WRONLY);
    execl("/bin/sh", "sh", "-ec", script, (char *)NULL);
    _exit(127);
}

static const char *contents(const char *path)
{
    struct stat file;
    cr_assert(stat(path, &file) == 0);
    char *bytes = malloc((size_t)file.st_size + 1);
    FILE *in = fopen(path, "rb");
    const size_t length = fread(bytes, 1, (size_t)file.st_size, in);
    fclose(in);
    const json_t *text = keep(json_stringn_nocheck(bytes, length));
    free(bytes);
    return json_string_value(text);
}

outcome finish(pid_t process)
{
    int status;
    cr_assert(waitpid(process, &status, 0) == process);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     contents("../out"), contents("../err")};
}

static outcome execute(bool must_succeed, const char *format, va_list arguments)
{
    const char *script = json_string_value(keep(json_vsprintf(format, arguments)));
    const outcome result = finish(start(script, NULL));
    cr_assert(!must_succeed || result.status == 0, "%s\nended with %d: %s", script, result.status,
              result.err);
    return result;
}

outcome shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const outcome result = execute(false, format, arguments);
    va_end(arguments);
    return result;
}

const char *run(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *printed = execute(true, format, arguments).out;
    va_end(arguments);
    return printed;
}

static json_t *parse(const char *text)
{
    json_error_t error;
    json_t *value = json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &error);
    cr_assert(value, "%s in: %s", error.text, text);
    return keep(value);
}

json_t *run_json(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *printed = execute(true, format, arguments).out;
    va_end(arguments);
    return parse(printed);
}

void refused(const char *script, int status, const char *cause)
{
    const outcome result = shell("%s", script);
    cr_expect(result.status == status && strstr(result.err, cause),
              "%s\nshould end with %d and '%s', but gave %d: %s", script, status, cause,
              result.status, result.err);
}

void contains(const char *text, const char *part)
{
    cr_expect(strstr(text, part), "'%s' is not in: %.600s", part, text);
}

size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

double number(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    cr_assert(json_is_number(value), "%s is not a number", key);
    return json_number_value(value);
}

void member_is(const json_t *object, const char *key, const char *expected)
{
    const json_t *value = json_object_get(object, key);
    char actual[400] = "";
    json_dumpb(value, actual, sizeof actual - 1, JSON_ENCODE_ANY);
    cr_expect(json_equal(value, parse(expected)), "%s is %s, not %s", key, actual, expected);
}

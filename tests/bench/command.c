#include "command.h"

#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

const char x86_file[] = RECORDED "/x86_64.json";
const char aarch64_file[] = RECORDED "/aarch64-emulated.json";

static char folder[] = "/tmp/pla-bench-test-XXXXXX";

void enter_folder(void)
{
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void remove_folder(void)
{
    nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

int run_bench(const char **arguments)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, "out", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_adddup2(&actions, 1, 2);
    pid_t child = 0;
    int status = 0;
    cr_assert_eq(posix_spawn(&child, PLA_BENCH, &actions, NULL, (char **)arguments, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(WIFEXITED(status), "%s", contents("out"));
    return WEXITSTATUS(status);
}

const char *contents(const char *path)
{
    static char text[1 << 20];
    FILE *file = fopen(path, "r");
    cr_assert(file, "%s", path);
    size_t length = 0;
    for (int c = 0; length + 1 < sizeof text && (c = fgetc(file)) != EOF;)
        if (c != ' ' || length == 0 || text[length - 1] != ' ')
            text[length++] = (char)c;
    text[length] = '\0';
    fclose(file);
    return text;
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

json_t *load(const char *path)
{
    json_t *document = json_load_file(path, 0, NULL);
    cr_assert(document, "%s", path);
    return document;
}

void save(json_t *document, const char *path)
{
    cr_assert_eq(json_dump_file(document, path, 0), 0);
    json_decref(document);
}

json_t *member(const json_t *document, const char *key)
{
    return json_object_get(json_object_get(document, "pla"), key);
}

static bool is_named(const json_t *object, const char *name)
{
    return strcmp(json_string_value(json_object_get(object, "name")), name) == 0;
}

json_t *row_named(const json_t *document, const char *name)
{
    const json_t *rows = member(document, "rows");
    size_t i = 0;
    while (i < json_array_size(rows) && !is_named(json_array_get(rows, i), name))
        i++;
    cr_assert_lt(i, json_array_size(rows), "no row %s", name);
    return json_array_get(rows, i);
}

void set_times(json_t *document, const char *name, double first, double step)
{
    const json_t *entries = json_object_get(document, "benchmarks");
    int found = 0;
    for (size_t i = 0; i < json_array_size(entries); i++)
        if (is_named(json_array_get(entries, i), name))
            json_object_set_new(json_array_get(entries, i), "real_time",
                                json_real(first + step * found++));
    cr_assert_eq(found, 5, "%s", name);
}

static const char *run_name(const json_t *entry)
{
    return json_string_value(json_object_get(entry, "run_name"));
}

static double real_time(const json_t *entry)
{
    return json_number_value(json_object_get(entry, "real_time"));
}

void scale_times(json_t *document, const char *part, double factor)
{
    const json_t *entries = json_object_get(document, "benchmarks");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        if (strstr(run_name(entry), part))
            json_object_set_new(entry, "real_time", json_real(factor * real_time(entry)));
    }
}

json_t *load_calm(void)
{
    json_t *document = load(x86_file);
    const json_t *rows = member(document, "rows");
    const json_t *entries = json_object_get(document, "benchmarks");
    for (size_t k = 0; k < json_array_size(rows); k++) {
        const char *name = json_string_value(json_object_get(json_array_get(rows, k), "name"));
        double fastest = INFINITY;
        for (size_t i = 0; i < json_array_size(entries); i++)
            if (is_named(json_array_get(entries, i), name))
                fastest = fmin(fastest, real_time(json_array_get(entries, i)));
        set_times(document, name, fastest, 0);
    }
    set_times(document, "limit/load/L1/sse2", 164, 0); /* none of its runs was undisturbed */
    return document;
}

bool fits_a_screen(const char *path)
{
    FILE *file = fopen(path, "r");
    cr_assert(file, "%s", path);
    size_t lines = 0;
    size_t columns = 0;
    for (int c = 0; columns <= 100 && (c = fgetc(file)) != EOF;) {
        lines += c == '\n';
        columns = c == '\n' ? 0 : columns + 1;
    }
    fclose(file);
    return lines <= 40 && columns <= 100;
}

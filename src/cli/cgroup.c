#include "cli/cgroup.h"

#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct query {
    const char *root;
    const char *controller;
    double (*limit_in)(const char *folder);
} query;

static FILE *open_in(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "r") : NULL;
}

/* Number `index` on a file's first line, or NaN, which fmin passes over. "max" and -1 mean that
 * there is no limit. */
static double number_in(const char *folder, const char *name, int index)
{
    char line[64] = "";
    FILE *file = open_in(folder, name);
    if (!file)
        return NAN;
    char *next = fgets(line, sizeof line, file);
    fclose(file);
    double number = 0;
    for (int i = 0; next && i <= index; i++)
        number = strtod(next, &next);
    return number > 0 ? number : NAN;
}

/* Past memory.high a process is not killed, but slowed to a crawl. */
static double bytes_in(const char *folder)
{
    return fmin(fmin(number_in(folder, "memory.max", 0), number_in(folder, "memory.high", 0)),
                number_in(folder, "memory.limit_in_bytes", 0));
}

static double cores_in(const char *folder)
{
    return fmin(number_in(folder, "cpu.max", 0) / number_in(folder, "cpu.max", 1),
                number_in(folder, "cpu.cfs_quota_us", 0) /
                    number_in(folder, "cpu.cfs_period_us", 0));
}

static bool lists(const char *list, const char *word)
{
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(word) && strncmp(list, word, length) == 0)
            return true;
    }
    return false;
}

/* Finds this process's group in lines of "ID:CONTROLLERS:GROUP". Version 2 lists no controllers. */
static bool find_group(const query *q, bool version_2, char group[PATH_MAX])
{
    FILE *file = open_in(q->root, "proc/self/cgroup");
    if (!file)
        return false;
    char line[PATH_MAX];
    bool found = false;
    while (!found && fgets(line, sizeof line, file)) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        found = rest && (version_2 ? !*controllers : lists(controllers, q->controller));
        if (found)
            snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n"));
    }
    fclose(file);
    return found;
}

/* A mount at `point` shows the group `top` and those below it. In a container that is often the
 * container's own group, though /proc names groups as the host does. */
static double limit_below(const query *q, const char *point, const char *top, const char *group)
{
    const size_t length = strcmp(top, "/") == 0 ? 0 : strlen(top);
    const bool inside = strncmp(group, top, length) == 0 && group[length] == '/';
    char folder[PATH_MAX];
    double limit = INFINITY;
    if (snprintf(folder, sizeof folder, "%s%s%s/", q->root, point, inside ? group + length : "") >=
        PATH_MAX)
        return limit;
    char *below = folder + strlen(q->root) + strlen(point);
    for (char *slash; (slash = strrchr(below, '/'));) {
        *slash = '\0';
        limit = fmin(limit, q->limit_in(folder));
    }
    return limit;
}

/* A line of mountinfo is "ID PARENT DEVICE TOP POINT ... - TYPE SOURCE OPTIONS". */
static double limit_of_mount(const query *q, char *line)
{
    char *rest = strstr(line, " - cgroup");
    if (!rest)
        return INFINITY;
    const bool version_2 = strstr(rest, " - cgroup2 ") == rest;
    rest[strcspn(rest, "\n")] = '\0';
    char group[PATH_MAX];
    if (!(version_2 || lists(strrchr(rest, ' ') + 1, q->controller)) ||
        !find_group(q, version_2, group))
        return INFINITY;
    enum { TOP = 3, POINT };
    const char *fields[POINT + 1];
    for (int i = 0; i <= POINT; i++)
        fields[i] = strsep(&line, " ");
    return fields[POINT] ? limit_below(q, fields[POINT], fields[TOP], group) : INFINITY;
}

static double tightest(query q)
{
    double limit = INFINITY;
    FILE *mounts = open_in(q.root, "proc/self/mountinfo");
    if (!mounts)
        return limit;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, mounts) > 0;)
        limit = fmin(limit, limit_of_mount(&q, line));
    free(line);
    fclose(mounts);
    return limit;
}

double cgroup_bytes(const char *root)
{
    return tightest((query){root, "memory", bytes_in});
}

double cgroup_cores(const char *root)
{
    return tightest((query){root, "cpu", cores_in});
}

/* The limits that Linux's control groups, of version 1 or 2, put on this process. Each is the
 * tightest of its group and those above it, or infinity. `root` goes in front of every path, and is
 * "" for this machine. */
#ifndef PLA_CLI_CGROUP_H
#define PLA_CLI_CGROUP_H

double cgroup_bytes(const char *root);

/* The CPU quota, in cores. */
double cgroup_cores(const char *root);

#endif

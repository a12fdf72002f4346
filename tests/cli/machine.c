/* Limits, read from made-up trees of /proc and /sys, and running out of memory. */
#include "shell.h"

#include "cli/cgroup.h"
#include "cli/machine.h"
#include "cli/signals.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

SHELL_SUITE(machine);

static void put(const char *path, const char *text)
{
    run("mkdir -p $(dirname %s); echo '%s' > %s", path, text, path);
}

Test(machine, without_control_groups_there_is_no_limit)
{
    cr_expect(isinf(cgroup_bytes(".")) && isinf(cgroup_cores(".")));
}

Test(machine, the_tightest_limit_of_nested_version_2_groups_holds)
{
    put("proc/self/mountinfo", "22 1 8:1 / / rw shared:1 - ext4 /dev/sda1 rw\n"
                               "30 22 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate");
    put("proc/self/cgroup", "0::/jobs/one/step");
    put("cg/jobs/one/step/memory.max", "max");
    put("cg/jobs/one/step/cpu.max", "max 100000");
    put("cg/jobs/two/memory.max", "1000");
    cr_expect(isinf(cgroup_bytes(".")) && isinf(cgroup_cores(".")));
    put("cg/jobs/one/memory.max", "9000");
    put("cg/jobs/memory.max", "8000");
    put("cg/jobs/one/cpu.max", "75000 50000");
    put("cg/jobs/cpu.max", "400000 100000");
    cr_expect_eq(cgroup_bytes("."), 8000);
    cr_expect_eq(cgroup_cores("."), 1.5);
    put("cg/jobs/one/step/memory.high", "7000");
    cr_expect_eq(cgroup_bytes("."), 7000);
}

Test(machine, a_namespaced_container_has_its_limit_at_the_top)
{
    put("proc/self/mountinfo", "30 22 0:26 / /sys/fs/cgroup ro - cgroup2 cgroup rw");
    put("proc/self/cgroup", "0::/");
    put("sys/fs/cgroup/memory.max", "8589934592");
    cr_expect_eq(cgroup_bytes("."), 0x1p33);
}

Test(machine, version_1_has_a_tree_for_each_controller)
{
    put("proc/self/mountinfo", "31 22 0:27 /box /cg/set ro - cgroup cgroup rw,cpuset\n"
                               "32 22 0:28 /box /cg/cpu ro - cgroup cgroup rw,cpuacct,cpu\n"
                               "33 22 0:29 /box /cg/mem ro - cgroup cgroup rw,memory\n"
                               "34 22 0:30 / /cg/unified ro - cgroup2 cgroup2 rw");
    put("proc/self/cgroup", "5:cpuset:/box/other\n4:memory:/box/job\n3:cpuacct,cpu:/box\n0::/");
    put("cg/mem/memory.limit_in_bytes", "9223372036854771712");
    put("cg/mem/job/memory.limit_in_bytes", "4096");
    put("cg/cpu/cpu.cfs_period_us", "100000");
    put("cg/cpu/cpu.cfs_quota_us", "-1");
    cr_expect_eq(cgroup_bytes("."), 4096);
    cr_expect(isinf(cgroup_cores(".")));
    put("cg/cpu/cpu.cfs_quota_us", "50000");
    put("cg/cpu/other/cpu.cfs_period_us", "100000");
    put("cg/cpu/other/cpu.cfs_quota_us", "1000");
    cr_expect_eq(cgroup_cores("."), 0.5);
}

Test(machine, running_out_of_memory_gives_the_size_and_a_cure_and_leaves_no_file)
{
    run("touch draft");
    const pid_t process = fork();
    if (process == 0 && freopen("../err", "w", stderr)) {
        add_unfinished_file("draft");
        free(allocate((size_t)1 << 30, (size_t)1 << 30));
        _exit(0);
    }
    const outcome result = finish(process);
    cr_expect_eq(result.status, 1);
    contains(result.err, "out of memory: 1099511627776.0 MiB more were needed; allow more memory");
    cr_expect_str_empty(run("ls"));
}

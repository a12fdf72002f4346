#define _XOPEN_SOURCE 700
#include "shell.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ENDLESS "pla train d.csv --max-epochs 1000000000000"

static void make_files(void)
{
    enter_sandbox();
    run("pla generate noisy -o d.csv; pla train d.csv --max-epochs 1 -o m.json; cksum * > ../sums");
}

TestSuite(faults, .init = make_files, .fini = leave_sandbox, .timeout = 120);

static void nothing_changed(void)
{
    cr_expect_str_eq(run("cksum $(ls -A)"), run("cat ../sums"));
}

Test(faults, an_unwritable_output_is_found_before_training)
{
    refused(ENDLESS " -o absent/m.json", 1, "absent/m.json");
    refused(ENDLESS " -o .", 1, "directory");
    refused(ENDLESS " --trace absent/t.csv", 1, "absent/t.csv");
    nothing_changed();
}

Test(faults, an_output_that_is_an_input_is_refused)
{
    static const char *const scripts[] = {
        "pla train d.csv -o ./d.csv",
        "ln d.csv ../hard; pla train d.csv -o ../hard",
        "ln -s work/d.csv ../soft; pla train d.csv --trace ../soft",
        "pla train - -o d.csv < d.csv",
        "cat d.csv | pla train - --test d.csv -o d.csv",
        "pla train d.csv --init m.json --trace m.json",
        "pla predict m.json d.csv -o m.json",
        "pla predict m.json d.csv >> d.csv",
        "pla plot margins m.json d.csv -o d.csv",
    };
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++)
        refused(scripts[i], 2, "would overwrite");
    refused("pla train d.csv -o new --trace ../work/new", 2, "two outputs");
    refused("pla generate noisy -o new --labels new", 2, "two outputs");
    nothing_changed();
}

Test(faults, a_full_disk_is_an_error)
{
    static const char *const scripts[] = {
        "pla --help > /dev/full",
        "pla train d.csv --json > /dev/full",
        "pla train d.csv -o /dev/full",
        "pla train d.csv --trace /dev/full -o m.json",
        "pla predict m.json d.csv > /dev/full",
        "pla eval m.json d.csv > /dev/full",
        "pla plot boundary m.json d.csv > /dev/full",
        "pla generate noisy --rows 2000000000 > /dev/full",
        "pla generate noisy --rows 5 -o d.csv --labels /dev/full",
        "pla generate noisy --rows 5 -o /dev/full --labels d.csv",
    };
    if (access("/dev/full", W_OK) != 0)
        cr_skip_test("there is no /dev/full");
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++)
        refused(scripts[i], 1, "No space left");
    nothing_changed();
}

Test(faults, a_save_that_fails_part_way_spares_the_earlier_model)
{
    run("pla generate noisy --rows 20 --features 900 -o ../wide.npy");
    refused("ulimit -f 1; pla train ../wide.npy -o m.json", 1, "cannot write m.json");
    nothing_changed();
}

Test(faults, a_closed_pipe_is_an_error)
{
    refused("(pla generate noisy --rows 2000000000 || echo status $? >&2) | true", 0,
            "Broken pipe\nstatus 1");
    refused("yes 1,1 | (pla predict m.json - || echo status $? >&2) | true", 0,
            "Broken pipe\nstatus 1");
}

Test(faults, a_signal_while_writing_leaves_no_temporary_file)
{
    static const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++) {
        const pid_t process = start("exec pla generate noisy --rows 2000000000 -o d.csv", NULL);
        run("until [ -n \"$(find . -name '.?*' -size +1)\" ]; do sleep 0.01; done");
        kill(process, signals[i]);
        cr_expect_eq(finish(process).status, 128 + signals[i]);
        nothing_changed();
    }
}

Test(faults, a_terminal_shows_progress_and_ctrl_c_spares_the_model)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    cr_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const pid_t process = start("exec " ENDLESS " -o m.json", ptsname(terminal));
    char shown[256] = "";
    cr_expect_gt(read(terminal, shown, sizeof shown - 1), 0);
    kill(process, SIGINT);
    cr_expect_eq(finish(process).status, 128 + SIGINT);
    contains(shown, "\rTraining [");
    close(terminal);
    nothing_changed();
}

Test(faults, progress_is_not_written_to_a_file)
{
    const pid_t process = start("exec " ENDLESS, NULL);
    sleep(1);
    kill(process, SIGINT);
    cr_expect_str_empty(finish(process).err);
}

Test(faults, an_input_cut_short_while_mapped_is_an_error)
{
    if (access("/proc/self/maps", R_OK) != 0)
        cr_skip_test("there is no /proc to show when the file is mapped");
    run("pla generate noisy --rows 20000 -o ../x.npy --labels ../y.npy; mkfifo ../labels");
    /* The command has its output open and its rows mapped while it waits for the labels. */
    refused("pla plot margins m.json ../x.npy --labels ../labels -o p.svg &\n"
            "timeout 60 sh -c \"until grep -q x.npy /proc/$!/maps; do sleep 0.01; done\" ||\n"
            "{ kill $!; exit 9; }\n"
            "test -f .pla-*.tmp; : > ../x.npy; cat ../y.npy > ../labels\n"
            "wait $!",
            1, "cut short or became unreadable while in use");
    nothing_changed();
}

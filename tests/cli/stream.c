#include "shell.h"

#include <stdio.h>

static void make_files(void)
{
    enter_sandbox();
    run("pla generate noisy --rows 60000 --features 12 -o d.csv; mkdir tmp");
}

TestSuite(stream, .init = make_files, .fini = leave_sandbox, .timeout = 300);

#define WITHOUT_TIMES " --json | grep -v _seconds"

Test(stream, the_model_and_the_report_are_those_of_training_in_memory)
{
    static const char *const arguments[] = {
        "d.csv", "d.csv --max-epochs 3 --standardize --class-weight balanced --test d.csv",
        "d.csv --max-epochs 3 --init m --penalty l2 --keep average",
        "x.npy --labels y.npy --max-epochs 3"};
    run("pla generate noisy --rows 60000 --features 12 --type f32 -o x.npy --labels y.npy");
    for (size_t i = 0; i < sizeof arguments / sizeof *arguments; i++) {
        const char *streamed = run("pla train %s --stream -o s" WITHOUT_TIMES, arguments[i]);
        contains(streamed, "60000");
        cr_expect_str_eq(streamed,
                         run("pla train %s --order cyclic -o m" WITHOUT_TIMES, arguments[i]));
        run("cmp s m");
    }
}

Test(stream, the_theorem_covers_every_batch)
{
    run("pla generate separable --rows 60000 --features 12 --gap 0.2 -o s.csv");
    const char *streamed = run("pla train s.csv --stream | sed 1d");
    contains(streamed, "Convergence theorem");
    cr_expect_str_eq(streamed, run("pla train s.csv --order cyclic | sed 1d"));
}

Test(stream, several_files_give_the_model_of_their_concatenation)
{
    run("head -n 1000 d.csv | tr , ';' > a; sed 2,1000d d.csv | gzip -1 > b\n"
        "pla train d.csv --order cyclic --max-epochs 2 -o m\n"
        "pla train a b --order cyclic --max-epochs 2 -o j; cmp j m\n"
        "cat b | pla train a - --stream --max-epochs 2 -o s; cmp s m");
    refused("pla train a b -o b", 2, "would overwrite");
}

Test(stream, what_needs_all_the_rows_is_refused_with_the_reason)
{
    static const char *const options[] = {
        "--order shuffle", "--keep pocket", "--batch", "--trace t",           "--repeat 2",
        "--holdout 0.2",   "--folds 2",     "--tune",  "--early-stopping 0.1"};
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        char script[80];
        snprintf(script, sizeof script, "pla train absent --stream %s", options[i]);
        refused(script, 2, ", since ");
    }
}

Test(stream, rows_sorted_by_class_are_pointed_out)
{
    const char *note = "grouped by class";
    cr_expect_eq(occurrences(run("pla train d.csv --stream --max-epochs 1"), note), 0);
    contains(run("sed 1d d.csv | sort -s -t, -k13 | pla train - --stream --max-epochs 1"), note);
}

Test(stream, the_spool_is_never_left_behind)
{
    refused("TMPDIR=absent pla train d.csv --stream", 1, "set TMPDIR");
    refused("ulimit -f 100; TMPDIR=tmp pla train d.csv --stream", 1,
            "cannot write the temporary copy of the rows in tmp");
    /* Once the pipe has taken the file, most of the rows are in the spool. */
    run("mkfifo rows; TMPDIR=tmp pla train rows --stream & exec 3> rows; cat d.csv >&3\n"
        "kill -9 $!; wait $! || true");
    cr_expect_str_empty(run("ls -A tmp"));
}

#define CAPPED "ulimit -v 60000; "
#define IDENTIFIED                                                                                 \
    "awk 'BEGIN { for (i = 0; i < 1500000; i++) print \"user-\" i \",0.5,1,2,3,\" i %% 2 }'"

Test(stream, rows_that_do_not_fit_name_the_cure_and_it_works)
{
    if (shell(CAPPED "pla --version").status != 0)
        cr_skip_test("this build cannot start under a limit on address space");
    run(IDENTIFIED " > big");
    const outcome failed = shell(CAPPED "pla train big");
    cr_expect_eq(failed.status, 1);
    contains(failed.err, "the rows need about");
    contains(failed.err, "--stream");
    refused(CAPPED "pla train --mix big", 1, "give --stream in its place");
    contains(run(CAPPED "pla train big --stream --threads 2 --max-epochs 1 -o m"),
             "as an identifier");
    contains(run(CAPPED "pla eval m big --threads 2"), "in 1,500,000 rows");
}

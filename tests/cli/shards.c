/* --mix and pla-mpi. The tests of pla-mpi are skipped unless it was built. */
#include "shell.h"

#include <stdlib.h>
#include <unistd.h>

SHELL_SUITE(shards);

/* Each file lacks a class and some colours, and only the first has the header. */
#define TABLES                                                                                     \
    "printf 'x,colour,label\\n1,red,a\\n2,red,b\\n4,blue,b\\n1.5,red,a\\n3,blue,a\\n' > t1\n"      \
    "printf '7,green,c\\n2,red,b\\n8,green,c\\n3,red,b\\n9,red,c\\n' > t2\n"                       \
    "printf '9,blue,c\\n,blue,c\\n8,amber,c\\n6,amber,c\\n7,blue,c\\n' > t3\n"
#define NOISY "pla generate noisy --rows 3000 --features 6 | tail -n +2 | split -n r/5 - part-\n"

static void need_mpi(void)
{
    if (access(PLA_PROGRAM "-mpi", X_OK) != 0)
        cr_skip_test("pla-mpi was not built");
    run("ln -s '%s-mpi' ../pla-mpi", PLA_PROGRAM);
    /* Open MPI asks for these, as root and with more ranks than cores. */
    setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", 1);
    setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", 1);
    setenv("OMPI_MCA_rmaps_base_oversubscribe", "1", 1);
}

Test(shards, two_shards_give_the_mean_worked_by_hand)
{
    const json_t *model =
        run_json("printf '2,b\\n' > 1; printf -- '-4,a\\n' > 2\n"
                 "pla train --mix 1 2 --max-epochs 1 --keep last -o - 2> summary");
    member_is(model, "weights", "[[3]]");
    member_is(model, "bias", "[0]");
}

Test(shards, one_shard_gives_the_plain_model)
{
    run(NOISY "pla train part-aa --keep last -o plain; pla train --mix part-aa --keep last -o m; "
              "cmp plain m");
}

Test(shards, classes_categories_and_means_are_those_of_all_the_files)
{
    const json_t *report = run_json(TABLES "pla train --mix t1 t2 t3 --missing mean -o m --json");
    member_is(report, "rows", "15");
    member_is(report, "filled_cells", "1");
    const json_t *mixed = run_json("cat m");
    const json_t *whole =
        run_json("cat t1 t2 t3 > all; pla train all --missing mean -o - 2> summary");
    cr_expect(json_equal(json_object_get(mixed, "classes"), json_object_get(whole, "classes")));
    cr_expect(
        json_equal(json_object_get(mixed, "categories"), json_object_get(whole, "categories")));
    cr_expect_float_eq(json_number_value(json_array_get(json_object_get(mixed, "means"), 0)),
                       70.5 / 14, 1e-12);
    cr_expect_eq(number(run_json("pla eval m all --json"), "errors"),
                 number(report, "train_errors"));
}

Test(shards, libsvm_files_agree_on_the_base_and_the_width)
{
    run("printf '1 1:1 2:1\\n' > a; printf -- '-1 0:1 5:2\\n' > b; printf -- '-1 0:1 9:2\\n' > c\n"
        "pla train --mix a b --keep last -o m");
    member_is(run_json("cat m"), "weights", "[[-0.5, 0.5, 0.5, 0, 0, -1]]");
    member_is(run_json("pla train --mix a c --init m --json"), "features", "10");
}

Test(shards, columns_that_disagree_name_the_file)
{
    run(TABLES "sed s/colour/shade/ t1 > renamed; cut -d, -f1,3 t2 > narrow; sed 's/green/1/; "
               "s/red/2/' t2 > coded");
    refused("pla train --mix t1 renamed", 1, "renamed: column 2 is \"shade\", but in t1");
    refused("pla train --mix t1 narrow", 1, "narrow: there are 2 columns");
    refused("pla train --mix t1 coded", 1,
            "coded: column 2 is numbers, but in t1 it is a category");
    run("pla train --mix t1 coded --categorical 2");
    refused("pla train --mix t1 t2 --folds 2", 2, "--folds");
    refused("pla train --mix t1 t2 --max-updates 2", 2, "cannot be limited");
}

/* The job is killed once it has written a checkpoint. */
#define KILLED(program, options)                                                                   \
    program " train --mix part-* " options " --checkpoint state -o m > out 2>&1 &\n"               \
            "until [ -s state ]; do kill -0 $!; sleep 0.01; done\n"

Test(shards, a_killed_job_resumes_to_the_same_model)
{
    run(NOISY
        "pla train --mix part-* --order reshuffle --max-epochs 1500 -o whole; echo earlier > "
        "m\n" KILLED("pla",
                     "--order reshuffle --max-epochs 1500") "kill -9 $!; wait; grep -q earlier m");
    refused("pla train --mix part-* --checkpoint state", 1, "other shards or options");
    refused("pla train --mix part-* --checkpoint whole", 1, "not a checkpoint");
    run("pla train --mix part-* --order reshuffle --max-epochs 1500 --checkpoint state -o m\n"
        "cmp m whole; [ ! -e state ]");
}

#define JOB "pla train --mix part-* --max-epochs 20"

Test(shards, a_job_that_fails_to_write_keeps_its_checkpoint)
{
    if (access("/dev/full", W_OK) != 0)
        cr_skip_test("there is no /dev/full");
    run("pla generate noisy --rows 90 --features 200 | split -n r/3 - part-\n" JOB " -o whole");
    refused("ulimit -f 1; " JOB " --checkpoint state -o m", 1, "cannot write state");
    cr_expect_str_eq(run("ls -A"), "part-aa\npart-ab\npart-ac\nwhole\n");
    refused(JOB " --checkpoint state -o /dev/full", 1, "No space left");
    run("cp state good");
    refused(JOB " --checkpoint state --json > /dev/full", 1, "No space left");
    run("cmp state good; " JOB " --checkpoint state -o m; cmp m whole");
}

Test(shards, a_damaged_checkpoint_is_refused)
{
    run(NOISY KILLED("pla", "--max-epochs 1000000") "kill -9 $!; wait; cp state good");
    static const char *const harms[] = {"printf XXXXXXXX | dd of=state bs=8 seek=4 conv=notrunc",
                                        "head -c 100 good > state", "head -c 20 good > state"};
    for (size_t i = 0; i < sizeof harms / sizeof *harms; i++) {
        run("%s", harms[i]);
        refused("pla train --mix part-* --max-epochs 1000000 --checkpoint state", 1,
                "checkpoint state is damaged");
    }
}

Test(shards, any_ranks_and_threads_give_one_model)
{
    need_mpi();
    static const char *const jobs[] = {
        "part-* --max-epochs 20 --standardize --class-weight balanced",
        "t1 t2 t3 --missing mean --multiclass joint --max-epochs 20"};
    run(NOISY TABLES);
    for (size_t job = 0; job < 2; job++) {
        const double errors = number(
            run_json("pla train --mix %s --threads 1 -o one --json", jobs[job]), "train_errors");
        run("pla train --mix %s --threads 3 -o m; cmp m one", jobs[job]);
        for (int ranks = 1; ranks <= 3 + (int)job; ranks++)
            cr_expect_eq(
                number(run_json("rm m; mpirun -n %d pla-mpi train %s -o m --json; cmp m one", ranks,
                                jobs[job]),
                       "train_errors"),
                errors);
    }
}

Test(shards, a_bad_file_on_any_rank_ends_the_job_with_one_message)
{
    need_mpi();
    run(NOISY "echo earlier > m; echo 1,2 >> part-ae");
    const outcome result = shell("mpirun -n 3 pla-mpi train part-* -o m");
    cr_expect_eq(result.status, 1);
    cr_expect_eq(occurrences(result.err, "pla: "), 1, "%s", result.err);
    contains(result.err, "part-ae");
    run("grep -q earlier m");
}

Test(shards, a_lost_rank_ends_the_job_and_its_checkpoint_resumes_on_other_ranks)
{
    need_mpi();
    run(NOISY "pla train --mix part-* --max-epochs 1500 -o whole; echo earlier > m\n" KILLED(
        "mpirun -n 2 sh -c 'echo $$ > rank; exec pla-mpi \"$@\"' sh",
        "--max-epochs 1500") "kill -9 $(cat rank); if wait $!; then exit 1; fi; grep -q earlier m\n"
                             "pla train --mix part-* --max-epochs 1500 --checkpoint state -o m; "
                             "cmp m whole");
}

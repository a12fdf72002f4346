/* Stopping, the further rules, held-out accuracy and --tune. */
#include "shell.h"

#include <string.h>

SHELL_SUITE(selection);

#define XOR "printf '0,0,a\\n0,1,b\\n1,0,b\\n1,1,a\\n'"
#define THREE_CLASSES                                                                              \
    "pla generate noisy --rows 600 --features 3 --flip 0.05 |"                                     \
    "awk -F, -v OFS=, 'NR > 1 { if ($1 > 0.8) $4 = 2; $2 *= 1000 } 1'"

Test(selection, large_noisy_data_stalls_unless_a_limit_is_given)
{
    run("pla generate noisy --rows 100000 --features 5 -o d.npy");
    const json_t *report = run_json("pla train d.npy --json");
    member_is(report, "stop", "\"stalled\"");
    cr_expect_lt(number(report, "epochs"), 100);
    cr_expect_lt(number(report, "train_errors"), 11000);
    member_is(run_json("pla train d.npy --max-epochs 120 --json"), "epochs", "120");
    member_is(run_json("pla train d.npy --max-updates 2000000 --json"), "stop", "\"max-updates\"");
    contains(run("pla train d.npy | tail -n 1"), "--tune");
}

Test(selection, small_data_stalls_only_when_asked)
{
    run("pla generate noisy --rows 9000 > d");
    member_is(run_json("pla train d --json"), "epochs", "1000");
    member_is(run_json(XOR " | pla train - --order cyclic --patience 3 --json"), "epochs", "4");
    member_is(run_json("pla train d --early-stopping 0.2 --json"), "stop", "\"stalled\"");
}

Test(selection, large_data_with_a_narrow_gap_still_separates)
{
    for (unsigned seed = 0; seed < 4; seed++)
        member_is(run_json("pla generate separable --rows 30000 --features 10 --gap 0.01 --seed %u"
                           " --format npy | pla train - --json",
                           seed),
                  "stop", "\"separated\"");
}

Test(selection, the_printed_options_give_the_tuned_model)
{
    run(THREE_CLASSES " > d");
    const json_t *report = run_json("pla train d --tune --json -o tuned");
    const char *options = json_string_value(json_object_get(report, "tuned_options"));
    contains(options, "--standardize");
    contains(run("pla train d --tune --threads 1"), options);
    run("pla train d %s -o plain; cmp tuned plain", options);
    cr_expect_lt(number(report, "tuned_error"),
                 number(run_json("pla train d --folds 5 --json"), "mean_fold_error"));
    contains(run("pla train d --tune --margin 0.3 --multiclass ovr --keep last --max-epochs 7"),
             "--keep last --margin 0.3 --max-epochs 7\n");
}

Test(selection, holding_rows_out_adds_a_figure_and_leaves_the_model_alone)
{
    run(THREE_CLASSES " > d; pla train d --max-epochs 9 -o plain");
    const json_t *held =
        run_json("pla train d --max-epochs 9 --holdout 0.25 --json -o m; cmp m plain");
    member_is(held, "holdout_rows", "150");
    cr_expect_eq(number(held, "holdout_error"), number(held, "holdout_errors") / 150);
    const json_t *folds = run_json("pla train d --max-epochs 9 --folds 4 --json -o m; cmp m plain");
    cr_expect_float_eq(number(folds, "mean_fold_error"), number(folds, "holdout_errors") / 600,
                       1e-12);
}

/* The file's mean is -100. Without the last row it is 2.5, so the gaps lie on the side of their
 * class, and that row is predicted rightly. */
Test(selection, a_held_out_row_does_not_move_the_filled_means)
{
    run("(yes 0,a | head -n 6; yes 10,b | head -n 2; yes ,b | head -n 10; echo -920,a) > gaps\n"
        "sed 's/^,/-100,/' gaps > filled");
    const char *options =
        "--missing mean --standardize --keep pocket --max-epochs 100 --folds 19 --json";
    cr_expect_eq(number(run_json("pla train gaps %s", options), "holdout_errors") + 1,
                 number(run_json("pla train filled %s", options), "holdout_errors"));
}

Test(selection, a_model_no_better_than_the_majority_says_so)
{
    contains(run(XOR " > d; pla train d -o m"), "no better than the majority baseline");
    contains(run("pla eval m d"), "no better than the majority baseline");
    member_is(run_json("pla eval m d --json"), "baseline_accuracy", "0.5");
    run("pla generate separable > s");
    cr_expect_null(strstr(run("pla train s --folds 3 -o m; pla eval m s"), "no better"));
    member_is(run_json("pla eval m s --json"), "auc", "1");
}

Test(selection, weights_that_fit_on_a_line_are_printed)
{
    contains(run("printf '3,3,1\\n4,3,1\\n1,1,-1\\n' | pla train - --order cyclic"),
             "w = (1, 1), b = -3\n");
    cr_expect_null(strstr(run("pla generate separable --features 40 | pla train -"), "w = "));
}

Test(selection, what_does_not_combine_is_refused)
{
    static const char *const cases[][2] = {{"--alpha 1", "--alpha needs --penalty"},
                                           {"--penalty l1 --l1-ratio 0.5", "elasticnet"},
                                           {"--holdout 20", "between 0 and 1"},
                                           {"--holdout 0.2 --folds 3", "contradicts"},
                                           {"--multiclass joint --keep pocket", "joint classes"},
                                           {"--multiclass joint --trace t", "--trace"},
                                           {"--penalty l2 --batch", "batch steps"},
                                           {"--patience 2 --order random", "cannot stall"},
                                           {"--tune --batch", "tuning"}};
    run(XOR " > d");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const outcome result = shell("pla train d %s", cases[i][0]);
        cr_expect_eq(result.status, 2, "%s", cases[i][0]);
        contains(result.err, cases[i][1]);
    }
    refused("pla train d --folds 5", 1, "too few");
}

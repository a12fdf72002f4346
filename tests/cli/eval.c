#include "shell.h"

/* The score is x: w = 1, b = 0. */
static void train_on_signs(void)
{
    enter_sandbox();
    run("printf '1,pos\\n-1,neg\\n' | pla train - --order cyclic --no-bias -o m\n"
        "printf '2,pos\\n3,pos\\n-4,pos\\n-0.5,pos\\n-1,pos\\n-1,neg\\n6,neg\\n' > d");
}

TestSuite(eval, .init = train_on_signs, .fini = leave_sandbox);

Test(eval, the_measures_equal_those_worked_by_hand)
{
    const json_t *report = run_json("pla eval m d --json");
    member_is(report, "errors", "4");
    cr_expect_eq(number(report, "accuracy"), 3.0 / 7);
    member_is(report, "loss", "11.5");
    member_is(report, "confusion", "[[1, 1], [3, 2]]");
    member_is(report, "precision", "[0.25, 0.66666666666666663]");
    member_is(report, "recall", "[0.5, 0.4]");
    const char *text = run("pla eval m d");
    contains(text, "42.86% (4 errors in 7 rows)");
    contains(text, "  pos             5     66.67%   40.00%   50.00%\n");
    contains(text, "       neg  pos\n  neg    1    1\n  pos    3    2\n");
}

Test(eval, an_undefined_measure_is_null)
{
    member_is(run_json("printf '2,pos\\n' | pla eval m - --json"), "precision", "[null, 1]");
}

Test(eval, a_label_that_the_model_lacks_is_an_error_of_the_class_predicted)
{
    const json_t *report = run_json("printf '2,pos\\n2,other\\n' | pla eval m - --json");
    member_is(report, "errors", "1");
    member_is(report, "unknown_labels", "1");
    member_is(report, "precision", "[null, 0.5]");
}

Test(eval, any_class_name_survives_json_and_is_harmless_in_text)
{
    run("printf 'x,y\\n1,\"q\"\"\\\\\\033\"\\n-1,猫\\n' > odd; pla train odd -o m");
    member_is(run_json("pla eval m odd --json"), "classes", "[\"q\\\"\\\\\\u001b\", \"猫\"]");
    cr_expect_eq(occurrences(run("pla eval m odd"), "\033"), 0);
}

Test(eval, one_error_in_many_does_not_read_as_perfect)
{
    contains(run("(yes 1,pos | head -n 99999; echo 1,neg) | pla eval m -"), "99.99% (1 error");
}

#include "shell.h"

#include <string.h>

/* The model is w = (3, 4), b = 0. */
static void train_on_pets(void)
{
    enter_sandbox();
    run("printf 'u,v,pet\\n3,4,dog\\n-3,-4,cat\\n' | pla train - --order cyclic --no-bias -o "
        "m.json");
}

TestSuite(predict, .init = train_on_pets, .fini = leave_sandbox);

Test(predict, labels_come_back_as_they_went_in)
{
    cr_expect_str_eq(run("printf '1,1\\n-1,-1\\n0,0\\n' | pla predict m.json -"),
                     "dog\ncat\ncat\n");
    cr_expect_str_eq(run("printf '1,+1\\n-1,-1\\n' > d; pla train d -o m >&2; pla predict m d"),
                     "+1\n-1\n");
}

Test(predict, named_columns_may_move_and_the_label_may_be_absent)
{
    cr_expect_str_eq(run("printf 'v,u\\n1,0\\n' | pla predict m.json - --scores"), "dog\t4\n");
    cr_expect_str_eq(run("printf 'pet,v,u\\ncat,1,0\\n' | pla predict m.json - --scores"),
                     "dog\t4\n");
}

Test(predict, distance_is_the_score_over_the_norm)
{
    cr_expect_str_eq(run("printf -- '-3,-4\\n' | pla predict m.json - --distance -o p; cat p"),
                     "cat\t-5\n");
}

Test(predict, several_classes_get_a_score_each)
{
    run("printf '1,0,a\\n0,1,b\\n-1,-1,c\\n' > d; pla train d -o m");
    cr_expect_str_eq(run("pla predict m d --scores | awk '{ print $1, NF }'"), "a 4\nb 4\nc 4\n");
}

Test(predict, dropped_rows_keep_the_lines_in_step)
{
    const outcome result =
        shell("printf '1,1\\n?,1\\n-1,0\\n' | pla predict m.json - --missing drop");
    cr_expect_str_eq(result.out, "dog\nNA\ncat\n");
    contains(result.err, "left out 1 row");
}

Test(predict, a_label_with_a_line_break_stays_on_one_line)
{
    run("printf 'x,y\\n1,\"a\\nb\"\\n-1,c\\n' > d; pla train d -o m");
    cr_expect_str_eq(run("pla predict m d"), "a\\x0Ab\nc\n");
}

Test(predict, libsvm_columns_do_not_shift)
{
    run("printf '1 0:1 1:2 2:4\\n-1 0:-1\\n' | pla train - --order cyclic --no-bias -o m");
    cr_expect_str_eq(run("printf '1 1:1\\n1 2:1 9:5\\n' | pla predict m - --scores"),
                     "1\t2\n1\t4\n");
}

Test(predict, output_starts_before_the_input_ends)
{
    cr_expect_str_eq(run("yes 1,1 | pla predict m.json - | head -n 2"), "dog\ndog\n");
}

Test(predict, a_late_failure_names_its_line_and_spares_the_earlier_output)
{
    run("yes 1,1 | head -n 300000 > d; echo 1e308,1e308 >> d; echo earlier > p");
    refused("pla predict m.json d -o p", 1, "line 300001");
    cr_expect_str_eq(run("cat p; ls -A"), "earlier\nd\nm.json\np\n");
}

Test(predict, a_model_cut_short_is_refused)
{
    refused("head -c 60 m.json > cut.json; echo 1,1 | pla predict cut.json -", 1, "cut.json");
}

Test(predict, a_class_named_na_differs_from_a_dropped_row)
{
    run("printf '1,\"NA\"\\n-1,EU\\n' | pla train - -o m");
    cr_expect_str_eq(run("printf '1\\n?\\n-1\\n' | pla predict m - --missing drop"), "NA\n\nEU\n");
}

Test(predict, unseen_values_are_counted_in_a_note)
{
    run("printf 'hue,class\\nred,a\\nblue,b\\n' | pla train - -o m");
    const outcome result = shell("printf 'red\\ngreen\\nblue\\n' | pla predict m -");
    cr_expect_eq(occurrences(result.out, "\n"), 3);
    contains(result.err, "1 cell held a value that the model has not seen");
    member_is(run_json("printf 'green,a\\n' | pla eval m - --json"), "unseen_values", "1");
}

#include "shell.h"

#include <stdlib.h>
#include <string.h>

SHELL_SUITE(trace);

#define FIRST_COLUMNS "class,epoch,updates,errors,loss,norm,cosine,cosine_bound,angle_grew"

Test(trace, the_rows_and_weights_are_the_textbooks)
{
    run("printf '3,3,1\\n4,3,1\\n1,1,-1\\n' > d");
    cr_expect_str_eq(run("pla train d --order cyclic --trace - --trace-weights | cut -d, -f10-"),
                     "row,bias,w_1,w_2\n1,1,3,3\n3,0,2,2\n3,-1,1,1\n3,-2,0,0\n1,-1,3,3\n3,-2,2,2\n"
                     "3,-3,1,1\n");
}

Test(trace, each_update_adds_the_row_that_it_names)
{
    static const char *const rules[] = {"", "--order random", "--order reshuffle", "--batch",
                                        "--early-stopping 0.3"};
    run("pla generate noisy --rows 50 --flip 0.3 -o d");
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++)
        cr_expect_str_eq(
            run("pla train d %s --max-updates 40 --trace t --trace-weights > /dev/null; awk -F, '"
                "NR == FNR { step[FNR - 1] = $1 * $3; next }"
                "FNR > 1 { good += $12 == w + step[$10]; w = $12 } END { print good }' d t",
                rules[i]),
            "40\n", "%s", rules[i]);
}

Test(trace, the_pocket_has_the_least_errors_so_far_and_ends_as_the_model)
{
    run("pla generate noisy --rows 200 -o d");
    static const char *const rules[] = {"", "--standardize", "--order random"};
    for (size_t i = 0; i < 3; i++) {
        run("pla train d --keep pocket --max-updates 150 %s --trace t -o m", rules[i]);
        cr_expect_str_eq(run("head -n 1 t"), FIRST_COLUMNS ",pocket_errors\n");
        cr_expect_str_empty(
            run("awk -F, 'NR == 2 { least = $10 } NR > 1 && $4 < least { least = $4 }"
                "NR > 1 && $10 != least' t"));
        cr_expect_eq(strtod(run("tail -n 1 t | cut -d, -f10"), NULL),
                     number(run_json("pla eval m d --json"), "errors"));
    }
}

Test(trace, the_pocket_is_drawn_only_when_it_is_kept)
{
    run("pla generate noisy --rows 200 -o d");
    const char *svg = run("pla train d --keep pocket --max-updates 150 --trace - --trace-weights "
                          "-o m | pla plot learning -");
    contains(svg, run("printf 'and %.0f in the pocket'",
                      number(run_json("pla eval m d --json"), "errors")));
    cr_expect_eq(occurrences(svg, "stroke=\"#1f2328\""), 2); /* the curve and its key */
    cr_expect_str_eq(run("pla train d --max-updates 9 --trace - | pla plot learning -"),
                     run("pla train d --max-updates 9 --trace - --trace-weights | "
                         "pla plot learning -"));
    cr_expect_null(
        strstr(run("pla train d --max-updates 9 --trace - | pla plot learning -"), "pocket"));
}

Test(trace, names_stay_text_and_come_back_whole)
{
    run("printf '\"=A(1,\"\"2\"\")\",loss,y\\n1,0,\"a,\"\"b\"\"\"\\n0,1,c\\n-1,-1,d\\n' > d;"
        "pla train d --trace t --trace-weights");
    cr_expect_str_eq(run("head -n 1 t"), FIRST_COLUMNS ",row,bias,\"w_=A(1,\"\"2\"\")\",w_loss\n");
    contains(run("pla plot learning t"), ">a,&quot;b&quot;<");
}

Test(trace, a_class_that_looks_like_a_comment_is_drawn)
{
    run("printf '1,0,#1\\n0,1,#\\n-1,-1,c\\n' | pla train - --trace t.gz");
    const char *svg = run("pla plot learning t.gz");
    contains(svg, ">#1<");
    contains(svg, ">#<");
}

Test(trace, one_that_a_spreadsheet_saved_again_still_plots)
{
    run("pla generate separable | pla train - --trace t");
    cr_expect_str_eq(run("{ printf '\\357\\273\\277'; sed 's/^[^,]*/\"&\"/; s/$/\\r/' t; echo; } |"
                         "pla plot cosine -"),
                     run("pla plot cosine t"));
}

Test(trace, a_line_of_bare_commas_is_not_an_update)
{
    run("pla generate separable | pla train - --trace t");
    cr_expect_str_eq(run("{ cat t; echo ,,,,,,,,; } | pla plot learning -"),
                     run("pla plot learning t"));
}

Test(trace, too_many_weights_are_refused)
{
    run("pla generate separable --rows 5 --features 1001 -o d");
    refused("pla train d --trace t --trace-weights", 2, "at most 1,000 features");
    run("test ! -e t; pla train d --ignore 1 --trace t --trace-weights");
}

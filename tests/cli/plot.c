#include "shell.h"

#include <stdlib.h>
#include <string.h>

SHELL_SUITE(plot);

static const char *picture(const char *arguments)
{
    const char *svg = run("pla plot %s -o p.svg; cat p.svg", arguments);
    cr_expect(strncmp(svg, "<svg ", 5) == 0 && !strstr(svg, "nan") && !strstr(svg, "inf"), "%s",
              arguments);
    cr_expect_eq(occurrences(svg, "<svg "), occurrences(svg, "</svg>"));
    return svg;
}

Test(plot, every_kind_is_drawn_for_two_classes_and_for_three)
{
    static const char *const makers[] = {"pla generate separable --rows 50",
                                         "printf 'x1,x2,y\\n1,0,a\\n0,1,b\\n-1,-1,c\\n'"};
    for (size_t i = 0; i < 2; i++) {
        run("%s > d; pla train d -o m --trace t", makers[i]);
        contains(picture("boundary m d"), ">x2</text>");
        contains(picture("updates d"), ": 0 mistakes</text>");
        contains(picture("margins m d --title Mine"), ">Mine</text>");
        contains(picture("learning t"), "0 errors left");
        contains(picture("cosine t"), "lower bound");
    }
}

Test(plot, a_ring_marks_each_mistake)
{
    run("pla generate noisy --rows 60 -o d; pla train d -o m");
    const double errors = number(run_json("pla eval m d --json"), "errors");
    cr_assert_gt(errors, 0);
    cr_expect_eq((double)occurrences(picture("boundary m d"), "m-5.5 0a"),
                 errors + 1 /* the key */);
}

Test(plot, one_mistake_among_many_rows_is_still_drawn)
{
    run("pla generate separable --rows 50000 --separator m |"
        "awk -F, -v OFS=, 'NR == 3 { $3 = -$3 } 1' > d");
    cr_expect_eq(occurrences(picture("boundary m d"), "m-5.5 0a"), 2);
}

Test(plot, a_far_outlier_does_not_squeeze_the_histogram)
{
    run("pla generate separable --separator m > d");
    cr_expect_null(strstr(picture("margins m d"), "outliers"));
    run("echo 1e6,1e6,1 >> d");
    contains(picture("margins m d"), "outliers are counted");
    contains(picture("margins m d"), ">2</text>");
}

Test(plot, a_long_learning_curve_is_smoothed)
{
    run("pla generate noisy --rows 100 | pla train - --trace t");
    contains(picture("learning t"), "local means");
    cr_expect_lt(strlen(picture("learning t")), 200000);
}

Test(plot, the_boundary_lies_where_the_score_is_zero)
{
    /* w = (1, 0) and b = 0, and the rows are symmetric, so it is the middle of the plot. */
    run("printf '1,0,b\\n-1,2,a\\n' > d; pla train d --order cyclic --no-bias -o m");
    const char *svg = picture("boundary m d");
    const char *area = strstr(svg, "<svg x=\"");
    const double middle = strtod(area + strlen("<svg x=\""), NULL) +
                          strtod(strstr(area, "width=\"") + strlen("width=\""), NULL) / 2;
    const char *line = strstr(strstr(area, "stroke-width=\"2\""), " d=\"M");
    cr_expect_float_eq(strtod(line + strlen(" d=\"M"), NULL), middle, 0.1);
}

Test(plot, short_runs_get_a_frame_for_every_update)
{
    run("printf '3,3,1\\n4,3,1\\n1,1,-1\\n' > d");
    cr_expect_eq(occurrences(picture("updates d --order cyclic"), ">After "), 7);
    const char *three = picture("updates d --order cyclic --frames 3");
    cr_expect_eq(occurrences(three, ">After "), 3);
    contains(three, "After 7 updates");
}

Test(plot, wide_data_needs_two_chosen_columns)
{
    run("pla generate separable --features 5 -o d; pla train d -o m");
    refused("pla plot boundary m d", 2, "--columns");
    refused("pla plot boundary m d --columns x1,x9", 2, "'x9'");
    refused("pla plot boundary m d --columns x1,1", 2, "different");
    cr_expect_str_eq(picture("boundary m d --columns x4,x2"),
                     picture("boundary m d --columns 4,2"));
}

Test(plot, names_are_escaped)
{
    run("printf 'a<b,c&d,y\\n1,2,<script>\\n2,1,x\\001\\n' > d; pla train d -o m");
    const char *svg = picture("boundary m d");
    contains(svg, ">a&lt;b<");
    contains(svg, ">c&amp;d<");
    contains(svg, ">&lt;script&gt;<");
    cr_expect_null(strchr(svg, '\001'));
}

Test(plot, a_million_points_give_a_small_file)
{
    run("pla generate noisy --rows 1000000 --type f32 -o d.npy; pla train d.npy --max-epochs 1 -o "
        "m");
    cr_expect_lt(strlen(picture("boundary m d.npy")), 250000);
    cr_expect_lt(strlen(picture("margins m d.npy")), 20000);
}

Test(plot, degenerate_data_is_still_drawn)
{
    run("printf '1,1,a\\n1,1,b\\n' > d; pla train d --keep last -o m --trace t");
    picture("boundary m d");
    picture("updates d");
    contains(picture("cosine t"), "no bound");
}

Test(plot, a_file_that_is_not_a_whole_trace_is_refused)
{
    run("pla generate separable -o d; pla train d --trace t");
    refused("pla plot learning d", 1, "not a trace");
    refused("pla plot learning absent", 1, "cannot read absent");
    refused("head -n 1 t | pla plot cosine -", 1, "no updates");
    refused("head -c 75 t | pla plot cosine -", 1, "line 2");
}

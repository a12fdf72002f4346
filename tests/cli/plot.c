#include "shell.h"

#include <stdlib.h>
#include <string.h>

SHELL_SUITE(plot);

#define BOUNDARY "stroke-width=\"2\" stroke-dasharray=\"none\" d=\""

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

Test(plot, each_frame_has_its_row_its_weights_and_its_line_or_says_why_not)
{
    run("printf '3,3,1\\n4,3,1\\n1,1,-1\\n' > d");
    const char *svg = picture("updates d --order cyclic");
    cr_expect_str_eq(run("grep -o '>By row [0-9]*' p.svg | tr -cd 0-9"), "1333133");
    contains(svg, ">By row 3: x = (1, 1), class -1<");
    contains(svg, ">w = (3, 3), b = \u22121<");
    cr_expect_eq(occurrences(svg, ">No line"), 1);
    cr_expect_str_eq(run("grep -c '" BOUNDARY "M' p.svg"), "7\n"); /* six, and the key */
}

Test(plot, the_arrow_points_to_the_positive_side)
{
    static const char *const cases[][2] = {{"1,0,b\\n-1,2,a", "l15.0 0.0"},
                                           {"-1,0,b\\n1,2,a", "l-15.0 0.0"},
                                           {"0,1,b\\n2,-1,a", "l0.0 -15.0"}};
    for (size_t i = 0; i < 3; i++) {
        run("printf -- '%s\\n' > d", cases[i][0]);
        contains(
            run("pla plot updates d --order cyclic --no-bias | sed '1,/<svg x=/d; s/-0.0/0.0/'"),
            cases[i][1]);
    }
}

Test(plot, a_line_too_far_to_show_is_pointed_out)
{
    run("printf '100,100,b\\n101,101,a\\n' > d");
    contains(picture("updates d --order cyclic --max-updates 1"), "out of view, to the lower left");
    run("printf -- '0,-100,b\\n1,-101,a\\n' > d");
    contains(picture("updates d --order cyclic --max-updates 1"), "out of view, above");
}

Test(plot, the_frames_follow_the_trace_under_every_rule)
{
    static const char *const rules[] = {
        "",        "--order random", "--order reshuffle",        "--standardize",
        "--batch", "--margin 1",     "--penalty l2 --alpha 0.1", "--early-stopping 0.3"};
    run("pla generate noisy --rows 40 --flip 0.3 -o d");
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        const char *traced =
            run("pla train d --keep last --max-updates 9 %s --trace - --trace-weights | awk -F, "
                "'NR > 1 { printf \"%%d w = (%%.3g, %%.3g), b = %%.3g\\n\", $10, $12, $13, $11 }'",
                rules[i]);
        const char *drawn =
            run("pla plot updates d --max-updates 9 %s | sed -n 's/\u2212/-/g; "
                "s/.*>By row \\([0-9]*\\).*/\\1/p; s/.*>\\(w = .*\\)<.*/\\1/p' | paste -d ' ' - -",
                rules[i]);
        cr_expect_eq(occurrences(traced, "\n"), 9, "%s", rules[i]);
        cr_expect_str_eq(drawn, traced, "%s:\n%s\n%s", rules[i], drawn, traced);
    }
}

Test(plot, a_joint_update_has_one_row_and_moves_two_classes)
{
    run("printf '1,0,a\\n0,1,b\\n-1,-1,c\\n-3,2,d\\n' > d");
    const char *svg = picture("updates d --order cyclic --multiclass joint --max-updates 4");
    cr_expect_str_eq(run("grep -o '>By row [0-9]*' p.svg | tr -cd 0-9"), "1234");
    contains(svg, ">a: w = (1, 0), b = 1<");
    contains(svg, ">b: w = (\u22121, 0), b = \u22121<");
    contains(picture("updates d --order cyclic --multiclass joint --max-updates 4 --frames 1"),
             ">By row 4:");
}

Test(plot, the_last_frame_is_where_training_stopped)
{
    static const char *const rules[] = {"--patience 2", "--multiclass joint --patience 2"};
    run("pla generate noisy --rows 60 | awk -F, -v OFS=, 'NR %% 7 == 0 { $3 = 2 } 1' > d");
    for (size_t i = 0; i < 2; i++) {
        const json_t *report = run_json("pla train d --keep last %s -o m --json", rules[i]);
        const char *title =
            run("printf 'After %.0f updates: %.0f mistakes'", number(report, "updates"),
                number(run_json("pla eval m d --json"), "errors"));
        const char *svg = run("pla plot updates d %s", rules[i]);
        contains(svg, title);
        contains(svg, ">Stalled after");
    }
}

Test(plot, each_class_has_a_shaded_region_and_each_border_is_drawn_once)
{
    run("printf '1,0,a\\n0,1,b\\n-1,-1,c\\n' > d; pla train d -o m");
    cr_expect_eq(occurrences(picture("boundary m d"), "fill-opacity=\".14\" d=\"M"), 3);
    cr_expect_eq(occurrences(run("grep '" BOUNDARY "' p.svg | tail -n 1"), "M"), 3);
}

Test(plot, an_overlay_is_drawn_where_its_own_picture_has_it)
{
    run("pla generate noisy --rows 50 --separator planted -o d; pla train d --max-updates 9 -o m");
    contains(picture("boundary m d --overlay ./planted"), ">boundary of planted<");
    const char *line = run("grep '#c2185b' p.svg | tail -n 1 | grep -o ' d=\"M.*'");
    cr_expect_eq(occurrences(picture("boundary m d"), line), 0);
    contains(picture("boundary planted d"), line);
}

Test(plot, an_overlay_must_match_and_is_never_overwritten)
{
    run("pla generate separable -o d; pla train d -o m; cp m other;"
        "pla generate separable --features 3 --separator wide > /dev/null;"
        "printf 'x2,x1,y\\n1,0,a\\n0,1,b\\n' | pla train - -o swapped;"
        "printf '1,0,a\\n0,1,b\\n1,1,c\\n' | pla train - -o three");
    refused("pla plot boundary m d --overlay wide", 1, "wide: the overlay has 3 features");
    refused("pla plot boundary m d --overlay swapped", 1, "\"x2\" in the overlay");
    refused("pla plot boundary m d --overlay three", 1, "3 classes");
    refused("pla plot boundary m d --overlay other -o other", 2, "overwrite");
    refused("pla plot updates d --overlay m", 2, "does not apply");
    run("cmp m other");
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
    refused("pla generate noisy --format npy | pla plot learning -", 1, "not a trace");
    refused("sed '3s/,/,x/' t | pla plot learning -", 1, "line 3: 'x1' is not a number");
    refused("gzip < t | head -c 99 | pla plot learning -", 1, "cut short");
    refused("pla plot learning absent", 1, "cannot read absent");
    refused("head -n 1 t | pla plot cosine -", 1, "no updates");
    refused("head -c 75 t | pla plot cosine -", 1, "line 2");
}

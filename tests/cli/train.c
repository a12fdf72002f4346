#include "shell.h"

#include <math.h>
#include <string.h>

SHELL_SUITE(train);

#define XOR "printf '0,0,a\\n0,1,b\\n1,0,b\\n1,1,a\\n'"
/* Example 2.1 of Li Hang's Statistical Learning Methods: 7 updates give w = (1, 1), b = -3. */
#define THREE_POINTS "printf '3,3,1\\n4,3,1\\n1,1,-1\\n'"

Test(train, the_report_and_the_model_have_their_documented_fields)
{
    const json_t *report = run_json(THREE_POINTS " | pla train - --order cyclic -o m.json --json");
    member_is(report, "rows", "3");
    member_is(report, "features", "2");
    member_is(report, "stop", "\"separated\"");
    member_is(report, "kept", "\"last\"");
    member_is(report, "epochs", "6");
    member_is(report, "updates", "7");
    member_is(report, "train_errors", "0");
    cr_expect(number(report, "load_seconds") >= 0 && number(report, "train_seconds") >= 0);
    const json_t *model = run_json("cat m.json");
    member_is(model, "format", "\"pla-model\"");
    member_is(model, "classes", "[\"-1\", \"1\"]");
    member_is(model, "weights", "[[1, 1]]");
    member_is(model, "bias", "[-3]");
}

Test(train, the_theorem_is_reported_rounded_outward)
{
    /* R^2 = 26 and gamma^2 = 1 / 11. */
    run(THREE_POINTS " > d.csv");
    const json_t *report = run_json("pla train d.csv --order cyclic --json");
    cr_expect(number(report, "bound") >= 286 && number(report, "bound") < 286.001);
    contains(run("pla train d.csv --order cyclic"), "R = 5.1 and margin gamma = 0.3015");
    contains(run("pla train d.csv --order cyclic"), "allows 286 updates");
    static const char *const variants[] = {"--standardize", "--batch", "--margin 1",
                                           "--class-weight balanced", "--max-updates 2"};
    for (size_t i = 0; i < sizeof variants / sizeof *variants; i++)
        cr_expect_null(
            json_object_get(run_json("pla train d.csv --json %s", variants[i]), "bound"));
}

Test(train, neighbouring_points_are_separated_and_xor_is_not)
{
    member_is(run_json("printf '3,a\\n4,b\\n' | pla train - --json"), "stop", "\"separated\"");
    member_is(run_json(XOR " | pla train - --json"), "stop", "\"max-epochs\"");
    member_is(run_json(XOR " | pla train - --max-updates 9 --json"), "stop", "\"max-updates\"");
    const char *summary = run(XOR " | pla train -");
    contains(summary, "not separated");
    cr_expect_null(strstr(summary, "--standardize"));
}

Test(train, columns_of_different_scales_suggest_standardize)
{
    run("printf '0,0,a\\n0,900,b\\n1,0,b\\n1,900,a\\n' > d.csv");
    contains(run("pla train d.csv"), "--standardize");
    cr_expect_null(strstr(run("pla train d.csv --standardize"), "--standardize"));
}

Test(train, each_option_of_the_rule_changes_the_model)
{
    static const char *const options[] = {"--order cyclic", "--order reshuffle",
                                          "--order random", "--seed 1",
                                          "--eta 0.5",      "--keep pocket",
                                          "--keep average", "--margin 2",
                                          "--standardize",  "--no-bias",
                                          "--batch",        "--max-updates 7",
                                          "--max-epochs 2", "--class-weight balanced"};
    run("pla generate noisy --rows 200 -o d.csv");
    const char *plain = run("pla train d.csv --keep last --max-epochs 20 -o -");
    for (size_t i = 0; i < sizeof options / sizeof *options; i++)
        cr_expect(
            strcmp(plain, run("pla train d.csv --keep last --max-epochs 20 -o - %s", options[i])),
            "%s did nothing", options[i]);
    cr_expect_str_eq(plain, run("pla train d.csv --keep last --max-epochs 20 -o - --copy-limit 0"));
}

Test(train, two_epochs_and_then_three_equal_five)
{
    run("pla generate noisy -o d.csv; rule='--order cyclic --keep last'\n"
        "pla train d.csv $rule --max-epochs 5 -o five.json\n"
        "pla train d.csv $rule --max-epochs 2 -o m.json\n"
        "pla train d.csv $rule --max-epochs 3 --init m.json -o m.json\n"
        "cmp m.json five.json");
}

Test(train, csv_libsvm_and_npy_give_the_same_weights)
{
    run("pla generate noisy -o d.csv; pla generate noisy -o d.npy\n"
        "awk -F, 'NR > 1 { print $3, \"1:\" $1, \"2:\" $2 }' d.csv > d.svm");
    const json_t *weights = json_object_get(run_json("pla train d.csv -o -"), "weights");
    cr_expect(json_equal(weights, json_object_get(run_json("pla train d.npy -o -"), "weights")));
    cr_expect(json_equal(weights, json_object_get(run_json("pla train d.svm -o -"), "weights")));
}

Test(train, a_header_is_not_a_row_unless_the_user_says_so)
{
    member_is(run_json("printf 'a,y\\n1,cat\\n-1,dog\\n' | pla train - --json"), "rows", "2");
    member_is(run_json("printf '1|2\\n3|0\\n4|1\\n' | pla train - --header --delimiter '|' --json"),
              "rows", "2");
    member_is(run_json("printf '1,caf\\351\\n2,b\\n' | pla train - --encoding latin1 --json"),
              "classes", "[\"b\", \"caf\\u00e9\"]");
}

Test(train, bad_data_ends_with_1_and_says_why)
{
    refused("pla train absent.csv", 1, "absent.csv");
    refused("printf '1,a\\n2,a\\n' > one.csv; pla train one.csv", 1, "one.csv: ");
    refused("pla train one.csv", 1, "class");
    refused(": | pla train -", 1, "no rows");
    refused("printf '1,a\\ninf,b\\n' | pla train -", 1, "line 2");
    refused("printf '1 4294967297:1\\n' | pla train -", 1, "line 1");
    refused("printf '1e200,a\\n2e200,b\\n' | pla train - -o m.json", 1, "overflow");
    cr_expect_str_eq(run("ls -A"), "one.csv\n");
}

Test(train, missing_values_are_counted)
{
    run("printf 'u,v,y\\n1,2,a\\n?,3,b\\n4,NA,b\\n5,6,b\\n' > d.csv");
    refused("pla train d.csv", 1, "--missing");
    contains(run("pla train d.csv --missing drop"), "left out 2 rows");
    contains(run("pla train d.csv --missing mean"), "filled 2 cells");
    member_is(run_json("pla train d.csv --missing drop --test d.csv --json"), "test_dropped_rows",
              "2");
}

Test(train, test_data_may_have_its_columns_in_another_order)
{
    run("printf 'y,id,u\\na,7,-1\\nb,8,1\\n' > d.csv; printf 'u,y,id\\n-2,a,1\\n3,a,2\\n' > t.csv");
    contains(run("pla train d.csv --label 1 --ignore 2 --test t.csv"), "Test accuracy: 50.00%");
}

Test(train, repeat_summarizes_the_runs_and_saves_the_first)
{
    run("pla generate separable --gap 0.01 -o d.csv");
    double updates[3];
    for (int i = 0; i < 3; i++)
        updates[i] =
            number(run_json("pla train d.csv --seed %d -o %d --json", 5 + i, i), "updates");
    const double sum = updates[0] + updates[1] + updates[2];
    const json_t *report = run_json("pla train d.csv --seed 5 --repeat 3 --test d.csv -o m --json");
    cr_expect_eq(number(report, "mean_updates"), sum / 3);
    cr_expect_eq(
        number(report, "median_updates"),
        fmax(fmin(updates[0], updates[1]), fmin(fmax(updates[0], updates[1]), updates[2])));
    member_is(report, "test_error_histogram", "[{\"from\": 0, \"to\": 0, \"runs\": 3}]");
    run("cmp m 0");
    cr_expect_str_eq(
        run("pla train d.csv --repeat 50 | awk '/\\|/ { n += $(NF - 1) } END { print n }'"),
        "50\n");
}

Test(train, a_trace_has_a_line_for_each_update_or_epoch)
{
    run(THREE_POINTS " > d.csv");
    const char *trace = run("pla train d.csv --order cyclic --trace -");
    contains(trace,
             "class,epoch,updates,errors,loss,norm,cosine,cosine_bound,angle_grew\n1,1,1,1,7,");
    cr_expect_eq(occurrences(trace, "\n"), 1 + 7);
    cr_expect_eq(
        occurrences(run("pla train d.csv --order cyclic --trace - --trace-by epoch"), "\n"), 1 + 6);
    cr_expect_str_empty(run("pla train d.csv --trace - | awk -F, 'NR > 1 && $7 < $8'"));
}

Test(train, counts_in_a_trace_are_whole_numbers)
{
    contains(run(XOR " | pla train - --order cyclic --max-epochs 25000 --trace - --trace-by epoch |"
                     "tail -n 1"),
             "b,25000,100000,");
}

Test(train, the_angle_can_grow_at_an_update)
{
    const json_t *report = run_json(THREE_POINTS " | pla train - --order cyclic --trace t --json");
    member_is(report, "angle_grew", "1");
}

Test(train, a_class_name_stays_text_in_a_trace)
{
    contains(run("printf '1,\"=SUM(1,2)\"\\n-1,0\\n' | pla train - --no-header --trace -"),
             "\n\"'=SUM(1,2)\",1,");
}

Test(train, a_misspelled_or_lone_label_shows)
{
    const char *summary = run("printf '1,cat\\n2,Cat\\n3,dog\\n' | pla train -");
    cr_expect(strstr(summary, "Classes: Cat, cat, dog\n"), "%s", summary);
    refused("printf '1,0,5\\n2,1,5\\n' | pla train -", 1, "only one class, \"5\"");
}

Test(train, the_summary_and_the_json_say_what_became_of_each_column)
{
    run("printf 'Id,Class,sex,note,x,z\\n1,a,f,,0.5,1\\n2,b,m,,1.5,2\\n' > d.csv");
    const char *summary = run("pla train d.csv --ignore z");
    contains(summary, "Label: column 2 (\"Class\").\n");
    contains(summary, "as asked or as in the model: column 6 (\"z\")");
    contains(summary, "as empty: column 4 (\"note\")");
    contains(summary, "hardly repeat: column 1 (\"Id\")");
    contains(summary, "each value: column 3 (\"sex\")");
    const json_t *report = run_json("pla train d.csv --ignore z --json");
    member_is(report, "features", "3");
    member_is(report, "label_column", "2");
    member_is(report, "ignored_columns", "[1, 4, 6]");
    member_is(report, "ignored_reasons", "[\"identifier\", \"empty\", \"ignored\"]");
    member_is(report, "encoded_columns", "[3]");
    member_is(run_json("pla train d.csv --numeric Id --categorical 5-6 --json"), "features", "7");
    contains(run(XOR " | pla train -"), "Label: column 3.\n");
    member_is(run_json("printf '1 1:1\\n2 2:1\\n' | pla train - --json"), "label_column", "null");
}

Test(train, one_class_names_a_likelier_column)
{
    refused("printf '0,0,122,0\\n1,0,51,0\\n0,0,39,0\\n1,0,92,0\\n' | pla train -", 1,
            "column 1 is likelier: try --label 1");
}

Test(train, test_labels_that_the_model_lacks_are_named)
{
    run("printf '26, 8, low\\n46, 6, high\\n' > d; printf '|a note\\n22, 9, low.\\n' > t");
    contains(run("pla train d --test t"), "\"low.\" is not a class of the model");
    member_is(run_json("pla train d --test t --json"), "test_unknown_labels", "1");
}

Test(train, a_table_with_words_trains_as_its_dummies_do)
{
    run("printf 'hue,x,y\\nred,1,a\\nblue,20,b\\nred,3,b\\nblue,2,a\\n' > words\n"
        "printf 'p,q,x,y\\nFalse,True,1,a\\nTrue,False,20,b\\nFalse,True,3,b\\nTrue,False,2,a\\n' "
        "> flags");
    const json_t *words = run_json("pla train words --standardize -o -");
    const json_t *flags = run_json("pla train flags --standardize -o -");
    cr_expect(json_equal(json_object_get(words, "weights"), json_object_get(flags, "weights")));
    member_is(words, "version", "2");
    member_is(flags, "version", "1");
    contains(run("pla train words -o m >&2; pla plot boundary m words --columns x,hue=red"),
             ">hue=red<");
    run("rule='--order cyclic --keep last'; pla train words $rule --max-epochs 3 -o three\n"
        "pla train words $rule --max-epochs 1 -o m; pla train words $rule --max-epochs 2 --init m "
        "-o m\n"
        "cmp m three");
}

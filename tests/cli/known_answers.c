/* Published results on public data, reproduced through the command. */
#include "shell.h"

SHELL_SUITE(known_answers);

#define TEXTBOOK " --order cyclic --keep last"
#define COURSE "\"$PLA_TEST_DATA\"/course/"
#define CLASSIC "\"$PLA_TEST_DATA\"/classic/"

static const json_t *train(const char *arguments)
{
    need_public_data();
    return run_json("pla train %s -o m.json --json", arguments);
}

static void model_is(double bias, const double *weights, size_t count, double tolerance)
{
    const json_t *model = run_json("cat m.json");
    const json_t *found = json_array_get(json_object_get(model, "weights"), 0);
    cr_expect_eq(json_number_value(json_array_get(json_object_get(model, "bias"), 0)), bias);
    for (size_t j = 0; j < count; j++)
        cr_expect_float_eq(json_number_value(json_array_get(found, j)), weights[j], tolerance);
}

static void between(const json_t *report, const char *key, double low, double high)
{
    const double value = number(report, key);
    cr_expect(value >= low && value <= high, "%s is %g, not %g to %g", key, value, low, high);
}

Test(known_answers, li_hang_takes_7_updates)
{
    member_is(train(CLASSIC "lihang_2-1.txt" TEXTBOOK), "updates", "7");
    model_is(-3, (double[]){1, 1}, 2, 0);
}

Test(known_answers, the_course_data_takes_45_updates)
{
    member_is(train(COURSE "hw1_15_train.dat" TEXTBOOK), "updates", "45");
    model_is(-3, (double[]){3.0841436, -1.583081, 2.391305, 4.5287635}, 4, 1e-6);
}

Test(known_answers, shuffled_it_takes_about_40_at_any_learning_rate)
{
    const json_t *report = train(COURSE "hw1_15_train.dat --repeat 2000");
    between(report, "mean_updates", 38.5, 41.5);
    cr_expect_eq(number(train(COURSE "hw1_15_train.dat --repeat 2000 --eta 0.5"), "mean_updates"),
                 number(report, "mean_updates"));
}

#define NOISY                                                                                      \
    COURSE "hw1_18_train.dat --test " COURSE "hw1_18_test.dat --order random --repeat 2000"

Test(known_answers, the_pocket_beats_the_last_weights_on_noisy_data)
{
    between(train(NOISY " --keep pocket --max-updates 50"), "mean_test_error", 0.128, 0.137);
    between(train(NOISY " --keep last --max-updates 50"), "mean_test_error", 0.335, 0.38);
    between(train(NOISY " --keep pocket --max-updates 100"), "mean_test_error", 0.112, 0.118);
}

Test(known_answers, a_zero_score_is_a_mistake_for_both_classes)
{
    member_is(train(COURSE "2020_hw1_train.dat" TEXTBOOK), "updates", "11");
}

Test(known_answers, two_irises_take_5_updates)
{
    need_public_data();
    run("head -n 100 " CLASSIC "iris.data > iris");
    member_is(train("iris" TEXTBOOK), "updates", "5");
    model_is(-1, (double[]){-1.3, -4.1, 5.2, 2.2}, 4, 1e-12);
}

Test(known_answers, sonar_separates_in_epoch_275227)
{
    const json_t *report = train(CLASSIC "sonar.csv --max-epochs 300000" TEXTBOOK);
    member_is(report, "stop", "\"separated\"");
    member_is(report, "epochs", "275227");
    member_is(report, "updates", "2729231");
    model_is(219, (double[]){-0x1.811c6a7f3245dp+8}, 1, 0);
}

Test(known_answers, spambase_is_told_to_standardize)
{
    need_public_data();
    contains(run("pla train " CLASSIC "spambase.data --max-epochs 5"), "--standardize");
}

#define FASHION "/usr/share/datasets/fashion-mnist/"

Test(known_answers, fashion_mnist_takes_291114_updates)
{
    if (shell("test -d " FASHION).status != 0)
        cr_skip_test("the package dataset-fashion-mnist is not installed");
    const json_t *report = run_json(
        "cd " FASHION "; pla train train-images-idx3-ubyte.gz --labels train-labels-idx1-ubyte.gz "
        "--test t10k-images-idx3-ubyte.gz --test-labels t10k-labels-idx1-ubyte.gz "
        "--max-epochs 10 --json" TEXTBOOK);
    member_is(report, "updates", "291114");
    member_is(report, "test_errors", "2105");
}

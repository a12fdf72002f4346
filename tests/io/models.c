#include "files.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(models, .init = enter_scratch, .fini = leave_scratch);

#define START "{\"format\": \"pla-model\", \"version\": 1, "
#define WORDS                                                                                      \
    "{\"format\": \"pla-model\", \"version\": 2, \"classes\": [\"a\", \"b\"], \"bias\": [0], "     \
    "\"weights\": [[1, 2]], \"columns\": 1, \"categories\": "
#define TWO START "\"classes\": [\"a\", \"b\"], \"bias\": [0], "

static bool same_bits(const void *a, const void *b, size_t doubles)
{
    return memcmp(a, b, doubles * sizeof(double)) == 0;
}

static pla_model *must_load(const char *path, pla_schema **schema)
{
    pla_model *model = NULL;
    pla_error error;
    cr_assert_eq(pla_model_load(path, &model, schema, &error), PLA_OK, "%s", error.message);
    return model;
}

static void round_trip(const double *weights, size_t features)
{
    pla_model *model = NULL;
    cr_assert_eq(
        pla_model_create(features, 2, (int32_t[]){-1, 7}, weights, &(double){0.5}, &model, NULL),
        PLA_OK);
    cr_assert_eq(pla_model_save("model", model, NULL, NULL), PLA_OK);
    pla_model_free(model);
    model = must_load("model", NULL);
    cr_assert_eq(pla_model_features(model), features);
    cr_expect(same_bits(pla_model_weights(model), weights, features));
    cr_expect_eq(*pla_model_bias(model), 0.5);
    cr_expect(pla_model_labels(model)[0] == -1 && pla_model_labels(model)[1] == 7);
    pla_model_free(model);
}

Test(models, a_version_1_file_loads)
{
    pla_schema *schema = NULL;
    pla_model *model = must_load(VERSION_1_MODEL, &schema);
    cr_expect(
        same_bits(pla_model_weights(model), (double[]){0.1, -0.0, 0, 0x1p-1074, DBL_MAX, 3}, 6));
    cr_expect(same_bits(pla_model_bias(model), (double[]){1, -2, 0.1}, 3));
    expect_text(rows_of(put("test", "b;kind;a\n?;猫;2,125\n"), NULL, schema), "2.125 -2 猫", "");
    cr_expect_str_eq(pla_schema_class_name(schema, 1), "a \"b\"");
    pla_schema_free(schema);
    pla_model_free(model);
}

Test(models, weights_and_integer_labels_come_back_bit_for_bit)
{
    static double weights[20000] = {-0.0, DBL_MAX, DBL_MIN, 0x1p-1074, 1e15, 1e22, 0x1p63, 100000};
    for (size_t j = 8; j < COUNT(weights); j++)
        weights[j] = ldexp(sin((double)j), (int)(j % 2000) - 1000);
    round_trip(weights, COUNT(weights));
}

Test(models, a_wide_model_of_mostly_zeros_makes_a_small_file)
{
    static double weights[1 << 20] = {[5] = -0.0, [100000] = 0.1, [(1 << 20) - 2] = 3};
    round_trip(weights, COUNT(weights));
    cr_expect_not_null(strstr(contents("model", NULL),
                              "{\"indices\": [5, 100000, 1048574], \"values\": [-0.0, 0.1, 3]}"));
}

Test(models, a_decimal_comma_locale_changes_no_byte)
{
    round_trip((double[]){1234.5, -0.25}, 2);
    char *plain = strdup(contents("model", NULL));
    bool found = setlocale(LC_ALL, "de_DE.UTF-8") != NULL;
    round_trip((double[]){1234.5, -0.25}, 2);
    cr_expect_str_eq(contents("model", NULL), plain);
    free(plain);
    if (!found)
        cr_skip_test("the de_DE.UTF-8 locale is not installed");
    pla_dataset *dataset = must_read(put("data", "1.5,a\n"), NULL);
    cr_expect_eq(*(const double *)pla_dataset_data(dataset)->x.values, 1.5);
    pla_dataset_free(dataset);
}

Test(models, a_minimal_file_written_by_hand_loads)
{
    pla_schema *schema = NULL;
    pla_model *model =
        must_load(put("model", "\xEF\xBB\xBF" TWO
                               "\"note\": \"\\\"[1\\\\\",\r\n\"weights\": [ [ 1 ,\n2.5E0 ] ] }"),
                  &schema);
    cr_expect(same_bits(pla_model_weights(model), (double[]){1, 2.5}, 2));
    expect_text(rows_of(put("test", "3,4,b\n"), NULL, schema), "3 4 b", "");
    expect_text(stream_of("test", NULL, schema), "3 4", "");
    pla_schema_free(schema);
    pla_model_free(model);
}

Test(models, text_in_memory_is_the_file)
{
    pla_schema *schema = NULL;
    pla_model *model = must_load(VERSION_1_MODEL, &schema);
    char *text = NULL;
    size_t length = 0;
    cr_assert_eq(pla_model_save_text(model, schema, &text, &length, NULL), PLA_OK);
    cr_assert_eq(pla_model_save("model", model, schema, NULL), PLA_OK);
    cr_expect_str_eq(text, contents("model", NULL));
    cr_expect_eq(length, strlen(text));
    pla_model *copy = NULL;
    cr_expect_eq(pla_model_load_text(text, length - 3, &copy, NULL, NULL), PLA_ERROR_DATA);
    cr_assert_eq(pla_model_load_text(text, length, &copy, NULL, NULL), PLA_OK);
    cr_expect(same_bits(pla_model_weights(copy), pla_model_weights(model), 6));
    pla_model_text_free(text);
    pla_model_free(copy);
    pla_model_free(model);
    pla_schema_free(schema);
}

Test(models, a_file_cut_anywhere_is_refused)
{
    const char *whole = contents(VERSION_1_MODEL, NULL);
    for (size_t cut = 0; whole + cut <= strrchr(whole, '}'); cut++) {
        pla_model *model = NULL;
        cr_expect_eq(pla_model_load(put_bytes("cut", whole, cut), &model, NULL, NULL),
                     PLA_ERROR_DATA, "%zu", cut);
        cr_expect_null(model);
    }
}

Test(models, an_invalid_file_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        {"1,2,a\n", "not a JSON object"},
        {"{}", "not a model"},
        {"{\"format\": \"pla-model\", \"version\": 3}", "newer"},
        {START "\"classes\": [\"a\"]}", "\"classes\""},
        {START "\"classes\": [0, 1]}", "array of strings"},
        {START "\"classes\": [\"1\", \"+1\"]}", "all differ"},
        {TWO "\"weights\": [1, 2]}", "\"weights\" must hold one array"},
        {TWO "\"weights\": [[1], [2]]}", "\"weights\" must hold one array"},
        {TWO "\"weights\": [[1, null]]}", "\"weights\" must hold arrays of numbers"},
        {TWO "\"weights\": [[null, 1]]}", "\"weights\""},
        {TWO "\"weights\": [[1e999]]}", "\"weights\" must hold arrays of numbers"},
        {TWO "\"weights\": [[1]], \"weights\": [[2]]}", "duplicate"},
        {TWO "\"weights\": [[1]], \"features\": 2}", "one number for each feature"},
        {TWO "\"weights\": [[1]], \"features\": 134217729}", "limit"},
        {TWO "\"weights\": [{\"indices\": [4294967297], \"values\": [1]}]}", "limit"},
        {TWO "\"weights\": [{\"indices\": [2, 2], \"values\": [1, 1]}]}", "ascending"},
        {TWO "\"weights\": [{\"indices\": [2], \"values\": []}]}", "as many values"},
        {TWO "\"weights\": [[1]], \"columns\": 5}", "\"columns\""},
        {TWO "\"weights\": [[1]], \"column_names\": [\"a\"]}", "every column"},
        {TWO "\"weights\": [[1]], \"means\": [1, 2]}", "\"means\""},
        {WORDS "[{\"column\": 2, \"values\": [\"p\", \"q\"]}]}", "ascending columns"},
        {WORDS "[{\"column\": 1, \"values\": [\"p\", \"p\"]}]}", "all differ"},
        {WORDS "[{\"column\": 1, \"values\": [\"p\"]}]}", "count the features"},
        {TWO "\"weights\": [[1,\n2]]}\n}", "line 3"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        pla_model *model = NULL;
        pla_error error = {""};
        cr_expect_neq(pla_model_load(put("model", cases[i][0]), &model, NULL, &error), PLA_OK);
        cr_expect_not_null(strstr(error.message, cases[i][1]), "%s: %s", cases[i][0],
                           error.message);
    }
}

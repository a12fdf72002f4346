/* Model files as other programs write and read them. */
#include "files.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

TestSuite(json, .init = enter_scratch, .fini = leave_scratch);

static pla_status load(const char *classes, const char *more, pla_error *error)
{
    char text[512];
    snprintf(text, sizeof text,
             "{\"format\": \"pla-model\", \"version\": 1, \"classes\": [%s], \"bias\": [3], %s, "
             "\"weights\": [[1, 2]]}",
             classes, more);
    pla_model *model = NULL;
    const pla_status status = pla_model_load(put("model", text), &model, NULL, error);
    if (status == PLA_OK)
        cr_expect(pla_model_weights(model)[0] == 1 && pla_model_weights(model)[1] == 2 &&
                      *pla_model_bias(model) == 3,
                  "%s", more);
    pla_model_free(model);
    return status;
}

Test(json, an_unknown_key_may_hold_any_value)
{
    static const char *const members[] = {
        "\"seed\": 18446744073709551615",
        "\"range\": {\"low\": -9223372036854775809, \"high\": 1e999}",
        "\"seeds\": [\"a\", 18446744073709551615]",
        "\"losses\": [0.5, 1e999, null, [7], \"[8\"]",
        "\"losses\": [1e999]",
        "\"note\": \"a\\u0000b\"",
        "\"notes\": [\"\\u0000\", {\"\\u0000\" : \"\\\\\\u0000\\\"\"}]",
        "\"weights\\u0000\": [[5, 6]]",
    };
    pla_error error;
    for (size_t i = 0; i < COUNT(members); i++)
        cr_expect_eq(load("\"a\", \"b\"", members[i], &error), PLA_OK, "%s: %s", members[i],
                     error.message);
}

Test(json, an_unknown_key_must_still_hold_json)
{
    static const char *const members[] = {"\"x\": [1,]", "\"x\": [1 2]", "\"x\": 1 2",
                                          "\"x\": tr ue", "\"x\": 1.5.2"};
    for (size_t i = 0; i < COUNT(members); i++)
        cr_expect_eq(load("\"a\", \"b\"", members[i], NULL), PLA_ERROR_DATA, "%s", members[i]);
}

Test(json, a_known_key_refuses_what_it_cannot_hold)
{
    pla_error error;
    cr_expect_eq(load("\"a\", \"b\\u0000c\"", "\"x\": 0", &error), PLA_ERROR_DATA);
    cr_expect_not_null(strstr(error.message, "\"classes\""));
    cr_expect_eq(load("\"a\", \"b\"", "\"missing\": \"drop\\u0000\"", NULL), PLA_ERROR_DATA);
    cr_expect_eq(load("\"a\", \"b\"", "\"features\": 18446744073709551618", NULL), PLA_ERROR_LIMIT);
    cr_expect_eq(load("\"a\", \"b\\\\u0000\"", "\"x\": 0", NULL), PLA_OK);
}

Test(json, large_weights_suit_a_reader_with_64_bit_integers)
{
    static const double weights[] = {0x1p63, -0x1.0000000000001p63, 0x1p64, 0x1.23456789abcdep70,
                                     0x1.fffffffffffffp62};
    pla_model *model = NULL;
    cr_assert_eq(pla_model_create(COUNT(weights), 2, NULL, weights, NULL, &model, NULL), PLA_OK);
    cr_assert_eq(pla_model_save("model", model, NULL, NULL), PLA_OK);
    pla_model_free(model);
    json_error_t error;
    json_t *root = json_load_file("model", 0, &error);
    cr_assert(root, "%s", error.text);
    const json_t *read = json_array_get(json_object_get(root, "weights"), 0);
    for (size_t j = 0; j < COUNT(weights); j++)
        cr_expect_eq(json_number_value(json_array_get(read, j)), weights[j]);
    json_decref(root);
}

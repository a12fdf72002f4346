#include "files.h"

#include <string.h>

TestSuite(libsvm, .init = enter_scratch, .fini = leave_scratch);

Test(libsvm, comments_queries_and_empty_rows_are_read)
{
    const char *text = "# c\n-1\r\n+1 qid:3 1:0.5\t 3:+2 # d\n\n-1 2:1e1 \n";
    expect_text(rows_of(put("data", text), NULL, NULL), "0 0 0 -1|0.5 0 2 +1|0 10 0 -1", text);
}

Test(libsvm, a_table_with_times_is_not_mistaken_for_it)
{
    const char *text = "1,a,2024-01-01 12:30\n2,b,2024-01-01 12:31\n";
    expect_text(rows_of(put("data", text), OPTIONS(.ignore = "3"), NULL), "1 a|2 b", text);
}

Test(libsvm, columns_do_not_shift_between_files)
{
    const pla_schema *schema = schema_of("1 0:1 2:1\n-1 1:1\n", NULL);
    expect_text(rows_of(put("test", "1 1:5 2:6\n"), NULL, schema), "0 5 6 1", "");
    schema = schema_of("1 1:1 3:1\n-1 2:1\n", NULL);
    expect_text(stream_of(put("test", "1 0:9 1:5\n2:6 70:9\n1\n"), NULL, schema),
                "5 0 0|0 6 0|0 0 0", "");
    expect_text(stream_of(put("test", "1\n"), NULL, schema), "0 0 0", "");
    expect_text(stream_of(put("test", "4,5,6\n"), NULL, schema), "4 5 6", "");
}

Test(libsvm, an_index_may_have_a_plus_sign)
{
    expect_text(rows_of(put("data", "1 +1:1\n-1 +2:3\n"), NULL, NULL), "1 0 1|0 3 -1", "");
}

Test(libsvm, a_base_that_the_file_does_not_show_is_never_guessed_across_formats)
{
    const char *pairs = "0 1:5\n1 2:6\n";
    const char *table = "0,5,0,0\n0,0,6,1\n";
    const char *rows = "0 5 0 0|0 0 6 1";
    const pla_read_options *from_0 = OPTIONS(.index_base = PLA_INDEX_BASE_0);
    expect_error(rows_of(put("test", pairs), NULL, schema_of(table, NULL)), "--index-base", "");
    expect_text(rows_of("test", from_0, schema_of(table, NULL)), rows, pairs);
    expect_text(rows_of(put("test", "0 0:5\n"), NULL, schema_of(table, NULL)), "5 0 0 0", "");
    expect_error(rows_of("test", OPTIONS(.index_base = PLA_INDEX_BASE_1), NULL), "an index 0", "");
    expect_error(rows_of(put("test", table), NULL, schema_of(pairs, NULL)), "--index-base 0", "");
    expect_text(rows_of("test", NULL, schema_of(pairs, from_0)), rows, table);
    put("test", "0,5,0\n0,0,1\n");
    expect_error(stream_of("test", NULL, schema_of(pairs, NULL)), "--index-base 0", "");
    expect_text(stream_of("test", OPTIONS(.ignore = "1"), schema_of(pairs, NULL)), "5 0|0 1", "");
}

Test(libsvm, broken_rows_are_refused_with_their_line)
{
    static const char *const cases[][2] = {
        {"1 4294967297:1\n", "line 1: the index in \"4294967297:1\" is past the limit"},
        {"1 1:1\n1 18446744073709551617:1\n", "line 2: the index"},
        {"1 0:1 134217728:1\n", "past the limit"},
        {"1 -1:1\n", "is not index:value"},
        {"1 2:1 2:1\n", "must ascend"},
        {"1 1:1\n1 2\n", "line 2: \"2\" is not index:value"},
        {"1 1:x\n", "the value in \"1:x\""},
        {"1 1:\n", "the value in \"1:\""},
        {"1 3:nan\n", "line 1, index 3: a missing value"},
        {"1,2 1:1\n", "several labels"},
        {"1 1:1\n1:1\n", "line 2: the label is missing"},
        {"1:0.5 1:1 2:1\n", "label:weight is not read"},
        {"0:2 2:1\n", "label:weight is not read"},
        {"-1:2 2:1\n", "label:weight is not read"},
        {"cat 1:1\n2 1:1\n", "mix a word with a number"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        expect_error(rows_of(put("data", cases[i][0]), NULL, NULL), cases[i][1], cases[i][0]);
}

Test(libsvm, an_absent_entry_counts_as_zero_in_a_mean)
{
    put("data", "1 1:6\n1 1:nan 2:1\n-1 2:3\n");
    expect_text(rows_of("data", OPTIONS(.missing = PLA_MISSING_MEAN), NULL), "6 0 1|3 1 1|0 3 -1",
                "");
    expect_text(rows_of("data", OPTIONS(.missing = PLA_MISSING_DROP), NULL), "6 0 1|0 3 -1", "");
}

Test(libsvm, training_on_widens_the_model_at_both_ends_but_adds_no_class)
{
    const pla_schema *schema = schema_of("1 1:1\n-1 2:1\n", NULL);
    pla_model *model = NULL;
    pla_dataset *more = NULL;
    pla_error error;
    cr_assert_eq(pla_model_create(2, 2, NULL, (double[]){7, 8}, NULL, &model, NULL), PLA_OK);
    cr_expect_eq(
        pla_dataset_read_more(put("more", "1 9:1\n5 1:1\n"), NULL, schema, &model, &more, &error),
        PLA_ERROR_DATA);
    cr_expect_not_null(strstr(error.message, "line 2: the model has no class \"5\""));
    cr_assert_eq(
        pla_dataset_read_more(put("more", "1 0:1 3:1\n"), NULL, schema, &model, &more, NULL),
        PLA_OK);
    cr_assert_eq(pla_model_features(model), 4);
    const double *w = pla_model_weights(model);
    cr_expect(w[0] == 0 && w[1] == 7 && w[2] == 8 && w[3] == 0);
    cr_expect_eq(pla_dataset_data(more)->x.features, 4);
    cr_expect_eq(pla_schema_feature_number(pla_dataset_schema(more), 1), 1);
    pla_dataset_free(more);
    pla_model_free(model);
}

/* Files read against a model's schema. */
#include "files.h"

#include <stdio.h>

TestSuite(layouts, .init = enter_scratch, .fini = leave_scratch);

static void streams(const pla_schema *schema, const char *text, const char *rows)
{
    expect_text(stream_of(put("test", text), NULL, schema), rows, text);
}

Test(layouts, columns_may_be_reordered_unnamed_or_without_labels)
{
    const pla_schema *schema =
        schema_of("id,y,a,b\nx1,cat,1,2\nx2,dog,3,4\n", OPTIONS(.label = "y", .ignore = "id"));
    static const char *const files[] = {"id,y,a,b\nx,cat,5,6\n",
                                        "b,note,a,y\n6,hi,5,cat\n",
                                        "b;a\n6;5\n",
                                        "x,cat,5,6\n",
                                        "5,6\n",
                                        "x,5,6\n",
                                        "x,?,5,6\n",
                                        ",b,a\n0,6,5\n",
                                        "# b a\n6 5\n",
                                        "cat 1:5 2:6\n"};
    for (size_t i = 0; i < COUNT(files); i++)
        streams(schema, files[i], "5 6");
    expect_text(rows_of(put("test", files[1]), NULL, schema), "5 6 cat", files[1]);
    expect_text(rows_of(put("test", "cat,5,6\n"), NULL, schema), "5 6 cat", "");
    expect_error(stream_of(put("test", "cat,5,6\n"), NULL, schema), "--label or --ignore", "");
    expect_error(stream_of(put("test", "a,c\n5,6\n"), NULL, schema), "no column \"b\"", "");
    expect_error(stream_of(put("test", "5\n"), NULL, schema), "has 2 features", "");
    expect_error(rows_of(put("test", "a,b\n5,6\n"), NULL, schema), "no label column", "");
    cr_expect_str_eq(pla_schema_feature_name(schema, 1), "b");
    cr_expect_eq(pla_schema_feature_number(schema, 1), 4);
}

Test(layouts, a_short_file_is_not_taken_for_a_header)
{
    const pla_schema *schema = schema_of("1,2,3,a\n4,5,6,b\n", NULL);
    streams(schema, "0,1,2\n", "0 1 2");
    streams(schema, "p,q,r\n7,8,9\n", "7 8 9");
    streams(schema, "7,8,9,\n7,8,9,\n", "7 8 9|7 8 9");
    streams(schema, "", "");
    streams(schema_of("1,5;a\n2,5;b\n", NULL), "3,5\n4,125\n", "3.5|4.125");
}

Test(layouts, a_choice_of_header_need_not_be_repeated)
{
    const char *text = "0,1,2\n0.5,1.5,1\n2.5,3.5,0\n4.5,5.5,1\n";
    streams(schema_of(text, OPTIONS(.header = PLA_HEADER_NO)), text, "0 1|0.5 1.5|2.5 3.5|4.5 5.5");
    text = "400,410,7\n1,2,0\n3,4,1\n";
    streams(schema_of(text, OPTIONS(.header = PLA_HEADER_YES)), text, "1 2|3 4");
}

Test(layouts, a_comment_of_prose_does_not_bind_the_columns)
{
    streams(schema_of("# my training data\n1 2 a\n3 4 b\n", NULL), "# the test set\n5 6 a\n",
            "5 6");
}

Test(layouts, labels_match_by_value_and_new_ones_follow_the_models)
{
    const pla_schema *schema = schema_of("1,-1\n2,+1\n", NULL);
    pla_dataset *dataset = NULL;
    put("test", "1,1.0\n2,-7\n3,-1\n");
    expect_text(rows_of("test", NULL, schema), "1 +1|2 -7|3 -1", "");
    cr_assert_eq(pla_dataset_read("test", NULL, schema, &dataset, NULL), PLA_OK);
    cr_expect_arr_eq(pla_dataset_data(dataset)->labels, ((int32_t[]){1, 2, 0}),
                     3 * sizeof(int32_t));
    pla_dataset_free(dataset);
}

Test(layouts, predictions_stay_lined_up_when_values_are_missing)
{
    const char *train = "1,2,a\n3,6,b\n";
    const char *test = "5,6\n?,6\n,\n7,\n8,9\n";
    streams(schema_of("1,a\n2,b\n", OPTIONS(.missing = PLA_MISSING_DROP)), "3\n\"\"\n4\n", "3|-|4");
    streams(schema_of(train, OPTIONS(.missing = PLA_MISSING_DROP)), test, "5 6|-|-|-|8 9");
    streams(schema_of(train, OPTIONS(.missing = PLA_MISSING_MEAN)), test, "5 6|2 6|2 4|7 4|8 9");
    expect_error(stream_of("test", NULL, schema_of(train, NULL)), "line 2, column 1", test);
    expect_error(stream_of("test", OPTIONS(.missing = PLA_MISSING_MEAN), schema_of(train, NULL)),
                 "holds no means", test);
}

Test(layouts, a_line_of_separators_is_a_row_unless_it_only_trails)
{
    const pla_schema *schema = schema_of("a,b,y\n1,1,0\n9,9,1\n", NULL);
    streams(schema, "a,b\n1,1\n,\n,\n", "1 1");
    expect_error(stream_of(put("test", "a,b\n1,1\n,\n9,9\n"), NULL, schema), "line 3: every", "");
    expect_text(stream_of("test", OPTIONS(.missing = PLA_MISSING_DROP), schema), "1 1|-|9 9", "");
}

Test(layouts, an_index_is_not_taken_for_a_feature)
{
    const pla_schema *schema = schema_of("a,b,y\n1,1,0\n9,9,1\n", NULL);
    expect_error(stream_of(put("test", "0,1.2,0.4\n1,1.5,0.7\n"), NULL, schema),
                 "column 3 is in the label's place, but holds no known label", "");
    expect_text(stream_of("test", OPTIONS(.ignore = "1"), schema), "1.2 0.4|1.5 0.7", "");
    expect_text(stream_of("test", OPTIONS(.label = "3"), schema), "0 1.2|1 1.5", "");
}

Test(layouts, a_stream_comes_in_bounded_batches_with_every_row)
{
    enum { ROWS = 50000 };
    const pla_schema *schema = schema_of("1,a\n2,b\n", NULL);
    FILE *file = fopen("test", "w");
    for (int i = 1; i <= ROWS; i++)
        fprintf(file, "%d\n", i);
    fclose(file);
    pla_reader *reader = NULL;
    pla_batch batch;
    size_t right = 0;
    cr_assert_eq(pla_reader_open("test", NULL, schema, &reader, NULL), PLA_OK);
    while (pla_reader_next(reader, &batch, NULL) == PLA_OK && batch.x.rows) {
        cr_assert_lt(batch.x.rows, ROWS / 2);
        for (size_t i = 0; i < batch.x.rows; i++)
            right += batch.lines[i] == right + 1 &&
                     ((const double *)batch.x.values)[i] == (double)batch.lines[i];
    }
    cr_expect_eq(right, ROWS);
    pla_reader_close(reader);
}

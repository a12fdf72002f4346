/* Columns of words, as one feature for each value. */
#include "files.h"

#include <stdio.h>

TestSuite(categories, .init = enter_scratch, .fini = leave_scratch);

#define PEOPLE "sex,age,port,y\nm,22,S,0\nf,41,C,1\nm,26,Q,0\nf,30,S,1\n"

Test(categories, each_value_is_a_named_feature_in_its_columns_place)
{
    reads(PEOPLE, NULL, "0 1 22 0 0 1 0|1 0 41 1 0 0 1|0 1 26 0 1 0 0|1 0 30 0 0 1 1");
    static const char *const names[] = {"sex=f", "sex=m", "age", "port=C", "port=Q", "port=S"};
    static const size_t numbers[] = {1, 1, 2, 3, 3, 3};
    const pla_schema *schema = schema_of(PEOPLE, NULL);
    for (size_t k = 0; k < COUNT(names); k++) {
        cr_expect_str_eq(pla_schema_feature_name(schema, k), names[k]);
        cr_expect_eq(pla_schema_feature_number(schema, k), numbers[k]);
    }
    cr_expect_str_eq(pla_schema_feature_name(schema_of("1,m,0\n2,f,1\n", NULL), 2), "column 2=m");
}

Test(categories, a_model_remembers_the_values_and_an_unseen_one_sets_none)
{
    const pla_schema *schema = schema_of(PEOPLE, NULL);
    expect_text(stream_of(put("test", "port,age,sex\nX,5,f\n"), NULL, schema), "1 0 5 0 0 0", "");
    expect_text(stream_of(put("test", "m,5,Q\n"), NULL, schema), "0 1 5 0 1 0", "");
    expect_error(stream_of(put("test", "m,5,Q\nf,old,Q\n"), NULL, schema), "line 2, column 2", "");
    expect_error(stream_of("test", OPTIONS(.numeric = "1"), schema), "cannot change", "");
    pla_dataset *dataset = NULL;
    cr_assert_eq(pla_dataset_read(put("test", "x,5,X,0\nf,5,7,1\n"), NULL, schema, &dataset, NULL),
                 PLA_OK);
    cr_expect_eq(pla_dataset_unseen(dataset), 3);
    pla_dataset_free(dataset);
}

Test(categories, a_lone_row_of_words_is_not_taken_for_a_header)
{
    const pla_schema *schema = schema_of("hue,size,class\nred,s,a\nblue,l,b\n", NULL);
    expect_text(stream_of(put("test", "red,l\n"), NULL, schema), "0 1 1 0", "");
    expect_text(stream_of(put("test", "red,\n"), NULL, schema), "0 1 0 0", "");
    expect_text(stream_of(put("test", "size,hue\nl,red\n"), NULL, schema), "0 1 1 0", "");
}

Test(categories, a_missing_cell_is_a_value_unless_rows_are_dropped)
{
    const char *text = "hue,x,y\nred,1,a\n,2,b\nNA,3,a\nNone,4,b\n";
    const char *rows = "0 0 1 1 a|1 0 0 2 b|1 0 0 3 a|0 1 0 4 b";
    reads(text, NULL, rows);
    reads(text, OPTIONS(.missing = PLA_MISSING_MEAN), rows);
    reads(text, OPTIONS(.missing = PLA_MISSING_DROP), "0 1 1 a|1 0 4 b");
    refuses(text, OPTIONS(.missing = PLA_MISSING_ERROR), "line 3, column 1");
    reads("hue,x,y\nred,1,a\nblue,?,b\nred,5,b\n", OPTIONS(.missing = PLA_MISSING_MEAN),
          "0 1 1 a|1 0 3 b|0 1 5 b");
}

Test(categories, numbers_may_be_values)
{
    reads("1,a\n1.0,b\n250.1,a\n250.10,b\n", OPTIONS(.categorical = "1"),
          "1 0 0 a|1 0 0 b|0 1 0 a|0 0 1 b");
    const char *text = "grade,y\n3,a\nlow,b\nhigh,a\nlow,b\n";
    reads(text, NULL, "1 0 0 a|0 0 1 b|0 1 0 a|0 0 1 b");
    expect_text(stream_of(put("test", "03\n"), NULL, schema_of(text, NULL)), "1 0 0", "");
}

Test(categories, true_and_false_are_one_and_zero)
{
    reads("age,north,y\n23,True,0\n20,FALSE,1\n", NULL, "23 1 0|20 0 1");
    reads("True,5,0\nFalse,6,1\n", NULL, "1 5 0|0 6 1");
}

Test(categories, many_values_stay_sparse)
{
    enum { ROWS = 30000, VALUES = 10000 };
    FILE *file = fopen("data", "w");
    fputs("town,x,y\n", file);
    for (int i = 0; i < ROWS; i++)
        fprintf(file, "t%04d,0.5,%d\n", i % VALUES, i % 2);
    fclose(file);
    pla_dataset *dataset = must_read("data", NULL);
    const pla_matrix *x = &pla_dataset_data(dataset)->x;
    cr_assert(x->features == VALUES + 1 && x->starts && x->starts[ROWS] == (size_t)2 * ROWS);
    pla_reader *reader = NULL;
    pla_batch batch;
    size_t right = 0;
    cr_assert_eq(pla_reader_open("data", NULL, pla_dataset_schema(dataset), &reader, NULL), PLA_OK);
    while (pla_reader_next(reader, &batch, NULL) == PLA_OK && batch.x.rows)
        for (size_t i = 0; i < batch.x.rows; i++)
            right += batch.x.columns[batch.x.starts[i]] == right % VALUES &&
                     x->columns[2 * right] == right % VALUES;
    cr_expect_eq(right, ROWS);
    pla_reader_close(reader);
    pla_dataset_free(dataset);
}

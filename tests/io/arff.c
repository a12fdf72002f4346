#include "files.h"

TestSuite(arff, .init = enter_scratch, .fini = leave_scratch);

#define HEAD                                                                                       \
    "@relation r\n@attribute x numeric\n@attribute hue {red,blue}\n@attribute kind {a,b}\n@data\n"

Test(arff, untidy_files_equal_their_clean_twin)
{
    static const char *const twins[] = {
        HEAD "1.5,red,a\n0,blue,b\n",
        HEAD "{0 1.5}\n{1 blue, 2 b}\n",
        HEAD "1.5,red,a\n{1 blue,2 b}\n",
        HEAD "{0 1.5}\n0,blue,b\n",
        HEAD "% note\n 1.5 , 'red' , \"a\" % more\n\n0\tblue\tb\n%\n",
        "% made up\r\n@RELATION 'my data'\r\n\r\n@ATTRIBUTE 'the x' REAL [0,9]\r\n"
        "@Attribute\thue\tstring\r\n@attribute kind{ a , b }\r\n@DATA\r\n1.5,red,a\r\n0,blue,b",
        "@relation r\n@attribute Class {a,b}\n@attribute x real\n@attribute hue {red,blue}\n"
        "@data\na,1.5,red\nb,0,blue\n",
    };
    for (size_t i = 0; i < COUNT(twins); i++)
        reads(twins[i], NULL, "1.5 0 1 a|0 1 0 b");
}

Test(arff, quoted_names_and_values_come_back_whole)
{
    const pla_schema *schema = schema_of("@relation r\n@attribute 'it\\'s, 100%' real\n"
                                         "@attribute y {'a, b',NA}\n@data\n1,'a, b'\n2,NA\n",
                                         NULL);
    cr_expect_str_eq(pla_schema_feature_name(schema, 0), "it's, 100%");
    cr_expect_str_eq(pla_schema_class_name(schema, 0), "NA");
    cr_expect_str_eq(pla_schema_class_name(schema, 1), "a, b");
}

Test(arff, declared_numbers_are_a_category_but_for_0_and_1)
{
    reads("@relation r\n@attribute p {1,2}\n@attribute q {0,1}\n@attribute y {0,1}\n@data\n"
          "{1 1}\n{0 2,2 1}\n",
          NULL, "1 0 1 0|0 1 0 1");
}

Test(arff, sparse_rows_stay_sparse_and_follow_a_models_order)
{
    pla_dataset *dataset = must_read(put("data", HEAD "{0 1.5}\n{1 blue, 2 b}\n"), NULL);
    const pla_matrix *x = &pla_dataset_data(dataset)->x;
    cr_expect(x->starts && x->starts[2] == 3);
    pla_dataset_free(dataset);
    const pla_schema *schema = schema_of("hue,x,kind\nred,1,a\nblue,2,b\n", NULL);
    expect_text(rows_of("data", NULL, schema), "0 1 1.5 a|1 0 0 b", "");
    reads("@attribute id real\n@attribute x real\n@attribute y {a,b}\n@data\n{1 5}\n{0 1,2 b}\n",
          NULL, "5 a|0 b");
}

Test(arff, broken_files_are_refused_with_their_line)
{
    static const char *const cases[][2] = {
        {HEAD "1,red\n", "line 6: 2 values, but 3"},
        {HEAD "1,red,a,b\n", "line 6: more values"},
        {HEAD "1,red,a,{2}\n", "{weight} is not read"},
        {HEAD "1,'red,a\n", "never closed"},
        {HEAD "{1 red,0 1}\n", "ascending indexes from 0 to 2"},
        {HEAD "{3 a}\n", "ascending indexes"},
        {HEAD "{0 1\n", "a sparse row must be"},
        {HEAD "1,red,a\n?,red,b\n", "line 7, column 1 (\"x\"): a missing value"},
        {HEAD "1,red,?\n", "the label is missing"},
        {HEAD, "no rows"},
        {"@relation r\n@attribute bag relational\n", "\"relational\" is not read"},
        {"@relation r\n@attribute y {a,b\n", "lacks its }"},
        {"@relation r\n1,2\n", "@attribute lines, then @data"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        refuses(cases[i][0], NULL, cases[i][1]);
}

#include "files.h"

#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

TestSuite(delimited, .init = enter_scratch, .fini = leave_scratch);

Test(delimited, untidy_files_equal_their_clean_twin)
{
    static const char *const twins[] = {
        "1.5,2,cat\n-3,4,dog\n",
        "1.5,2,cat\r\n-3,4,dog",
        "1.5,2,cat\r-3,4,dog\r",
        "1.5,2,cat\r\r\n-3,4,dog\r\r\n",
        "\357\273\2771.5,2,cat\n-3,4,dog\n",
        "\357\273\2771.5,2,cat\n\357\273\277-3,4,dog\n",
        "0.15D1,2,cat\n-3,4,dog\n",
        "1.5;2;cat\n-3;4;dog\n",
        "1,5;2;cat\n-3;4;dog\n",
        "1,5 2 cat\n-3 4 dog\n",
        "\"1,5\",2,cat\n-3,4,dog\n",
        "1.5|2|cat\n-3|4|dog\n",
        "1.5\t2\tcat\n-3\t4\tdog\n",
        "  1.5   2\tcat \n   -3   4\tdog\n",
        "1.5\t\t2\tcat\n-3\t4\tdog\n",
        " 1.5 , 2 , cat \n -3 , 4 , dog \n",
        "1.5\302\240,2,cat\302\240\n\342\210\2223,4,dog\n",
        "\"1.5\",\"2\",\"cat\"\n\"-3\", \"4\", \"dog\"\n",
        "+15e-1,2.,cat\n-0.3D+01,004,dog\n",
        "1.5,2,cat,\n-3,4,dog,\n",
        "1.5,2,cat,,\n-3,4,dog,,\n,,,,\n",
        "\n\n1.5,2,cat\n  \n,,\n-3,4,dog\n\n",
        "# one, \"two\n1.5,2,cat\n#9,9,dog\n-3,4,dog\n# end\n",
        "1.5 2 cat # first\n-3 4 dog # second\n",
        "a,b,y\n1.5,2,cat\n-3,4,dog\n",
        "a,b,y,\n1.5,2,cat\n-3,4,dog\n",
        "a,b,y\n1.5,2,cat,\n-3,4,dog,\n",
        "a,b,\n1.5,2,cat\n-3,4,dog\n",
        "\"a,\n\"\"b\",b,y\n1.5,2,cat\n-3,4,dog\n",
        "a 1\tb 2\ty\n1.5\t2\tcat\n-3\t4\tdog\n",
        "# a,b,y\n1.5,2,cat\n-3,4,dog\n",
        "sep=;\na;b;y\n1.5;2;cat\n-3;4;dog\n",
        "Pets, as counted, in May\n\na,b,y\n1.5,2,cat\n-3,4,dog\n",
        "Pets\n1.5,2,cat\n-3,4,dog\n",
        "Pets of 2024\n\na,b,y\n1.5,2,cat\n-3,4,dog\n",
        "Pets,,\nYear,2024,\n,,\na,b,y\n1.5,2,cat\n-3,4,dog\n",
        "Pets of the year 2024\na b y\n1.5 2 cat\n-3 4 dog\n",
        ",a,b,y\n0,1.5,2,cat\n1,-3,4,dog\n",
        ",0,1,2\n7,1.5,2,cat\n3,-3,4,dog\n",
        "Unnamed: 0,a,b,y\n0,1.5,2,cat\n1,-3,4,dog\n",
        "\"\",\"a\",\"b\",\"y\"\n\"1\",1.5,2,\"cat\"\n\"2\",-3,4,\"dog\"\n",
        "\"a\" \"b\" \"y\"\n\"1\" 1.5 2 \"cat\"\n\"2\" -3 4 \"dog\"\n",
        "a\tb\ty\n1\t1.5\t2\tcat\n2\t-3\t4\tdog\n",
        "0,1,2\n1.5,2,cat\n-3,4,dog\n",
        "0,1,target\n1.5,2,cat\n-3,4,dog\n",
    };
    for (size_t i = 0; i < COUNT(twins); i++)
        reads(twins[i], NULL, "1.5 2 cat|-3 4 dog");
}

Test(delimited, a_header_is_never_a_sample)
{
    reads("a,y\n1,cat\n-1,dog\n", NULL, "1 cat|-1 dog");
    reads("x,y\n1,y\n2,n\n", NULL, "1 y|2 n");
    reads("0,1\n1,False\n4,True\n", NULL, "1 False|4 True");
    reads("0,label\n5,1\n7,0\n", NULL, "5 1|7 0");
    reads("0,1\n0.5,1.0\n1.5,0.0\n2.5,1.0\n", NULL, "0.5 1.0|1.5 0.0|2.5 1.0");
    reads("My data set\n\n0 1 2\n1.5 2 cat\n-3 4 dog\n", NULL, "1.5 2 cat|-3 4 dog");
    reads("a,b,c\n1,2,c\n3,4,a\n", NULL, "1 2 c|3 4 a");
    reads("0,1,2\n0.5,1.5,1\n2.5,3.5,0\n4.5,5.5,1\n", NULL, "0.5 1.5 1|2.5 3.5 0|4.5 5.5 1");
    reads(",0,1,2\n7,5,1,1\n3,2,3,2\n", NULL, "5 1 1|2 3 2");
    refuses("0,1,2\n5,1,1\n2,3,2\n", NULL, "--header or --no-header");
    refuses("2019,2020,label\n5,1,1\n2,3,0\n", NULL, "--header or --no-header");
    refuses("400,410,class\n5,1,a\n2,3,b\n2,4,a\n", NULL, "--header or --no-header");
    reads("0,1,2\n5,1,1\n2,3,2\n", OPTIONS(.header = PLA_HEADER_YES), "5 1 1|2 3 2");
}

Test(delimited, a_sample_is_never_a_header_or_a_title)
{
    reads("1,cat\n-1,dog\n", NULL, "1 cat|-1 dog");
    reads("1,2,y\n3,4,n\n", NULL, "1 2 y|3 4 n");
    reads("1,2,3\n4,5,6\n", NULL, "1 2 3|4 5 6");
    reads("0,1,1\n1,0,1\n0,0,0\n", NULL, "0 1 1|1 0 1|0 0 0");
    reads("0,1,2\n5,1,1\n", OPTIONS(.header = PLA_HEADER_NO), "0 1 2|5 1 1");
    reads("?,NA,cat\n1,2,dog\n", OPTIONS(.missing = PLA_MISSING_MEAN), "1 2 cat|1 2 dog");
    refuses("?,2,cat\n1,2,dog\n", NULL, "line 1, column 1: a missing value");
    refuses("1x,2,cat\n1,2,dog\n3,4,cat\n", NULL, "line 1, column 1");
    refuses("1,cat\n1,2,dog\n3,4,cat\n", NULL, "line 1: 2 columns");
    refuses("cat,1\ndog,1,2\ncat,3,4\n", OPTIONS(.label = "1"), "line 1: 2 columns");
    refuses("cat,,\ndog,1,2\ncat,3,4\n", OPTIONS(.label = "1"), "line 1, column 2: a missing");
    refuses("a,b,c,y\n1,2,dog\n3,4,cat\n", NULL, "line 1: 4 columns");
}

Test(delimited, a_sample_is_never_a_comment)
{
    refuses("1,2,a\n#N/A,2,b\n", NULL, "line 2, column 1: a missing value");
    reads("#red,1,2\nblue,3,4\n", OPTIONS(.label = "1"), "1 2 #red|3 4 blue");
    const char *text = "id,a,b,y\n#1001,1,2,0\n1002,5,1,1\n#1003,1,3,0\n#a note\n1004,6,1,1\n";
    reads(text, OPTIONS(.ignore = "id"), "1 2 0|5 1 1|1 3 0|6 1 1");
    expect_text(stream_of(put("test", "id,a,b\n#7,1,2\n#8,3,4\n"), NULL, schema_of(text, NULL)),
                "1 2|3 4", "");
    reads("y,a,b\n#1,1,2\nnone,5,1\nother,-3,-3\n", OPTIONS(.label = "y"),
          "1 2 #1|5 1 none|-3 -3 other");
    reads("#a,b,y\n1,2,cat\n3,4,dog\n", NULL, "1 2 cat|3 4 dog");
    refuses("1,2,a\n#3,4,b\n5,6,b\n", NULL, "a comment starts \"# \"");
    reads("a,b,y\n1,2,Plant # 1\n3,4,Plant # 2\n5,6,7 # a note\n", NULL,
          "1 2 Plant # 1|3 4 Plant # 2|5 6 7");
    refuses("1,cat # a note\n2,cat\n3,dog\n", NULL, "--categorical 2");
    reads("1,cat # a note\n2,cat\n", OPTIONS(.categorical = "2"), "1 cat # a note|2 cat");
    reads("\"#red\",1\nC#,3\nitem #3,4\n", OPTIONS(.label = "1"), "1 #red|3 C#|4 item #3");
}

Test(delimited, a_comma_is_read_only_where_its_meaning_is_certain)
{
    refuses("1,234;a\n2,345;b\n", NULL, "line 1, column 1: \"1,234\" is ambiguous");
    refuses("\"1,234\",a\n2.5,b\n", NULL, "ambiguous");
    refuses("1.234;a\n2,5;b\n", NULL, "ambiguous");
    refuses("1.5;a\n2,5;b\n", NULL, "line 2, column 1: \"2,5\" has a decimal comma");
    refuses("0,5 cat\n1,5 dog\n", NULL, "--delimiter");
    reads("0,5 cat\n1,5 dog\n", OPTIONS(.delimiter = ' '), "0.5 cat|1.5 dog");
    reads("1,234;a\n0,345;b\n", NULL, "1.234 a|0.345 b");
    reads("1.234;a\n2.345;b\n", NULL, "1.234 a|2.345 b");
    reads("\"1,234\",a\n\"2,345.5\",b\n", NULL, "1234 a|2345.5 b");
    reads("1.234;a\n2.345,5;b\n", NULL, "1234 a|2345.5 b");
}

Test(delimited, points_among_semicolons_may_separate_thousands)
{
    const char *text = "a;b;y\n1.500;2;0\n950;3;1\n";
    refuses(text, NULL, "--decimal point or --decimal comma");
    reads(text, OPTIONS(.decimal = PLA_DECIMAL_COMMA), "1500 2 0|950 3 1");
    reads(text, OPTIONS(.decimal = PLA_DECIMAL_POINT), "1.5 2 0|950 3 1");
    reads("1.500;2.5;0\n950;3;1\n", NULL, "1.5 2.5 0|950 3 1");
    reads("1,234;a\n950;b\n", OPTIONS(.decimal = PLA_DECIMAL_POINT), "1234 a|950 b");
    const pla_schema *schema = schema_of(text, OPTIONS(.decimal = PLA_DECIMAL_COMMA));
    expect_text(stream_of(put("test", text), NULL, schema), "1500 2|950 3", text);
}

Test(delimited, lines_that_describe_the_table_are_not_samples)
{
    const char *counted = "2 2 4\n1.5 0.5 1\n5.5 0.5 2\n1.5 0.25 1\n5.5 0.75 2\n";
    refuses(counted, NULL, "line 1: this could be a sample, or count the 4 rows");
    reads(counted, OPTIONS(.header = PLA_HEADER_NO),
          "2 2 4|1.5 0.5 1|5.5 0.5 2|1.5 0.25 1|5.5 0.75 2");
    reads("# 2 2 2\n1.5 0.5 1\n5.5 0.5 2\n", NULL, "1.5 0.5 1|5.5 0.5 2");
    refuses("3 2 2\n1.1 0.2 0.5 1\n4.2 0.3 0.1 2\n", OPTIONS(.header = PLA_HEADER_YES),
            "line 1: 3 columns");
    refuses("1.2,0.3,0\n4.1,0.2,1\na,b,y\n1.4,0.9,0\n", NULL, "line 3: this looks like a header");
    refuses("a,b,c\n1,2,0\na,b,c\n3,4,1\n", NULL, "line 3: this repeats the header");
    refuses("hue,class\nred,a\nhue,class\nblue,b\n", NULL, "--header or --no-header");
    refuses("hue,class\nred,a\nhue,class\nblue,b\n", OPTIONS(.header = PLA_HEADER_YES),
            "line 3: this repeats the header");
    refuses("sex,age,y\nm,3,0\nf,4,1\nTotal,7,1\n", NULL,
            "line 4: this looks like a row of totals");
}

Test(delimited, a_table_of_only_words_shows_whether_it_has_a_header)
{
    const char *rows = "0 1 no|1 0 yes|0 1 no|1 0 no";
    reads("red,no\nblue,yes\nred,no\nblue,no\n", NULL, rows);
    reads("hue,ripe\nred,no\nblue,yes\nred,no\nblue,no\n", NULL, rows);
    reads("y,a\nNA,b\ny,a\n", NULL, "0 1 a|1 0 b|0 1 a");
    refuses("red,no\nblue,yes\n", NULL, "--header or --no-header");
}

Test(delimited, other_formats_are_named_with_a_cure)
{
    static const char *const cases[][2] = {
        {"PK\3\4....X.npy", ".npz"},
        {"PK\3\4....xl/workbook.xml", ".xlsx"},
        {"MATLAB 5.0 MAT-file", "writematrix"},
        {"BZh91AY&SY", "bzcat"},
        {"\3757zXZ", "xzcat"},
        {"1 |f colour=g size=s\n-1 |f colour=b size=l\n", "Vowpal Wabbit"},
        {"1 | price:.23 sqft:.25\n", "Vowpal Wabbit"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        refuses(cases[i][0], NULL, cases[i][1]);
    reads("1 | big cat\n2 | dog\n", NULL, "1 big cat|2 dog");
}

Test(delimited, nothing_after_a_gzip_member_is_lost)
{
    char joined[200] = {0};
    size_t size = 0;
    const char *member = contents(put_gzip("data", "1,a\n2,b\n", 8), &size);
    memcpy(joined, member, size);
    expect_text(rows_of(put_bytes("padded", joined, size + 9), NULL, NULL), "1 a|2 b", "");
    snprintf(joined + size, 5, "3,c\n");
    expect_error(rows_of(put_bytes("more", joined, size + 4), NULL, NULL), "other data follows",
                 "");
    memcpy(joined + size, member, size);
    expect_text(rows_of(put_bytes("two", joined, 2 * size), NULL, NULL), "1 a|2 b|1 a|2 b", "");
}

Test(delimited, numbers_with_other_digits_are_other_classes)
{
    static const char *const files[] = {"1,1234567890123456781\n2,1234567890123456782\n3,7\n",
                                        "1,250.1\n2,250.10\n3,401\n4,401.0\n"};
    for (size_t i = 0; i < COUNT(files); i++) {
        const pla_schema *schema = schema_of(files[i], NULL);
        cr_expect_eq(pla_schema_classes(schema), 3);
        cr_expect_not_null(strstr(contents("model", NULL), "\"version\": 2"));
        expect_text(rows_of("train", NULL, schema),
                    i ? "1 250.1|2 250.10|3 401|4 401"
                      : "1 1234567890123456781|2 1234567890123456782|3 7",
                    files[i]);
    }
    expect_text(rows_of(put("test", "1,0.50\n2,1234567890123456782\n"), NULL,
                        schema_of("1,0.5\n2,1234567890123456781\n", NULL)),
                "1 0.5|2 1234567890123456782", "");
}

Test(delimited, labels_come_back_as_first_spelled)
{
    reads("1,+1\n2,1.0\n3,-1\n4,1e0\n", NULL, "1 +1|2 +1|3 -1|4 +1");
    reads("1,big cat\n2,猫\n3,\"a \"\"b\"\", c\"\n4,\"x\r\ny\"\n", NULL,
          "1 big cat|2 猫|3 a \"b\", c|4 x\ny");
    reads("a\tb\ty\n1\t2\tclass 1\n3\t4\tclass 2\n", NULL, "1 2 class 1|3 4 class 2");
    reads("1,None\n2,\"NA\"\n3,Na\n", NULL, "1 None|2 NA|3 Na");
}

Test(delimited, classes_sort_by_value_if_all_are_numbers_and_else_by_bytes)
{
    const pla_schema *schema = schema_of("1,10\n2,9\n3,-2\n", NULL);
    cr_expect_str_eq(pla_schema_class_name(schema, 0), "-2");
    cr_expect_str_eq(pla_schema_class_name(schema, 2), "10");
    schema = schema_of("1,10\n2,9\n3,a\n4,B\n", NULL);
    cr_expect_str_eq(pla_schema_class_name(schema, 0), "10");
    cr_expect_str_eq(pla_schema_class_name(schema, 2), "B");
    cr_expect_null(pla_schema_class_name(schema, 4));
}

Test(delimited, columns_are_chosen_by_name_or_number)
{
    const char *text = "id,y,a,b\n7,cat,1,2\n8,dog,3,4\n";
    reads(text, OPTIONS(.label = "y", .ignore = "id"), "1 2 cat|3 4 dog");
    reads(text, OPTIONS(.label = "2", .ignore = "1, b"), "1 cat|3 dog");
    reads(text, OPTIONS(.ignore = "a,b", .numeric = "id"), "7 cat|8 dog");
    refuses(text, OPTIONS(.numeric = "y"),
            "line 2, column 2 (\"y\"): \"cat\" is not a finite number");
    refuses(text, OPTIONS(.label = "5"), "there is no column \"5\"");
    refuses(text, OPTIONS(.label = "y", .ignore = "2"), "both --label and --ignore");
    refuses("a,a,y\n1,2,b\n", OPTIONS(.ignore = "a"), "2 columns are named");
}

Test(delimited, a_measurement_as_the_label_names_a_likelier_column)
{
    char text[2000] = "kind,a,b\n";
    for (int i = 0; i < 60; i++)
        snprintf(text + strlen(text), 30, "%d,%d,%d.5\n", i % 2, i, i);
    refuses(text, NULL, "column 1 (\"kind\") is likelier: try --label 1");
    refuses(text, OPTIONS(.ignore = "b"), "looks like a measurement or an ID");
}

Test(delimited, missing_values_are_refused_dropped_or_filled_and_counted)
{
    const char *text = "1,2,a\n,4,b\n3,NaN,c\n5,6,\n5,9,b\n";
    refuses(text, NULL, "line 2, column 1: a missing value");
    refuses("1,a\n2,?\n", NULL, "line 2, column 2: the label is missing");
    refuses("a,b,y\n?,1,a\n?,2,b\n", OPTIONS(.missing = PLA_MISSING_MEAN, .numeric = "a"),
            "(\"a\") has no mean");
    refuses("?,1,a\n2,?,b\n", OPTIONS(.missing = PLA_MISSING_DROP), "no rows are left");
    reads(text, OPTIONS(.missing = PLA_MISSING_MEAN), "1 2 a|3 4 b|3 5 c|5 9 b");
    pla_dataset *filled = must_read("data", OPTIONS(.missing = PLA_MISSING_MEAN));
    pla_dataset *dropped = must_read("data", OPTIONS(.missing = PLA_MISSING_DROP));
    cr_expect(pla_dataset_filled(filled) == 2 && pla_dataset_dropped(filled) == 1);
    cr_expect(pla_dataset_filled(dropped) == 0 && pla_dataset_dropped(dropped) == 3);
    cr_expect_eq(pla_dataset_line(dropped, 1), 5);
    cr_expect_eq(pla_schema_classes(pla_dataset_schema(dropped)), 2);
    pla_dataset_free(filled);
    pla_dataset_free(dropped);
}

Test(delimited, broken_files_are_refused_with_place_and_cause)
{
    refuses("", NULL, "data: there are no rows");
    refuses("a,b,y\n# none\n", NULL, "there are no rows");
    refuses("1\n2\n", NULL, "no column is left for features");
    refuses("1,2,a\n3,b\n5,6,a\n", NULL, "line 2: 2 columns, but other rows have 3");
    refuses("1,2,a\n3,4,b,7\n5,6,a\n", NULL, "line 2: 4 columns");
    refuses("1,2,a\n3,4,\"b\n5,6,a\n", NULL, "line 2: a quote is never closed");
    refuses("1,2,a\n3,4,\"b\"c\n", NULL, "line 2: text follows a closing quote");
    refuses("1,2,a\n3,inf,b\n", NULL, "line 2, column 2: \"inf\"");
    refuses("1,2,a\n3,1e999,b\n", NULL, "\"1e999\" is not a finite number");
    refuses("1,2,a\n3,0x10,b\n", NULL, "\"0x10\"");
    refuses("1,2,a\n3,\033[2J,b\n", NULL, "\"\\x1B[2J\"");
    expect_error(rows_of("absent", NULL, NULL), "cannot read absent: No such file", "");
    expect_error(rows_of(".", NULL, NULL), "cannot read .: Is a directory", "");
}

Test(delimited, other_encodings_are_read_only_when_named)
{
    static const char wide[] = "\xFF\xFE\x31\0,\0\xE9\0\n\0";
    refuses("1,caf\xE9\n", NULL, "--encoding");
    refuses("1,a\n", OPTIONS(.encoding = "no such"), "unknown encoding");
    expect_error(rows_of(put_bytes("wide", wide, 10), NULL, NULL), "--encoding UTF-16", "");
    if (strstr(rows_of("wide", OPTIONS(.encoding = "UTF-16"), NULL), "unknown encoding"))
        cr_skip_test("this C library has no converters installed");
    expect_text(rows_of("wide", OPTIONS(.encoding = "UTF-16"), NULL), "1 é", "");
    reads("1,caf\xE9\n", OPTIONS(.encoding = "latin1"), "1 café");
    expect_error(rows_of(put_bytes("wide", wide, 9), OPTIONS(.encoding = "UTF-16"), NULL),
                 "not valid UTF-16", "");
}

Test(delimited, labels_may_come_from_another_file)
{
    static const char *const files[] = {"big cat\ndog\n", "pet\nbig cat\ndog\n",
                                        ",pet\n0,big cat\n1,dog\n"};
    for (size_t i = 0; i < COUNT(files); i++)
        reads("1,2\n3,4\n", OPTIONS(.labels_file = put("y", files[i])), "1 2 big cat|3 4 dog");
    reads("?,2\n3,4\n", OPTIONS(.labels_file = put("y", "a\nb\n"), .missing = PLA_MISSING_DROP),
          "3 4 b");
    refuses("1,2\n3,4\n", OPTIONS(.labels_file = put("y", "0\n1\n0\n")),
            "3 labels, but data has 2");
    refuses("1,2\n3,4\n", OPTIONS(.labels_file = put("y", "label\n1\n")), "1 labels");
    refuses("1,2\n3,4\n", OPTIONS(.labels_file = put("y", "5,1\n6,0\n")), "one column");
}

Test(delimited, gzip_and_standard_input_work_and_a_cut_gzip_is_refused)
{
    const char *text = "1,2,cat\n3,4,dog\n";
    size_t size = 0;
    const char *zipped = contents(put_gzip("data", text, strlen(text)), &size);
    cr_assert_not_null(freopen("data", "rb", stdin));
    expect_text(rows_of("-", NULL, NULL), "1 2 cat|3 4 dog", text);
    for (size_t cut = 2; cut < size; cut++)
        expect_error(rows_of(put_bytes("cut", zipped, cut), NULL, NULL), "cut short", text);
}

Test(delimited, rows_survive_every_position_of_a_buffer_boundary)
{
    enum { ROWS = 6000 };
    for (int shift = 1; shift <= 24; shift++) {
        FILE *file = fopen("data", "wb");
        fprintf(file, "#%*s\r\n", shift, "");
        for (int i = 0; i < ROWS; i++)
            fprintf(file, "%d.25,\"x\r\n\"\"%d\"\r\n", i, i % 2);
        fclose(file);
        pla_dataset *dataset = must_read("data", NULL);
        const pla_data *data = pla_dataset_data(dataset);
        size_t right = 0;
        for (size_t i = 0; i < data->x.rows; i++)
            right += ((const double *)data->x.values)[i] == (double)i + 0.25 &&
                     data->labels[i] == (int)(i % 2) && pla_dataset_line(dataset, i) == 2 + 2 * i;
        cr_expect_eq(right, ROWS);
        pla_dataset_free(dataset);
    }
}

Test(delimited, numbers_of_every_length_equal_the_c_librarys)
{
    static double expected[20000];
    uint64_t state = 1;
    FILE *file = fopen("data", "wb");
    for (size_t i = 0; i < COUNT(expected); i++) {
        char text[32] = "-";
        size_t length = i % 2;
        size_t mark = length + 1 + i / 2 % 10;
        for (size_t end = mark + i / 20 % 12; length < end; length++) {
            state = state * 6364136223846793005U + 1;
            text[length] = (char)(length == mark ? '.' : '0' + (state >> 33) % 10);
        }
        snprintf(text + length, 8, "%s", i % 7 ? "" : "e-3");
        expected[i] = strtod(text, NULL);
        fprintf(file, "\na,%s", text);
    }
    fclose(file);
    pla_dataset *dataset = must_read("data", OPTIONS(.label = "1"));
    cr_assert_eq(pla_dataset_data(dataset)->x.rows, COUNT(expected));
    cr_expect_arr_eq(pla_dataset_data(dataset)->x.values, (const void *)expected, sizeof expected);
    pla_dataset_free(dataset);
}

Test(delimited, numbers_are_correctly_rounded_in_any_rounding_mode)
{
    put("data", "0.3,9007199254740993,4.9e-324,1e-999,a\n");
    fesetround(FE_UPWARD);
    pla_dataset *dataset = must_read("data", NULL);
    cr_expect_eq(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    const double *values = pla_dataset_data(dataset)->x.values;
    cr_expect(values[0] == 0.3 && values[1] == 0x1p53 && values[2] == 0x1p-1074 && values[3] == 0);
    pla_dataset_free(dataset);
}

/* The rules that decide what each column is. */
#include "files.h"

#include <stddef.h>
#include <stdio.h>
#include <string.h>

TestSuite(columns, .init = enter_scratch, .fini = leave_scratch);

/* A letter for each column of the file "data", in the order of pla_column_role. */
static const char *roles_of(const pla_read_options *options)
{
    static char letters[32];
    pla_dataset *dataset = must_read("data", options);
    const pla_schema *schema = pla_dataset_schema(dataset);
    memset(letters, 0, sizeof letters);
    for (size_t j = 0; j < pla_schema_columns(schema); j++)
        letters[j] = "nwL-re#i"[pla_schema_column_role(schema, j + 1)];
    pla_dataset_free(dataset);
    return letters;
}

static void decides(const char *text, const pla_read_options *options, const char *roles)
{
    put("data", text);
    expect_text(roles_of(options), roles, text);
}

/* Row i starts with first + (i * step) % modulus. A fraction and a label follow. */
static void put_sequence(const char *header, int rows, long long first, long long step,
                         long long modulus)
{
    FILE *file = fopen("data", "w");
    fputs(header, file);
    for (int i = 0; i < rows; i++)
        fprintf(file, "%lld,%d.5,%s\n", first + i * step % modulus, i % 7, i % 2 ? "ash" : "elm");
    fclose(file);
}

Test(columns, the_label_is_the_one_named_so_or_else_the_last)
{
    decides("Label,width,grade\n0,2.2,2\n1,5.9,3\n", NULL, "Lnn");
    decides("a,TARGET,b\n0,1,2\n1,0,3\n", NULL, "nLn");
    decides("class,target,b\n0,1,2\n1,0,3\n", NULL, "nnL");
    decides("class,target,b\n0,1,2\n1,0,3\n", OPTIONS(.ignore = "class"), "-Ln");
    decides("label,a,b\n0,1,2\n1,0,3\n", OPTIONS(.label = "b"), "nnL");
}

Test(columns, identifiers_are_left_out_and_other_whole_numbers_stay)
{
    static const struct {
        const char *header;
        int rows;
        long long first, step, modulus;
        const char *roles;
    } cases[] = {
        {"Id,a,y\n", 20, 1, 1, 99, "inL"},
        {"PassengerId,a,y\n", 20, 892, 3, 99, "inL"},
        {"order no,a,y\n", 16, 2427765, 1234567, 7000003, "inL"},
        {"", 20, 0, 1, 99, "#nL"},
        {"n,a,y\n", 20, 1, 7, 20, "#nL"}, /* shuffled */
        {"", 300, 5001, 1, 999, "#nL"},
        {"", 8, 0, 3, 8, "nnL"}, /* consecutive by chance */
        {"store_id,a,y\n", 20, 1, 1, 3, "nnL"},
        {"paid,a,y\n", 16, 2427765, 1234567, 7000003, "nnL"},
        {"", 5, 1, 1, 99, "nnL"},                   /* typed by hand */
        {"", 40, 18, 1, 99, "nnL"},                 /* ages */
        {"", 60, 1960, 1, 99, "nnL"},               /* years */
        {"", 99, 1700000000, 1, 999, "nnL"},        /* seconds */
        {"", 99, 1700000000000, 7919, 9973, "nnL"}, /* milliseconds, in no order */
        {"", 99, 150000, 37000, 800000, "nnL"},     /* prices */
        {"", 99, 30011, 7919, 60013, "nnL"},        /* wages */
        {"", 99, 200003, 1237, 9999999, "nnL"},     /* sorted */
        {"", 200, 0, 37, 256, "nnL"},               /* pixels */
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        put_sequence(cases[i].header, cases[i].rows, cases[i].first, cases[i].step,
                     cases[i].modulus);
        cr_expect_str_eq(roles_of(NULL), cases[i].roles, "case %zu", i);
        cr_expect_str_eq(roles_of(OPTIONS(.numeric = "1")), "nnL", "case %zu", i);
    }
    decides("0,1\n1,1\n2,1\n3,-1\n4,-1\n5,-1\n6,1\n7,1\n8,1\n9,-1\n", NULL, "nL");
}

Test(columns, unnamed_record_numbers_are_refused_with_cures_that_work)
{
    put_sequence("", 16, 2427765, 1234567, 7000003);
    expect_error(rows_of("data", NULL, NULL), "--ignore 1; or use --numeric 1", "");
    cr_expect_str_eq(roles_of(OPTIONS(.ignore = "1")), "-nL");
    cr_expect_str_eq(roles_of(OPTIONS(.numeric = "1")), "nnL");
}

Test(columns, a_passenger_list_needs_only_its_label)
{
    FILE *file = fopen("data", "w");
    fputs("PassengerId,Survived,Name,Sex,Age,Ticket,Cabin,Port\n", file);
    for (int i = 1; i <= 200; i++) {
        fprintf(file, "%d,%d,\"Person, No. %d\",%c,%d,%s%d,", i, i % 2, i, "fm"[i % 3 > 0], i % 60,
                i % 4 ? "" : "PC ", 1000 + 7 * i);
        fprintf(file, i % 5 ? ",S\n" : "C%d,\n", i);
    }
    fclose(file);
    cr_expect_str_eq(roles_of(OPTIONS(.label = "Survived")), "iLiwniiw");
    cr_expect_str_eq(roles_of(OPTIONS(.label = "Survived", .categorical = "Name")), "iLwwniiw");
}

Test(columns, an_empty_column_is_left_out_but_empty_labels_are_refused)
{
    decides("1.79,0,,0.73\n4.56,1,,0.59\n", OPTIONS(.label = "2"), "nLen");
    reads("1.79,0,,0.73\n4.56,1,,0.59\n", OPTIONS(.label = "2"), "1.79 0.73 0|4.56 0.59 1");
    const char *text = "12,1500,3,\n25,2300,-4,\n31,1200,7,\n44,5400,-2,\n";
    refuses(text, NULL, "the empty column after it");
    decides(text, OPTIONS(.categorical = "3"), "nnL");
    decides("12,1500,0,\n25,2300,1,\n31,1200,0,\n44,5400,1,\n", NULL, "nnL");
}

Test(columns, all_that_cannot_be_told_are_named_at_once)
{
    const char *text = "a,b,c,d,y\n1,2,$5,0.5,p\n2,x,$7,0.5,q\noops,4,$9,0.5,p\n";
    refuses(text, NULL, "line 4, column 1 (\"a\"): \"oops\"");
    refuses(text, NULL, "line 3, column 2 (\"b\"): \"x\"");
    refuses(text, NULL, "\"$5\" has a unit");
    refuses(text, NULL, "--ignore 1-3; or mend the file, or use --categorical 1-3");
    decides(text, OPTIONS(.ignore = "1-3"), "---nL");
    decides(text, OPTIONS(.categorical = "1-3"), "wwwnL");
    refuses("0.5,p\n-,q\n-,p\n-,q\n", NULL, "\"-\" is not a finite number");
    refuses("0.5,p\ntrue,q\n", NULL, "\"true\" is not a finite number");
}

Test(columns, a_word_counts_however_late_it_comes)
{
    for (int stray = 0; stray < 2; stray++) {
        FILE *file = fopen("data", "w");
        for (int i = 0; i < 20000; i++)
            fprintf(file, "%d.5,%s,%d\n", i % 9, i == 19000 ? "late" : stray ? "3" : "", i % 2);
        fclose(file);
        if (stray)
            expect_error(rows_of("data", NULL, NULL), "line 19001, column 2: \"late\"", "");
        else
            cr_expect_str_eq(roles_of(NULL), "nwL");
    }
}

Test(columns, a_last_column_that_starts_empty_needs_a_name)
{
    for (int named = 0; named < 2; named++) {
        FILE *file = fopen("data", "w");
        fputs(named ? "class,x,note\n" : "", file);
        for (int i = 0; i < 300; i++)
            fprintf(file, "%d,0.5,%s\n", i % 2, i == 250 ? "late" : "");
        fclose(file);
        if (named)
            cr_expect_str_eq(roles_of(NULL), "Lnw");
        else
            expect_error(rows_of("data", OPTIONS(.label = "1"), NULL), "name it in a header", "");
    }
}

Test(columns, lists_take_ranges_of_numbers_or_names)
{
    const char *text = "a,b,c-d,e,f\n1,2,3,4,0\n5,6,7,8,1\n";
    decides(text, OPTIONS(.ignore = "1-2,4"), "--n-L");
    decides(text, OPTIONS(.ignore = "c-d"), "nn-nL");
    decides(text, OPTIONS(.ignore = "b - c-d"), "n--nL");
    decides(text, OPTIONS(.label = "1", .categorical = "2-", .ignore = "e"), "Lww-w");
    refuses(text, OPTIONS(.ignore = "3-2"), "runs backwards");
    refuses(text, OPTIONS(.ignore = "3-9"), "no column \"3-9\"");
    refuses(text, OPTIONS(.numeric = "1-2", .categorical = "b"),
            "both --numeric and --categorical");
    refuses(text, OPTIONS(.ignore = "1-"), "no column for the label");
}

Test(columns, options_of_the_shorter_size_are_read_without_what_follows)
{
    struct shorter {
        size_t size;
        const char *texts[4];
        pla_header header;
        pla_missing missing;
        char delimiter;
    };
    pla_read_options options;
    size_t fields = offsetof(struct shorter, delimiter) + 1;
    memset(&options, 0xAB, sizeof options);
    pla_read_options_init(&options, sizeof(struct shorter));
    memset((char *)&options + fields, 0xAB, sizeof options - fields);
    options.label = "1";
    reads("a,1\nb,2\n", &options, "1 a|2 b");
    options.size = sizeof options + 8;
    refuses("a,1\nb,2\n", &options, "PLA_READ_OPTIONS_INIT");
    pla_read_options_init(&options, sizeof options);
    reads("1,a\n2,b\n", &options, "1 a|2 b");
}

/* However rows are read (on threads, through a spool, from several files), they are the same. */
#include "files.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

TestSuite(streams, .init = enter_scratch, .fini = leave_scratch);

/* Enough for several pieces, batches and pages. */
enum { ROWS = 150000 };

typedef void row_fn(FILE *out, unsigned row);

static unsigned mixed(unsigned row, unsigned range)
{
    uint64_t bits = (row + 1) * 0x9E3779B97F4A7C15U;
    return (unsigned)(((bits ^ bits >> 29) * 0xBF58476D1CE4E5B9U >> 33) % range);
}

static const char *write_rows(const char *path, const char *header, row_fn *write, unsigned first,
                              unsigned end)
{
    FILE *out = fopen(path, "w");
    cr_assert(out);
    fputs(header, out);
    for (unsigned row = first; row < end; row++)
        write(out, row);
    cr_assert_eq(fclose(out), 0);
    return path;
}

/* What a dataset holds, or the error. */
typedef struct digest {
    char text[1200];
    size_t batches;
} digest;

static uLong add_row(uLong sum, const pla_data *batch, size_t i)
{
    const pla_matrix *x = &batch->x;
    size_t start = x->starts ? x->starts[i] : i * x->features;
    size_t count = x->starts ? x->starts[i + 1] - start : x->features;
    sum = crc32(sum, (const Bytef *)((const double *)x->values + start),
                (uInt)(count * sizeof(double)));
    if (x->starts)
        sum = crc32(sum, (const Bytef *)(x->columns + start), (uInt)(count * sizeof(uint32_t)));
    return crc32(sum, (const Bytef *)&batch->labels[i], sizeof(int32_t));
}

static uLong schema_sum(const pla_schema *schema)
{
    pla_model *model = NULL;
    char *text = NULL;
    size_t length = 0;
    cr_assert_eq(pla_model_create(pla_schema_features(schema), pla_schema_classes(schema), NULL,
                                  NULL, NULL, &model, NULL),
                 PLA_OK);
    cr_assert_eq(pla_model_save_text(model, schema, &text, &length, NULL), PLA_OK);
    uLong sum = crc32(0, (const Bytef *)text, (uInt)length);
    pla_model_text_free(text);
    pla_model_free(model);
    return sum;
}

static digest digest_of(const char *const *paths, size_t count, pla_read_options options,
                        const pla_schema *known)
{
    digest found = {0};
    pla_dataset *data = NULL;
    pla_error error;
    pla_data batch = {0};
    uLong sum = 0;
    pla_status status = pla_dataset_read_files(paths, count, &options, known, NULL, &data, &error);
    /* Twice, where a second pass is allowed. */
    for (int passes = known ? 1 : 2; !status && passes; passes -= !batch.x.rows) {
        status = pla_dataset_next(data, &batch, &error);
        found.batches += batch.x.rows && passes == 1;
        for (size_t i = 0; !status && i < batch.x.rows; i++)
            sum = add_row(sum, &batch, i);
    }
    if (status)
        snprintf(found.text, sizeof found.text, "error: %s", error.message);
    else
        snprintf(found.text, sizeof found.text,
                 "%zu rows, %zu features, %zu dropped, %zu filled, %zu unseen, %lx %lx",
                 pla_dataset_rows(data), pla_schema_features(pla_dataset_schema(data)),
                 pla_dataset_dropped(data), pla_dataset_filled(data), pla_dataset_unseen(data), sum,
                 schema_sum(pla_dataset_schema(data)));
    pla_dataset_free(data);
    return found;
}

/* The plainest reading must mention `part`, and the others must equal it. */
static digest all_agree(const char *path, const pla_read_options *given, const pla_schema *known,
                        const char *part)
{
    pla_read_options options = *given;
    const digest plain = digest_of(&path, 1, options, known);
    cr_expect(strstr(plain.text, part), "%s lacks %s", plain.text, part);
    options.threads = 3;
    cr_expect_str_eq(digest_of(&path, 1, options, known).text, plain.text);
    options.storage = known ? PLA_STORAGE_ONCE : PLA_STORAGE_SPOOL;
    const digest batched = digest_of(&path, 1, options, known);
    cr_expect_str_eq(batched.text, plain.text);
    cr_expect(batched.batches > 1 || strncmp(plain.text, "error", 5) == 0);
    return plain;
}

#define PEOPLE "n,token,size,hue,note,label\n"

/* A shuffled counter, an identifier, gaps, a category with late values, and quoted line breaks. */
static void person(FILE *out, unsigned row)
{
    static const char *const hues[] = {"red", "green", "?", "7", "blue"};
    static const char *const notes[] = {"\"a\r\nb\"", "\"\n\n\"\"c,\n\"", "d"};
    static const char *const labels[] = {"2", "10", "2.0", "1"};
    bool late = row > ROWS / 2;
    fprintf(out, "%u,t%08x-%x,", row * 7919 % ROWS, mixed(row, ~0U), row);
    fprintf(out, mixed(row, 101) ? "%u.5," : "NA,", mixed(row, 97));
    fprintf(out, "%s,%s,%s\n", hues[mixed(row, late ? 5 : 3)], notes[mixed(row, 47) % 3],
            mixed(row, 1009) ? labels[mixed(row, 31) % (late ? 4 : 2)] : "?");
}

Test(streams, a_table_is_the_same_however_it_is_read)
{
    write_rows("all", PEOPLE, person, 0, ROWS);
    all_agree("all", OPTIONS(.missing = PLA_MISSING_DROP), NULL, " 8 features");
    all_agree("all", OPTIONS(.missing = PLA_MISSING_AUTO), NULL, "a missing value");
    const pla_read_options *mean = OPTIONS(.missing = PLA_MISSING_MEAN);
    const digest whole = all_agree("all", mean, NULL, " 9 features");

    const char *paths[] = {put("none", PEOPLE), write_rows("a", PEOPLE, person, 0, 1000), "none",
                           write_rows("b", "", person, 1000, ROWS), put("empty", "")};
    cr_expect_str_eq(digest_of(paths, COUNT(paths), *mean, NULL).text, whole.text);
    pla_read_options spooled = *OPTIONS(.missing = PLA_MISSING_MEAN, .storage = PLA_STORAGE_SPOOL);
    cr_expect_str_eq(digest_of(paths, COUNT(paths), spooled, NULL).text, whole.text);
}

static void pair_row(FILE *out, unsigned row)
{
    fprintf(out, "%d%s %u:0.%u %u:1\n", mixed(row, 2) ? 1 : -1, row == ROWS - 9 ? " 0:2" : "",
            1 + mixed(row, 5), mixed(row, 999), 6 + row / 1000);
}

Test(streams, libsvm_takes_its_base_and_width_from_all_the_rows)
{
    write_rows("all", "", pair_row, 0, ROWS);
    all_agree("all", OPTIONS(.threads = 1), NULL, " 156 features");
    all_agree("all", OPTIONS(.threads = 1), schema_of("1 1:1\n-1 9:1\n", NULL), " 9 features");
    all_agree("all", OPTIONS(.threads = 1), schema_of("1,2,1\n2,1,-1\n", NULL), "could count");
}

static void sparse_arff_row(FILE *out, unsigned row)
{
    fprintf(out, "{0 0.%u%s%s}\n", mixed(row, 999), mixed(row, 5) ? "" : ",1 q",
            row % 3 ? "" : ",2 y");
}

Test(streams, sparse_arff_keeps_its_omitted_values)
{
    write_rows("all", "@attribute a real\n@attribute b {p,q}\n@attribute c {x,y}\n@data\n",
               sparse_arff_row, 0, ROWS);
    all_agree("all", OPTIONS(.threads = 1), NULL, " 3 features");
}

static void coloured(FILE *out, unsigned row)
{
    fprintf(out, "0.%u,%s,%s\n", mixed(row, 999), row % 50000 == 49999 ? "pink" : "red",
            row % 3 ? "no" : "yes");
}

static void features_only(FILE *out, unsigned row)
{
    fprintf(out, "0.%u\n", mixed(row, 999));
}

static void label_only(FILE *out, unsigned row)
{
    fprintf(out, "%u\n", mixed(row, 3));
}

Test(streams, rows_to_evaluate_need_no_spool)
{
    write_rows("all", "", coloured, 0, ROWS);
    setenv("TMPDIR", "absent", 1);
    all_agree("all", OPTIONS(.threads = 1), schema_of("1.5,red,no\n2,blue,yes\n", NULL),
              " 3 unseen");
}

Test(streams, labels_from_a_file_stay_with_their_rows)
{
    write_rows("x", "", features_only, 0, 3 * ROWS);
    write_rows("y", "kind\n", label_only, 0, 3 * ROWS);
    all_agree("x", OPTIONS(.labels_file = "y"), NULL, "450000 rows");
}

static const char *odd_row;

static void odd_in_the_middle(FILE *out, unsigned row)
{
    if (row == 100000)
        fputs(odd_row, out);
    else
        fprintf(out, row == 140000 && *odd_row == '!' ? "1\n" : "%u,%u,a%u\n", mixed(row, 999),
                mixed(row, 7), row % 2);
}

Test(streams, the_first_fault_is_the_same_however_a_file_is_read)
{
    static const char *const cases[][2] = {
        {"!,2\n", "line 100001: 2 columns"},
        {"1,\"2,a0\n", "line 100001: a quote is never closed"},
        {"1,two,a0\n", "line 100001, column 2: \"two\""},
        {"1,2,?\n", "line 100001, column 3: the label is missing"},
        {"1,2.5,a0\n1,\"2,5\",a0\n", "line 100002, column 2: \"2,5\" has a decimal comma"},
        {"# a \"comment\n1,2,a\"0\n", "150000 rows"},
    };
    for (size_t k = 0; k < COUNT(cases); k++) {
        odd_row = cases[k][0];
        all_agree(write_rows("all", "", odd_in_the_middle, 0, ROWS), OPTIONS(.threads = 1), NULL,
                  cases[k][1]);
    }
}

Test(streams, a_last_row_of_totals_is_found_on_threads)
{
    odd_row = "Total,9,a0\n";
    all_agree(write_rows("all", "", odd_in_the_middle, 0, 100001), OPTIONS(.threads = 1), NULL,
              "line 100001: this looks like a row of totals");
}

enum { MANY_ROWS = 1200000 };
static unsigned different;

static void account(FILE *out, unsigned row)
{
    fprintf(out, "%" PRIu64 ",0.5,%u\n", (uint64_t)row * 1000003 % different, row % 2);
}

Test(streams, values_are_counted_exactly_on_disk)
{
    const pla_read_options spooled = *OPTIONS(.storage = PLA_STORAGE_SPOOL);
    for (different = MANY_ROWS / 2; different <= MANY_ROWS / 2 + 1; different++) {
        const char *path = write_rows("all", "id,x,y\n", account, 0, MANY_ROWS);
        const digest found = digest_of(&path, 1, spooled, NULL);
        cr_expect(strstr(found.text, different == MANY_ROWS / 2 ? " 2 features" : " 1 features"),
                  "%s", found.text);
    }
}

static const char *joined(const char *first, const char *second)
{
    static digest found;
    found = digest_of((const char *[]){put("a", first), put("b", second)}, 2,
                      *OPTIONS(.threads = 1), NULL);
    return found.text;
}

Test(streams, files_that_disagree_are_named)
{
    const char *first = "x,y,label\n1,2,p\n3,4,q\n";
    expect_error(joined(first, "x,label\n1,p\n"), "b: 2 columns, but a has 3", "");
    expect_error(joined(first, "y,x,label\n1,2,p\n"), "b: column 1 (\"y\") is named \"x\" in a",
                 "");
    expect_error(joined(first, "Access,denied\n"), "b: 2 columns, but a has 3", "");
    expect_error(joined("x,z,label\n", first), "b: column 2 (\"y\") is named \"z\" in a", "");
    expect_error(joined(first, "1 1:2\n"), "b: this is LIBSVM, but a is a table", "");
    expect_error(joined(first, "5,6,p\n7,?,q\n"), "line 2 of b, column 2 (\"y\"): a missing", "");
    expect_error(joined("x,y,label\n1,2,p\n3,?,q\n", first), "line 3 of a, column 2", "");
}

Test(streams, each_file_has_its_own_dialect)
{
    const char *all = put("all", "x,label\n0.5,p\n1.5,q\n2.5,p\n3.5,q\n");
    cr_expect_str_eq(joined("x;label\n0,5;p\n1,5;q\n", "x\tlabel\r\n2.5\tp\r\n3.5\tq\r\n"),
                     digest_of(&all, 1, *OPTIONS(.threads = 1), NULL).text);
}

/* Public files, byte for byte as they are found. */
#include "files.h"

#include <stdlib.h>
#include <unistd.h>

static void enter_data(void)
{
    const char *folder = getenv("PLA_TEST_DATA");
    if (!folder || chdir(folder) != 0)
        cr_skip_test("PLA_TEST_DATA names no folder");
}

Test(real_files, load_with_their_shapes)
{
    static const struct {
        const char *path;
        size_t rows, features, classes;
        const char *label, *ignore;
    } files[] = {
        {"classic/lihang_2-1.txt", 3, 2, 2, NULL, NULL},
        {"classic/iris.data", 150, 4, 3, NULL, NULL},
        {"classic/sonar.csv", 208, 60, 2, NULL, NULL},
        {"classic/wdbc.data", 569, 30, 2, "2", "1"},
        {"classic/banknote_authentication.csv", 1372, 4, 2, NULL, NULL},
        {"classic/spambase.data", 4601, 57, 2, NULL, NULL},
        {"course/hw1_15_train.dat", 400, 4, 2, NULL, NULL},
        {"course/hw1_18_train.dat", 500, 4, 2, NULL, NULL},
        {"course/hw1_18_test.dat", 500, 4, 2, NULL, NULL},
        {"course/2020_hw1_train.dat", 100, 10, 2, NULL, NULL},
        {"libsvm/heart_scale", 270, 13, 2, NULL, NULL},
        {"libsvm/a9a", 32561, 123, 2, NULL, NULL},
        {"libsvm/w1a", 2477, 300, 2, NULL, NULL},
        {"libsvm/sofia_demo.train", 1000, 47697, 2, NULL, NULL},
        {"libsvm/sofia_demo.test", 1000, 109621, 2, NULL, NULL},
        {"untidy/wdbc_kaggle.csv", 569, 30, 2, "diagnosis", "id"},
        {"untidy/wdbc_kaggle.csv", 569, 30, 2, "diagnosis", NULL},
        {"classic/agaricus-lepiota.data", 8124, 117, 2, "1", NULL},
        {"untidy/penguins_na.csv", 150, 7, 3, "species", NULL},
        {"untidy/letters_bom.csv", 50, 16, 2, NULL, NULL},
        {"untidy/penguins_na.csv", 150, 4, 3, "species", "gender"},
        {"untidy/iris_deccomma_train.txt", 120, 4, 3, NULL, NULL},
        {"untidy/iris_deccomma_test.txt", 30, 4, 3, NULL, NULL},
        {"untidy/semicolon_blankline.csv", 258, 3, 2, NULL, NULL},
        {"untidy/two_labels_plus.txt", 2000, 3, 2, NULL, "5"},
        {"untidy/breast-cancer-wisconsin.data", 699, 9, 2, NULL, "1"},
        {"formats/svmlight/svmlight_classification.txt", 6, 21, 4, NULL, NULL},
    };
    enter_data();
    for (size_t i = 0; i < COUNT(files); i++) {
        pla_dataset *dataset =
            must_read(files[i].path, OPTIONS(.label = files[i].label, .ignore = files[i].ignore,
                                             .missing = PLA_MISSING_MEAN));
        const pla_matrix *x = &pla_dataset_data(dataset)->x;
        size_t classes = pla_schema_classes(pla_dataset_schema(dataset));
        cr_expect(x->rows == files[i].rows && x->features == files[i].features &&
                      classes == files[i].classes,
                  "%s: %zu x %zu, %zu classes", files[i].path, x->rows, x->features, classes);
        pla_dataset_free(dataset);
    }
}

Test(real_files, give_their_values)
{
    static const char *const files[][3] = {
        {"csv-spectrum/comma_in_quotes.csv", "1,2,3", "8123 Anytown, WW"},
        {"csv-spectrum/escaped_quotes.csv", NULL, "1 ha \"ha\" ha|3 4"},
        {"csv-spectrum/json.csv", NULL, "1 {\"type\": \"Point\", \"coordinates\": [102.0, 0.5]}"},
        {"csv-spectrum/newlines.csv", "1", "2 3|5 6|8 9"},
        {"csv-spectrum/newlines_crlf.csv", "1", "2 3|5 6|8 9"},
        {"csv-spectrum/quotes_and_newlines.csv", NULL, "1 ha \n\"ha\" \nha|3 4"},
        {"csv-spectrum/simple.csv", NULL, "1 2 3"},
        {"csv-spectrum/simple_crlf.csv", NULL, "1 2 3"},
        {"csv-spectrum/utf8.csv", NULL, "1 2 3|4 5 ʤ"},
        {"npy/data_float32_2x3_corder.npy", NULL, "0 1 2|3 4 5"},
        {"npy/data_float64_2x3_corder.npy", NULL, "0 1 2|3 4 5"},
        {"npy/data_float32_2x3_forder.npy", NULL, "0 2 4|1 3 5"},
        {"npy/data_float64_2x3_forder.npy", NULL, "0 2 4|1 3 5"},
    };
    enter_data();
    cr_assert_eq(chdir("formats"), 0);
    for (size_t i = 0; i < COUNT(files); i++)
        expect_text(rows_of(files[i][0],
                            OPTIONS(.ignore = files[i][1], .label = i ? NULL : "city",
                                    .numeric = i ? "1" : NULL),
                            NULL),
                    files[i][2], files[i][0]);
    static const char *const cubes[] = {
        "npy/example_f64_big_endian_fortran.npy", "npy/example_f64_big_endian_standard.npy",
        "npy/example_f64_little_endian_fortran.npy", "npy/example_f64_little_endian_standard.npy"};
    for (size_t i = 0; i < COUNT(cubes); i++)
        expect_text(rows_of(cubes[i], OPTIONS(.label = "12"), NULL),
                    "0 1 2 3 4 5 6 7 8 9 10 11|12 13 14 15 16 17 18 19 20 21 22 23", cubes[i]);
}

Test(real_files, are_refused_with_their_causes)
{
    static const char *const files[][2] = {
        {"classic/wdbc.data", "try --label 2"},
        {"untidy/wdbc_kaggle.csv", "column 2 (\"diagnosis\")"},
        {"untidy/penguins_na.csv", "column 1 (\"species\")"},
        {"untidy/breast-cancer-wisconsin.data", "--ignore 1; or use --numeric 1"},
        {"formats/csv-spectrum/empty.csv", "line 2, column 2 (\"b\"): a missing value"},
        {"formats/csv-spectrum/empty_crlf.csv", "line 2, column 2 (\"b\"): a missing value"},
        {"formats/svmlight/svmlight_invalid.txt", "\"python\""},
        {"formats/svmlight/svmlight_invalid_order.txt", "must ascend"},
        {"formats/svmlight/svmlight_multilabel.txt", "several labels"},
        {"formats/npy/py3-objarr.npy", "pickled"},
        {"formats/npy/structured.npy", "record array"},
        {"formats/npy/nans_inf.npy", "--labels"},
        {"formats/npy/python3.npy", "--labels"},
        {"formats/npy/win64python2.npy", "--labels"},
    };
    enter_data();
    expect_error(rows_of("classic/wdbc.data", OPTIONS(.label = "2"), NULL), "--ignore 1", "");
    expect_error(rows_of("untidy/breast-cancer-wisconsin.data", OPTIONS(.ignore = "1"), NULL),
                 "line 24, column 7: a missing value", "");
    for (size_t i = 0; i < COUNT(files); i++)
        expect_error(rows_of(files[i][0], NULL, NULL), files[i][1], files[i][0]);
}

#include "files.h"

#include "io/output.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

TestSuite(arrays, .init = enter_scratch, .fini = leave_scratch);

static const char *put_npy(const char *path, int version, const char *type, const char *order,
                           const char *shape, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wb");
    char header[128];
    int length = version == 1 ? 118 : 116;
    snprintf(header, sizeof header, "{'descr': %s, 'fortran_order': %s, 'shape': %s}", type, order,
             shape);
    fprintf(file, "\x93NUMPY%c%c%c%c", version, 0, length, 0);
    fwrite("\0", 1, version == 1 ? 0 : 2, file);
    fprintf(file, "%-*s\n", length - 1, header);
    fwrite(bytes, 1, size, file);
    fclose(file);
    return path;
}

/* A plain file is mapped and a compressed one streamed, so both are tried. */
static void both_read(const char *path, const pla_read_options *options, const char *rows)
{
    size_t size = 0;
    const char *bytes = contents(path, &size);
    expect_text(rows_of(path, options, NULL), rows, bytes + 12);
    expect_text(rows_of(put_gzip("zipped", bytes, size), options, NULL), rows, bytes + 12);
}

static void both_refuse(const char *path, const char *part)
{
    size_t size = 0;
    const char *bytes = contents(path, &size);
    expect_error(rows_of(path, NULL, NULL), part, path);
    expect_error(rows_of(put_gzip("zipped", bytes, size), NULL, NULL), part, path);
}

Test(arrays, every_type_is_read_in_both_byte_orders_and_every_version)
{
    static const struct {
        const char *type;
        uint64_t feature, label;
        const char *row;
        pla_type kept;
    } cases[] = {
        {"b1", 1, 0, "1 0", PLA_U8},
        {"u1", 200, 7, "200 7", PLA_U8},
        {"i1", 0xFE, 0xFF, "-2 -1", PLA_I8},
        {"u2", 0xFFFE, 258, "65534 258", PLA_F32},
        {"i2", 0xFFFE, 258, "-2 258", PLA_F32},
        {"u4", 0xFFFFFFFE, 1, "4294967294 1", PLA_F64},
        {"i4", 0xFFFFFFFE, 1, "-2 1", PLA_F64},
        {"u8", 1ULL << 40, UINT64_MAX, "1099511627776 18446744073709551615", PLA_F64},
        {"i8", UINT64_MAX, UINT64_MAX, "-1 -1", PLA_F64},
        {"f2", 0xBE00, 0x3C00, "-1.5 1", PLA_F16},
        {"f2", 0x0200, 0, "3.0517578125e-05 0", PLA_F16},
        {"f4", 0xBFC00000, 0x3F800000, "-1.5 1", PLA_F32},
        {"f8", 0xBFF8ULL << 48, 0x3FF0ULL << 48, "-1.5 1", PLA_F64},
    };
    for (size_t i = 0; i < 2 * COUNT(cases); i++) {
        size_t k = i / 2;
        size_t size = (size_t)(cases[k].type[1] - '0');
        unsigned char bytes[16];
        char type[8];
        for (size_t at = 0; at < size; at++) {
            size_t shift = 8 * (i % 2 ? size - 1 - at : at);
            bytes[at] = (unsigned char)(cases[k].feature >> shift);
            bytes[size + at] = (unsigned char)(cases[k].label >> shift);
        }
        snprintf(type, sizeof type, "'%c%s'", i % 2 ? '>' : '<', cases[k].type);
        both_read(put_npy("x", (int)(1 + i % 3), type, "False", "(1, 2)", bytes, 2 * size), NULL,
                  cases[k].row);
        pla_dataset *dataset = must_read("x", NULL);
        cr_expect_eq(pla_dataset_data(dataset)->x.type, cases[k].kept, "%s", type);
        pla_dataset_free(dataset);
    }
}

Test(arrays, further_dimensions_flatten_alike_in_both_orders)
{
    const pla_read_options *options = OPTIONS(.labels_file = "y");
    const char *rows = "1 2 3 4 5 6 8|7 8 9 10 11 12 9";
    put_npy("y", 1, "'|u1'", "False", "(2,)", "\10\11", 2);
    both_read(put_npy("x", 1, "'|u1'", "False", "(2, 2, 3)", "\1\2\3\4\5\6\7\10\11\12\13\14", 12),
              options, rows);
    both_read(put_npy("x", 1, "'|u1'", "True", "(2, 2, 3)", "\1\7\4\12\2\10\5\13\3\11\6\14", 12),
              options, rows);
    both_refuse("x", "--labels");
}

Test(arrays, idx_is_read_with_its_labels)
{
    put_bytes("y", "\0\0\x08\1\0\0\0\2\5\3", 10);
    both_read(put_bytes("x", "\0\0\x0B\3\0\0\0\2\0\0\0\1\0\0\0\2\0\1\1\0\xFF\xFF\0\4", 24),
              OPTIONS(.labels_file = "y"), "1 256 5|-1 4 3");
}

Test(arrays, any_column_may_be_the_label_or_ignored)
{
    put_npy("x", 1, "'|u1'", "False", "(2, 3)", "\1\2\3\4\5\6", 6);
    both_read("x", OPTIONS(.label = "1"), "2 3 1|5 6 4");
    both_read("x", OPTIONS(.label = "2"), "1 3 2|4 6 5");
    both_read("x", OPTIONS(.ignore = "1"), "2 3|5 6");
    expect_text(stream_of("x", NULL, schema_of("1,2,3\n3,4,6\n", NULL)), "1 2|4 5", "");
}

static const char *put_floats(const float *values, size_t rows, size_t columns)
{
    FILE *file = fopen("x", "wb");
    pla_write_npy_header(file, PLA_F32, rows, columns);
    fwrite(values, sizeof *values, rows * columns, file);
    fclose(file);
    return "x";
}

Test(arrays, nan_is_missing_and_infinity_is_an_error)
{
    both_refuse(put_floats((float[]){1, 0, INFINITY, 1}, 2, 2),
                "row 2, column 1: the value is infinite");
    both_refuse(put_floats((float[]){1, 0, NAN, 1, 0, 1, 0, 0, 5, NAN}, 5, 2),
                "row 2, column 1: a missing");
    both_read("x", OPTIONS(.missing = PLA_MISSING_DROP), "1 0|0 1|0 0");
    both_read("x", OPTIONS(.missing = PLA_MISSING_MEAN), "1 0|0.333333333333333 1|0 1|0 0");
}

Test(arrays, a_native_array_is_used_where_it_lies)
{
    pla_dataset *dataset = must_read(put_floats((float[]){1, 0, 2, 1}, 2, 2), NULL);
    int file = open("x", O_WRONLY);
    cr_assert_eq(pwrite(file, &(float){9}, sizeof(float), 128), sizeof(float));
    close(file);
    cr_expect_eq(*(const float *)pla_dataset_data(dataset)->x.values, 9);
    pla_dataset_free(dataset);
}

Test(arrays, float16_and_int8_are_used_where_they_lie)
{
    for (size_t size = 1; size <= 2; size++) {
        const char *type = size == 1 ? "'|i1'" : "'<f2'";
        put_npy("x", 1, type, "False", "(2, 2)", "\0\0\0\74\0\0\0\0", 4 * size);
        pla_dataset *dataset = must_read("x", NULL);
        int file = open("x", O_WRONLY);
        cr_assert_eq(pwrite(file, "\7", 1, lseek(file, -4 * (off_t)size, SEEK_END)), 1);
        close(file);
        cr_expect_eq(*(const uint8_t *)pla_dataset_data(dataset)->x.values, 7, "%s", type);
        pla_dataset_free(dataset);
    }
}

Test(arrays, float16_has_missing_and_infinite_values)
{
    both_refuse(put_npy("x", 1, "'<f2'", "False", "(2, 2)", "\0\74\0\0\0\374\0\74", 8),
                "row 2, column 1: the value is infinite");
    both_refuse(put_npy("x", 1, "'<f2'", "False", "(3, 2)", "\0\74\0\0\1\174\0\74\0\302\0\74", 12),
                "row 2, column 1: a missing");
    both_read("x", OPTIONS(.missing = PLA_MISSING_DROP), "1 0|-3 1");
    both_read("x", OPTIONS(.missing = PLA_MISSING_MEAN), "1 0|-1 1|-3 1");
}

Test(arrays, a_row_counter_is_left_out_wherever_it_lies)
{
    for (size_t counter = 0; counter < 3; counter++) {
        float values[8][4];
        for (size_t i = 0; i < 8; i++)
            for (size_t j = 0, feature = 5; j < 4; j++)
                values[i][j] = (float)(j == counter ? i : j == 3 ? i % 2 : feature++);
        both_read(put_floats(*values, 8, 4), NULL,
                  "5 6 0|5 6 1|5 6 0|5 6 1|5 6 0|5 6 1|5 6 0|5 6 1");
    }
}

Test(arrays, a_column_may_be_a_category_or_empty)
{
    put_floats((float[]){7, NAN, 0.5f, 0, 9, NAN, 2, 1}, 2, 4);
    both_read("x", NULL, "7 0.5 0|9 2 1");
    both_read("x", OPTIONS(.categorical = "1"), "1 0 0.5 0|0 1 2 1");
}

Test(arrays, long_integer_labels_stay_apart)
{
    const int64_t values[] = {1, 1234567890123456781, 2, 1234567890123456782};
    both_read(put_npy("x", 1, "'=i8'", "False", "(2, 2)", values, sizeof values), NULL,
              "1 1234567890123456781|2 1234567890123456782");
}

Test(arrays, a_float_label_is_spelled_shortest_and_matches_a_longer_spelling)
{
    both_read(put_floats((float[]){1, 0.1f, 2, 0.7f}, 2, 2), NULL, "1 0.1|2 0.7");
    expect_text(rows_of("x", NULL, schema_of("1,0.10000000149011612\n2,0.7\n", NULL)),
                "1 0.10000000149011612|2 0.7", "");
}

Test(arrays, false_headers_and_other_types_are_refused)
{
    static const char *const cases[][3] = {
        {"'|O'", "(2, 2)", "pickled"},
        {"[('a', '<i4')]", "(1,)", "record array"},
        {"'<c8'", "(2, 2)", "\"<c8\" cannot be read"},
        {"'|u1'", "()", "no rows"},
        {"'|u1'", "(2, -2)", "no valid order and shape"},
        {"'|u1'", "(1, 3)", "goes on after"},
        {"'<f8'", "(2000000000, 100000000)", "cut short"},
        {"'|u1'", "(1, 4294967296, 4294967296)", "past the limits"},
        {"'|u1'", "(99999999999999999999999, 2)", "past the limits"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        const char *part = sizeof(size_t) < 8 && i == 6 ? "past the limits" : cases[i][2];
        both_refuse(put_npy("x", 1, cases[i][0], "False", cases[i][1], "abcd", 4), part);
    }
}

Test(arrays, an_array_cut_anywhere_is_refused)
{
    char whole[200];
    size_t size = 0;
    const char *bytes = contents(put_floats((float[]){1, 0, 2, 1}, 2, 2), &size);
    memcpy(whole, bytes, size);
    for (size_t cut = 6; cut < size; cut++)
        both_refuse(put_bytes("cut", whole, cut), "cut short");
}

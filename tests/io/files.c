#include "files.h"

#include "core/base/element.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static char folder[] = "/tmp/pla-io-XXXXXX";
static char rendering[1 << 12];
static pla_schema *last_schema;

void enter_scratch(void)
{
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static size_t visit_files(bool remove_them)
{
    size_t count = 0;
    DIR *listing = opendir(".");
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        count++;
        if (remove_them)
            remove(entry->d_name);
    }
    if (listing)
        closedir(listing);
    return count;
}

size_t count_files(void)
{
    return visit_files(false);
}

void leave_scratch(void)
{
    pla_schema_free(last_schema);
    if (chdir(folder) == 0)
        visit_files(true);
    rmdir(folder);
}

const char *put_bytes(const char *path, const void *bytes, size_t size)
{
    remove(path);
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}

const char *put(const char *path, const char *text)
{
    return put_bytes(path, text, strlen(text));
}

const char *put_gzip(const char *path, const void *bytes, size_t size)
{
    gzFile file = gzopen(path, "wb");
    cr_assert(file && gzwrite(file, bytes, (unsigned)size) == (int)size && gzclose(file) == Z_OK);
    return path;
}

const char *contents(const char *path, size_t *size)
{
    static char bytes[1 << 16];
    FILE *file = fopen(path, "rb");
    cr_assert_not_null(file, "%s", path);
    size_t count = fread(bytes, 1, sizeof bytes - 1, file);
    fclose(file);
    bytes[count] = '\0';
    if (size)
        *size = count;
    return bytes;
}

static double entry(const pla_matrix *x, size_t row, size_t feature)
{
    size_t at = row * (x->stride ? x->stride : x->features) + feature;
    if (x->starts) {
        for (at = x->starts[row]; at < x->starts[row + 1] && x->columns[at] != feature;)
            at++;
        if (at == x->starts[row + 1])
            return 0;
    }
    return value_at(x->type, x->values, at);
}

static FILE *start_rendering(void)
{
    memset(rendering, 0, sizeof rendering);
    return fmemopen(rendering, sizeof rendering - 1, "w");
}

static void render_row(FILE *out, const pla_matrix *x, size_t row, bool dropped)
{
    fputs(ftell(out) ? "|" : "", out);
    fputs(dropped ? "-" : "", out);
    for (size_t j = 0; j < x->features && !dropped; j++)
        fprintf(out, "%s%.15g", j ? " " : "", entry(x, row, j));
}

const char *rows_of(const char *path, const pla_read_options *options, const pla_schema *schema)
{
    pla_dataset *dataset = NULL;
    pla_error error;
    FILE *out = start_rendering();
    if (pla_dataset_read(path, options, schema, &dataset, &error) != PLA_OK)
        fprintf(out, "error: %s", error.message);
    for (size_t i = 0; dataset && i < pla_dataset_data(dataset)->x.rows; i++) {
        const pla_data *data = pla_dataset_data(dataset);
        render_row(out, &data->x, i, false);
        fprintf(out, " %s",
                pla_schema_class_name(pla_dataset_schema(dataset), (size_t)data->labels[i]));
    }
    pla_dataset_free(dataset);
    fclose(out);
    return rendering;
}

const char *stream_of(const char *path, const pla_read_options *options, const pla_schema *schema)
{
    pla_reader *reader = NULL;
    pla_error error;
    pla_batch batch;
    FILE *out = start_rendering();
    pla_status status = pla_reader_open(path, options, schema, &reader, &error);
    while (!status && !(status = pla_reader_next(reader, &batch, &error)) && batch.x.rows)
        for (size_t i = 0; i < batch.x.rows; i++)
            render_row(out, &batch.x, i, batch.dropped[i]);
    if (status)
        fprintf(out, "error: %s", error.message);
    pla_reader_close(reader);
    fclose(out);
    return rendering;
}

pla_dataset *must_read(const char *path, const pla_read_options *options)
{
    pla_dataset *dataset = NULL;
    pla_error error;
    cr_assert_eq(pla_dataset_read(path, options, NULL, &dataset, &error), PLA_OK, "%s",
                 error.message);
    return dataset;
}

const pla_schema *schema_of(const char *text, const pla_read_options *options)
{
    pla_dataset *dataset = must_read(put("train", text), options);
    const pla_schema *schema = pla_dataset_schema(dataset);
    pla_model *model = NULL;
    pla_error error;
    cr_assert_eq(pla_model_create(pla_schema_features(schema), pla_schema_classes(schema), NULL,
                                  NULL, NULL, &model, NULL),
                 PLA_OK);
    cr_assert_eq(pla_model_save("model", model, schema, NULL), PLA_OK);
    pla_model_free(model);
    pla_dataset_free(dataset);
    pla_schema_free(last_schema);
    cr_assert_eq(pla_model_load("model", &model, &last_schema, &error), PLA_OK, "%s",
                 error.message);
    pla_model_free(model);
    return last_schema;
}

void expect_text(const char *actual, const char *expected, const char *input)
{
    cr_expect_str_eq(actual, expected, "\n%s\ngave  %s\nnot   %s", input, actual, expected);
}

void expect_error(const char *actual, const char *part, const char *input)
{
    cr_expect(strstr(actual, "error: ") && strstr(actual, part),
              "\n%s\ngave  %s\nnot an error with  %s", input, actual, part);
}

void reads(const char *text, const pla_read_options *options, const char *rows)
{
    expect_text(rows_of(put("data", text), options, NULL), rows, text);
}

void refuses(const char *text, const pla_read_options *options, const char *part)
{
    expect_error(rows_of(put("data", text), options, NULL), part, text);
}

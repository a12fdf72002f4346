/* Each allocation fails in turn. The linker routes this library's allocations here, and counts. */
#include "files.h"

#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

TestSuite(memory, .init = enter_scratch, .fini = leave_scratch);

/* Volatile, since compilers assume that the allocator touches no variable of ours. */
static volatile long until_failure = -1;
static volatile size_t cap = SIZE_MAX;

static bool fails(size_t size)
{
    if (until_failure-- != 0 && size <= cap)
        return false;
    errno = ENOMEM;
    return true;
}

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *old, size_t size) __asm__("__real_realloc");
void *failing_malloc(size_t size) __asm__("__wrap_malloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *failing_realloc(void *old, size_t size) __asm__("__wrap_realloc");

void *failing_malloc(size_t size)
{
    return fails(size) ? NULL : real_malloc(size);
}

void *failing_calloc(size_t count, size_t size)
{
    return fails(count * size) ? NULL : real_calloc(count, size);
}

void *failing_realloc(void *old, size_t size)
{
    return fails(size) ? NULL : real_realloc(old, size);
}

static pla_status stream(const char *path, const pla_read_options *options,
                         const pla_schema *schema)
{
    pla_reader *reader = NULL;
    pla_batch batch;
    pla_status status = pla_reader_open(path, options, schema, &reader, NULL);
    if (!status)
        status = pla_reader_next(reader, &batch, NULL);
    pla_reader_close(reader);
    return status;
}

static pla_status use_everything(const char *more_path, const pla_read_options *options)
{
    pla_dataset *data = NULL;
    pla_dataset *more = NULL;
    pla_model *model = NULL;
    pla_model *loaded = NULL;
    pla_schema *schema = NULL;
    pla_status status = pla_dataset_read("data", options, NULL, &data, NULL);
    if (!status)
        status =
            pla_model_create(pla_dataset_data(data)->x.features, 2, NULL, NULL, NULL, &model, NULL);
    if (!status)
        status = pla_model_save("model", model, pla_dataset_schema(data), NULL);
    if (!status)
        status = pla_model_load("model", &loaded, &schema, NULL);
    if (!status)
        status = stream("data", options, schema);
    if (!status)
        status = pla_dataset_read_more(more_path, options, schema, &loaded, &more, NULL);
    pla_dataset_free(data);
    pla_dataset_free(more);
    pla_model_free(model);
    pla_model_free(loaded);
    pla_schema_free(schema);
    return status;
}

static void fail_each_allocation(const char *more_path, const pla_read_options *options)
{
    json_set_alloc_funcs(failing_malloc, free);
    cr_assert_eq(use_everything(more_path, options), PLA_OK);
    char *model = strdup(contents("model", NULL));
    size_t files = count_files();
    long turn = 0;
    for (bool reached = true; reached; turn++) {
        until_failure = turn;
        pla_status status = use_everything(more_path, options);
        reached = until_failure < 0;
        until_failure = -1;
        cr_assert_eq(status, reached ? PLA_ERROR_MEMORY : PLA_OK, "allocation %ld", turn);
        cr_assert_str_eq(contents("model", NULL), model);
        cr_assert_eq(count_files(), files);
    }
    cr_expect_gt(turn, 30);
    free(model);
}

Test(memory, delimited_text_fails_cleanly)
{
    put("data", "a,b,\"a name that is long enough to need room\"\n1,?,\"x\"\n3,4,y\n");
    fail_each_allocation("data", OPTIONS(.missing = PLA_MISSING_MEAN, .encoding = "UTF-8"));
}

Test(memory, categories_fail_cleanly)
{
    put("data", "id,hue,on,y\n1,red,true,a\n2,7,false,b\n3,blue,true,a\n");
    fail_each_allocation("data", NULL);
}

Test(memory, sparse_arff_fails_cleanly)
{
    put("data",
        "@attribute a real\n@attribute b {p,q}\n@attribute c {x,y}\n@data\n{0 1}\n{1 q,2 y}\n");
    fail_each_allocation(
        put("more", "@attribute b {p,q}\n@attribute a real\n@attribute c {x}\n@data\n{1 2}\n"),
        NULL);
}

Test(memory, several_files_fail_cleanly)
{
    const char *paths[] = {put("a", "x,hue,y\n1,red,a\n2,red,b\n"),
                           put("b", "x;hue;y\n3;blue;a\n")};
    long turn = 0;
    for (bool reached = true; reached; turn++) {
        pla_dataset *data = NULL;
        until_failure = turn;
        pla_status status = pla_dataset_read_files(paths, 2, NULL, NULL, NULL, &data, NULL);
        reached = until_failure < 0;
        until_failure = -1;
        cr_assert_eq(status, reached ? PLA_ERROR_MEMORY : PLA_OK, "allocation %ld", turn);
        pla_dataset_free(data);
    }
}

Test(memory, the_message_gives_a_size_and_a_cure)
{
    static char text[400001];
    for (size_t i = 0; i + 1 < sizeof text; i++)
        text[i] = "1,a\n"[i % 4];
    put("data", text);
    cap = 1 << 18;
    expect_error(rows_of("data", NULL, NULL),
                 "need about 2000 kB; allow more memory, or train with --stream", "");
}

Test(memory, libsvm_fails_cleanly)
{
    put("data", "1 1:1\n-1 2000:1\n");
    fail_each_allocation(put("more", "1 0:1 3000:1\n"), OPTIONS(.missing = PLA_MISSING_MEAN));
}

Test(memory, arrays_fail_cleanly)
{
    put_gzip("data", "\0\0\x08\2\0\0\0\2\0\0\0\1\5\6", 14);
    fail_each_allocation("data",
                         OPTIONS(.labels_file = put_bytes("y", "\0\0\x08\1\0\0\0\2\5\3", 10)));
}

Test(memory, input_past_a_limit_is_refused_before_any_large_allocation)
{
    pla_model *model = NULL;
    cap = 1 << 20;
    expect_error(rows_of(put("data", "1 4294967297:1\n"), NULL, NULL), "past the limit", "");
    expect_error(rows_of(put_gzip("data", "\0\0\x08\2\0\0\0\x0F\7\0\0\0\5\6", 14), NULL, NULL),
                 "cut short", "");
    put("model", "{\"format\": \"pla-model\", \"version\": 1, \"classes\": [\"a\", \"b\"], "
                 "\"features\": 100000000, \"bias\": [0], \"weights\": [[1]]}");
    cr_expect_eq(pla_model_load("model", &model, NULL, NULL), PLA_ERROR_DATA);
}

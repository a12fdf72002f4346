#include "cli/train/mixing.h"

#include "cli/cluster.h"
#include "cli/files.h"
#include "cli/machine.h"
#include "cli/options.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

static const char MAGIC[16] = "pla checkpoint 1";

/* A checkpoint is MAGIC, a checksum, and the library's numbers. The library knows those of another
 * job, but any bits could be weights, so only the checksum shows damage. */
static uint64_t checksum(const void *numbers, size_t size)
{
    return crc32_z(0, numbers, size);
}

pla_status check_mixable(const settings *s, pla_error *error)
{
    static const char *const whole[] = {"stream", "trace", "repeat", "holdout",
                                        "folds",  "tune",  "labels"};
    if (s->checkpoint && !s->mix)
        return MISUSE(error, "--checkpoint needs --mix");
    if (s->checkpoint &&
        (is_standard_output(s->checkpoint) || pla_output_is_named(s->checkpoint, ".gz")))
        return MISUSE(error, "--checkpoint needs a plain file");
    for (size_t i = 0; s->mix && i < LENGTH(whole); i++)
        if (was_given(s, whole[i]))
            return MISUSE(error, "--%s takes the files as one table, so shards cannot have it",
                          whole[i]);
    return PLA_OK;
}

/* Gives no bytes if there is no such file. */
static pla_status read_checkpoint(const char *path, char **bytes, size_t *size, pla_error *error)
{
    struct stat about;
    char magic[sizeof MAGIC];
    uint64_t sum = 0;
    FILE *file = fopen(path, "rb");
    if (!file)
        return errno == ENOENT
                   ? PLA_OK
                   : FAIL(error, PLA_ERROR_IO, "cannot read %.900s: %s", path, strerror(errno));
    const bool ours =
        fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, MAGIC, sizeof magic) == 0;
    if (ours && fread(&sum, sizeof sum, 1, file) == 1 && fstat(fileno(file), &about) == 0) {
        *bytes = reallocate(*bytes, (size_t)about.st_size);
        *size = fread(*bytes, 1, (size_t)about.st_size, file);
    }
    fclose(file);
    if (!ours)
        return FAIL(error, PLA_ERROR_DATA, "%.900s is not a checkpoint, and would be overwritten",
                    path);
    if (!*size || sum != checksum(*bytes, *size))
        return FAIL(error, PLA_ERROR_DATA,
                    "the checkpoint %.900s is damaged; remove it to start again", path);
    return PLA_OK;
}

static pla_status share_checkpoint(training_run *run, pla_error *error)
{
    char *own = allocate(1, 1);
    size_t size = 0;
    const pla_status status = settle_status(
        is_first_rank() ? read_checkpoint(run->s->checkpoint, &own, &size, error) : PLA_OK, error);
    void *all = status ? NULL : gather_bytes(own, &size);
    free(own);
    if (!size)
        free(all);
    run->mixing.resume = size ? all : NULL;
    run->mixing.resume_count = size / sizeof(double);
    return status;
}

pla_status load_shards(training_run *run, pla_error *error)
{
    const settings *s = run->s;
    const size_t first = run->mixing.first_shard;
    pla_status status = pla_shards_read((const char *const *)s->operands + first, run->shard_count,
                                        &s->reading, run->init_schema, &run->shards, error);
    if (status == PLA_ERROR_MEMORY)
        add_advice(error, " (--mix holds every shard: give --stream in its place, or run pla-mpi "
                          "on more machines)");
    TRY(settle_status(status, error));
    size_t size = strlen(pla_shards_summary(run->shards));
    char *summaries = gather_bytes(pla_shards_summary(run->shards), &size);
    status = pla_shards_agree(run->shards, summaries, first, &run->init, error);
    free(summaries);
    TRY(settle_status(status, error));
    run->train_facts.schema = pla_shards_schema(run->shards);
    for (size_t i = 0; i < run->shard_count; i++)
        run->rows += pla_shards_data(run->shards)[i].x.rows;
    sum_counts(&run->rows, 1);
    return s->checkpoint ? share_checkpoint(run, error) : PLA_OK;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a pla_numbers_fn
static pla_status write_checkpoint(void *context, double *numbers, size_t count, pla_error *error)
{
    const training_run *run = context;
    pla_output output;
    if (!is_first_rank())
        return PLA_OK;
    TRY(open_output(&output, run->s->checkpoint, error));
    const uint64_t sum = checksum(numbers, count * sizeof *numbers);
    fwrite(MAGIC, sizeof MAGIC, 1, output.file);
    fwrite(&sum, sizeof sum, 1, output.file);
    fwrite(numbers, sizeof *numbers, count, output.file);
    return close_output(&output, PLA_OK, error);
}

pla_status mix_shards(training_run *run, const pla_options *options, pla_error *error)
{
    pla_mixing *mixing = &run->mixing;
    mixing->size = sizeof *mixing;
    mixing->classes = pla_schema_classes(run->train_facts.schema);
    mixing->checkpoint = run->s->checkpoint ? write_checkpoint : NULL;
    mixing->context = run;
    return pla_train_mixed(pla_shards_data(run->shards), run->shard_count, mixing, options,
                           &run->model, &run->trials->report, error);
}

#include <pla/shards.h>

#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/sized.h"
#include "io/features/indexes.h"
#include "io/shards/summary.h"

#include <sys/stat.h>

typedef struct shard {
    pla_dataset *dataset;
    int32_t *labels; /* NULL, or in the agreed classes */
} shard;

struct pla_shards {
    const char *const *paths;
    size_t count;
    pla_read_options options;
    const pla_schema *known;
    shard *of;
    buffer summary;
    pla_schema *schema;
    pla_data *data;
};

void pla_shards_free(pla_shards *shards)
{
    if (!shards)
        return;
    for (size_t i = 0; shards->of && i < shards->count; i++) {
        pla_dataset_free(shards->of[i].dataset);
        free(shards->of[i].labels);
    }
    pla_schema_free(shards->schema);
    free(shards->summary.data);
    free(shards->data);
    free(shards->of);
    free(shards);
}

/* Each file widens a model of zeros, since the real one is widened once for all. */
static pla_status read_file(pla_shards *s, size_t i, pla_error *error)
{
    if (!s->known)
        return pla_dataset_read(s->paths[i], &s->options, NULL, &s->of[i].dataset, error);
    pla_model *zeros;
    TRY(pla_model_create(s->known->features, s->known->classes.count, NULL, NULL, NULL, &zeros,
                         error));
    const pla_status status =
        pla_dataset_read_more(s->paths[i], &s->options, s->known, &zeros, &s->of[i].dataset, error);
    pla_model_free(zeros);
    return status;
}

static int append_text(const char *text, size_t length, void *to)
{
    return buffer_append(to, text, length) ? 0 : -1;
}

IN_DEFAULT_MODE pla_status read_all(pla_shards *s, const pla_read_options *options,
                                    pla_error *error)
{
    if (options && !read_sized(options, &s->options, sizeof s->options))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the options did not start from PLA_READ_OPTIONS_INIT");
    s->options.storage = PLA_STORAGE_MEMORY;
    s->of = calloc(s->count, sizeof *s->of);
    s->data = calloc(s->count, sizeof *s->data);
    if (!s->of || !s->data)
        return out_of_memory(error);
    for (size_t i = 0; i < s->count; i++) {
        TRY(read_file(s, i, error));
        json_t *summary = pla_summary_make(s->of[i].dataset, s->paths[i]);
        const bool done =
            summary && json_dump_callback(summary, append_text, &s->summary, JSON_COMPACT) == 0 &&
            buffer_append(&s->summary, "\n", i + 1 < s->count ? 1 : sizeof "\n");
        json_decref(summary);
        if (!done)
            return out_of_memory(error);
    }
    return PLA_OK;
}

pla_status pla_shards_read(const char *const *paths, size_t count, const pla_read_options *options,
                           const pla_schema *schema, pla_shards **shards, pla_error *error)
{
    if (!paths || !count || !shards)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the paths or the shards pointer is missing");
    *shards = calloc(1, sizeof **shards);
    if (!*shards)
        return out_of_memory(error);
    **shards = (pla_shards){paths, count, PLA_READ_OPTIONS_INIT, .known = schema};
    const float_mode mode = enter_default_mode();
    const pla_status status = read_all(*shards, options, error);
    restore_mode(mode);
    if (status != PLA_OK) {
        pla_shards_free(*shards);
        *shards = NULL;
    }
    return status;
}

/* Sparse rows need only be told of features that follow their own. */
static bool has_moved(const pla_shards *s, const pla_dataset *dataset)
{
    const pla_schema *own = pla_dataset_schema(dataset);
    return (own->libsvm ? own->base != s->schema->base : own->features != s->schema->features) ||
           (pla_dataset_filled_places(dataset) && pla_dataset_filled(dataset));
}

static pla_status read_again(pla_shards *s, size_t i, pla_error *error)
{
    struct stat file;
    pla_read_options options = s->options;
    options.label = options.ignore = options.numeric = options.categorical = NULL;
    if (strcmp(s->paths[i], "-") == 0 || (stat(s->paths[i], &file) == 0 && !S_ISREG(file.st_mode)))
        return FAIL(error, PLA_ERROR_DATA,
                    "%s: this shard must be read again with the others' categories, indexes or "
                    "means, so it cannot be a pipe",
                    pla_text_show_path(s->paths[i]).text);
    pla_dataset_free(s->of[i].dataset);
    s->of[i].dataset = NULL;
    TRY(pla_dataset_read(s->paths[i], &options, s->schema, &s->of[i].dataset, error));
    s->data[i] = *pla_dataset_data(s->of[i].dataset);
    return PLA_OK;
}

static pla_status conform(pla_shards *s, size_t i, const int32_t *class_of, pla_error *error)
{
    if (has_moved(s, s->of[i].dataset))
        return read_again(s, i, error);
    const pla_data *own = pla_dataset_data(s->of[i].dataset);
    int32_t *labels = s->of[i].labels = calloc(own->x.rows, sizeof *labels);
    if (!labels)
        return out_of_memory(error);
    for (size_t row = 0; row < own->x.rows; row++)
        labels[row] = class_of[own->labels[row]];
    s->data[i] = (pla_data){own->x, labels, NULL};
    s->data[i].x.features = s->schema->features;
    return PLA_OK;
}

static pla_status conform_all(pla_shards *s, const json_t *summaries, size_t first,
                              const int32_t *class_of, pla_error *error)
{
    for (size_t file = 0; file < first + s->count; file++) {
        const size_t classes = summary_classes(json_array_get(summaries, file));
        if (file >= first &&
            classes != pla_schema_classes(pla_dataset_schema(s->of[file - first].dataset)))
            return FAIL(error, PLA_ERROR_ARGUMENT,
                        "the summaries do not hold these shards' own at that line");
        if (file >= first)
            TRY(conform(s, file - first, class_of, error));
        class_of += classes;
    }
    return PLA_OK;
}

IN_DEFAULT_MODE pla_status agree(pla_shards *s, const char *text, size_t first, pla_model **model,
                                 pla_error *error)
{
    if (!s || !text || s->schema || (s->known && !(model && *model)))
        return FAIL(
            error, PLA_ERROR_ARGUMENT,
            "the shards, the summaries or the model is missing, or the shards have agreed before");
    json_t *summaries = json_array();
    int32_t *class_of = NULL;
    pla_status status = summaries ? PLA_OK : out_of_memory(error);
    for (const char *end; !status && (end = strchr(text, '\n')); text = end + 1)
        if (json_array_append_new(summaries, json_loadb(text, (size_t)(end - text), 0, NULL)))
            status = FAIL(error, PLA_ERROR_MEMORY, "a summary is damaged, or memory ran out");
    if (!status)
        status = pla_summary_merge(summaries, pla_dataset_schema(s->of->dataset), s->known,
                                   &s->schema, &class_of, error);
    if (!status)
        status = conform_all(s, summaries, first, class_of, error);
    if (!status && s->known && s->known->features != s->schema->features)
        status = pla_indexes_widen_model(model, s->schema->features,
                                         s->known->base - s->schema->base, error);
    free(class_of);
    json_decref(summaries);
    return status;
}

pla_status pla_shards_agree(pla_shards *shards, const char *summaries, size_t first,
                            pla_model **model, pla_error *error)
{
    RETURN_IN_DEFAULT_MODE(agree(shards, summaries, first, model, error));
}

const char *pla_shards_summary(const pla_shards *shards)
{
    return shards->summary.data;
}

const pla_schema *pla_shards_schema(const pla_shards *shards)
{
    return shards->schema;
}

const pla_data *pla_shards_data(const pla_shards *shards)
{
    return shards->data;
}

const pla_dataset *pla_shards_dataset(const pla_shards *shards, size_t index)
{
    return index < shards->count ? shards->of[index].dataset : NULL;
}

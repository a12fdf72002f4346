#include "io/input.h"

#include "core/base/sized.h"
#include "io/columns/batches.h"
#include "io/columns/gather.h"
#include "io/columns/label_check.h"
#include "io/columns/match.h"
#include "io/columns/pieces.h"
#include "io/features/indexes.h"
#include "io/formats/detect.h"
#include "io/joining.h"

#include <stddef.h>
#include <sys/stat.h>

/* The struct first ended here, with padding after `delimiter`. Later fields must lie beyond all of
 * that, since a caller's padding may hold anything. */
#define SHORTEST_OPTIONS offsetof(pla_read_options, numeric)
HAS_NO_TAIL_PADDING(pla_read_options, storage);

void pla_read_options_init(pla_read_options *options, size_t size)
{
    write_sized(options, size, &(pla_read_options)PLA_READ_OPTIONS_INIT, sizeof *options);
}

static pla_status take_options(pla_read_options *options, const pla_read_options *given,
                               pla_error *error)
{
    pla_read_options_init(options, sizeof *options);
    if (given && (given->size < SHORTEST_OPTIONS || !read_sized(given, options, sizeof *options)))
        return FAIL(error, PLA_ERROR_ARGUMENT, "read options must start as PLA_READ_OPTIONS_INIT");
    if ((unsigned)options->header > PLA_HEADER_NO ||
        (unsigned)options->missing > PLA_MISSING_MEAN ||
        (unsigned)options->index_base > PLA_INDEX_BASE_1 ||
        (unsigned)options->decimal > PLA_DECIMAL_COMMA ||
        (unsigned)options->storage > PLA_STORAGE_ONCE)
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the header, missing, index_base, decimal or storage option is out of range");
    unsigned char delimiter = (unsigned char)options->delimiter;
    if (delimiter >= 0x80 || (delimiter && strchr("\"\r\n#.+-0123456789eE", delimiter)))
        return FAIL(error, PLA_ERROR_ARGUMENT,
                    "the delimiter must be ASCII, and not a quote, a # or part of a number");
    if (options->label && options->labels_file)
        return FAIL(error, PLA_ERROR_ARGUMENT, "give --label or --labels, not both");
    return PLA_OK;
}

static pla_status open_table(input *in, const char *path, pla_error *error)
{
    static const char marks[] = {[PLA_DECIMAL_POINT] = '.', [PLA_DECIMAL_COMMA] = ','};
    const pla_read_options *options = &in->options;
    const pla_schema *known = in->known;
    hints given = {options->encoding,       options->delimiter,
                   marks[options->decimal], options->header,
                   in->purpose == TO_LABEL, .streamed = in->purpose == TO_PREDICT};
    given.unmapped = given.streamed || options->storage != PLA_STORAGE_MEMORY || in->paths_left;
    names needed = {0};
    bool listed = true;
    if (known) {
        given.earlier = (earlier_file){true,
                                       .has_pairs = known->libsvm,
                                       .has_words = schema_categories(known) > 0,
                                       .headerless = known->headerless,
                                       .mark = known->mark,
                                       .columns = known->columns,
                                       .needed = schema_inputs(known),
                                       .names = &known->names,
                                       .needed_names = &needed};
        for (size_t k = 0; listed && known->names.count && k < schema_inputs(known); k++)
            listed =
                pla_names_add(&needed, names_at(&known->names, pla_schema_input_column(known, k)));
    }
    pla_status status =
        listed ? pla_table_open(&in->table, path, &given, error) : out_of_memory(error);
    pla_names_free(&needed);
    in->table.hints.earlier.needed_names = NULL;
    return status;
}

/* A file with no rows is passed over, unless its header shows it to be something else. */
static pla_status open_next_table(input *in, pla_error *error)
{
    names header = in->table.names;
    shown file = in->table.source.name;
    in->table.names = (names){0};
    pla_table_close(&in->table);
    in->paths_left--;
    pla_status status = open_table(in, *in->paths++, error);
    if (status == PLA_OK)
        status = pla_joining_check_names(&in->table, &header, file.text);
    pla_names_free(&header);
    return status;
}

static pla_status make_plan(input *in, bool labelled)
{
    const table *t = &in->table;
    const pla_read_options *options = &in->options;
    plan *p = &in->plan;
    if (t->kind == TABLE_OF_PAIRS &&
        (options->label || options->ignore || options->numeric || options->categorical))
        return REFUSE(&t->source, 0,
                      "a LIBSVM file has no columns for --label, --ignore, --numeric or "
                      "--categorical");
    if (!t->columns)
        return PLA_OK;
    if (t->kind == TABLE_OF_ELEMENTS && t->shape.dimensions != 2 && in->purpose != TO_LABEL &&
        labelled && !options->label)
        return REFUSE(&t->source, 0,
                      "an array of %zu dimension(s) has no label column; give the labels with "
                      "--labels",
                      t->shape.dimensions);
    TRY(pla_plan_start(p, t, options, in->known));
    if (in->known)
        return pla_plan_match(p, t, in->known, labelled);
    TRY(pla_plan_afresh(p, t, labelled));
    if (in->purpose == TO_LABEL && p->width)
        return REFUSE(&t->source, 0, "a file of labels must have one column, not %zu",
                      p->width + 1);
    if (labelled && p->label == NO_COLUMN)
        return REFUSE(&t->source, 0, "--ignore leaves no column for the label");
    return PLA_OK;
}

pla_status pla_input_open(input *in, const char *const *paths, size_t count,
                          const pla_read_options *options, purpose goal, const pla_schema *known,
                          pla_error *error)
{
    *in = (input){.purpose = goal,
                  .known = known,
                  .paths = paths,
                  .paths_left = count,
                  .plan.label = NO_COLUMN};
    bool named = paths && count;
    for (size_t k = 0; named && k < count; k++)
        named = paths[k] != NULL;
    if (!named)
        return FAIL(error, PLA_ERROR_ARGUMENT, "the path is NULL");
    TRY(take_options(&in->options, options, error));
    pla_missing missing = in->options.missing;
    if (missing == PLA_MISSING_AUTO)
        missing = known ? known->missing : PLA_MISSING_ERROR;
    bool labelled = goal != TO_PREDICT && !in->options.labels_file;
    do
        TRY(open_next_table(in, error));
    while (in->paths_left && table_is_empty(&in->table));
    TRY(make_plan(in, labelled));
    in->encoder = (encoder){.strict = in->options.missing == PLA_MISSING_ERROR,
                            .has_means = !known || known->means || goal == TO_TRAIN_MORE};
    in->frame = (frame){&in->table, &in->plan, labelled, missing, .keep_empty = goal == TO_PREDICT};
    return pla_gather_start(&in->frame);
}

static pla_status gather(input *in, size_t bytes)
{
    frame *f = &in->frame;
    TRY(pla_pieces_gather(f, in->options.threads, bytes));
    if (in->options.storage == PLA_STORAGE_MEMORY || f->spellings.words.count <= MOST_SPELLINGS)
        return PLA_OK;
    if (in->purpose == TO_TRAIN) {
        TRY(pla_batches_finish(f));
        TRY(pla_batches_seek(f, 0));
        TRY(pla_label_check(f));
    }
    return pla_label_refuse_many(f);
}

pla_status pla_input_gather_all(input *in)
{
    in->frame.spools = in->options.storage != PLA_STORAGE_MEMORY;
    TRY(gather(in, SIZE_MAX));
    for (; in->paths_left; in->paths_left--) {
        TRY(pla_joining_next(&in->frame, *in->paths++, &in->files));
        TRY(gather(in, SIZE_MAX));
    }
    pla_joining_finish(&in->table, &in->files);
    return pla_batches_finish(&in->frame);
}

pla_status pla_input_gather_batch(input *in)
{
    pla_frame_clear(&in->frame);
    return gather(in, BATCH_BYTES);
}

/* How much of the files has been read, or 0 if that is not known. */
static double share_read(const input *in, const char *const *paths, size_t count)
{
    const source *open = &in->table.source;
    double all = 0;
    double done = 0;
    for (size_t k = 0; k < count; k++) {
        struct stat file;
        if (stat(paths[k], &file) != 0 || !S_ISREG(file.st_mode))
            return 0;
        all += (double)file.st_size;
        done += &paths[k + 1] < in->paths ? (double)file.st_size : 0;
    }
    if (in->table.mapping)
        return (double)in->frame.count / (double)in->table.shape.extents[0];
    double parsed = 1 - (double)source_available(open) / (double)open->total;
    return (done + (double)open->stored * parsed) / all;
}

void pla_input_describe_shortage(const input *in, const char *const *paths, size_t count,
                                 const pla_schema *schema)
{
    const frame *f = &in->frame;
    double share = f->ended && !in->paths_left ? 1 : share_read(in, paths, count);
    double bytes = (double)frame_bytes(f);
    for (size_t slot = 0; slot < f->plan->width; slot++)
        bytes += (double)tally_bytes(f->tallies[slot]);
    /* Categories need the rows again, as features. */
    if (schema && schema_categories(schema))
        bytes += pla_encode_is_sparse(schema)
                     ? (double)frame_bytes(f)
                     : (double)f->count * (double)(schema->features * sizeof(double));
    pla_source_describe(&in->table.source, 0,
                        "out of memory: the rows need %s %s; allow more memory, or train with "
                        "--stream, which does not hold them",
                        share > 0 ? "about" : "over",
                        pla_text_show_size(share > 0 ? bytes / share : bytes).text);
}

pla_status pla_input_encode(input *in, const pla_schema *schema, rows **result)
{
    in->encoder.schema = schema;
    *result = &in->frame.rows;
    /* A later batch may have a fault that comes before the first missing label. */
    const frame *f = &in->frame;
    size_t end = frame_end(f) < f->count ? rows_line(&f->rows, f->rows.count - 1) + 1 : SIZE_MAX;
    if (in->table.kind == TABLE_OF_PAIRS)
        TRY(pla_indexes_encode(&in->encoder, &in->frame, &in->options.index_base));
    else if (in->table.columns)
        TRY(pla_encode(&in->encoder, &in->frame, &in->spare, result));
    else
        in->frame.rows.features = schema->features;
    return pla_frame_check_gaps(f, end);
}

void pla_input_close(input *in)
{
    pla_rows_free(&in->spare);
    pla_frame_free(&in->frame);
    pla_plan_free(&in->plan);
    pla_table_close(&in->table);
    joined_files_free(&in->files);
}

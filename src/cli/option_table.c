#include "cli/option_table.h"

#include <stddef.h>

#define FIELD(member) .offset = offsetof(settings, member), .size = sizeof(((settings *)0)->member)
#define FLAG(member) VALUE_FLAG, FIELD(member)
#define TEXT(member) VALUE_TEXT, FIELD(member)
#define CHOICE(member, names) VALUE_CHOICE, FIELD(member), .choices = (names)
#define WHOLE(member, from, to) VALUE_WHOLE, FIELD(member), .least = (from), .most = (to)
#define OUTPUT TEXT(output), .letter = 'o'

const char *const ORDER_NAMES[] = {"shuffle", "cyclic", "reshuffle", "random", NULL};
const char *const KEEP_NAMES[] = {"auto", "last", "pocket", "average", NULL};
const char *const MULTICLASS_NAMES[] = {"ovr", "joint", NULL};
static const char *const PENALTY_NAMES[] = {"none", "l2", "l1", "elasticnet", NULL};
static const char *const TRACE_NAMES[] = {"auto", "update", "epoch", NULL};
static const char *const WEIGHTING_NAMES[] = {"none", "balanced", NULL};
static const char *const MISSING_NAMES[] = {"auto", "error", "drop", "mean", NULL};
static const char *const DECIMAL_NAMES[] = {"auto", "point", "comma", NULL};
static const char *const BASE_NAMES[] = {"auto", "0", "1", NULL};
static const char *const FORMAT_NAMES[] = {"auto", "csv", "npy", NULL};
static const char *const TYPE_NAMES[] = {"f64", "f32", NULL};

const option_entry OPTIONS[] = {
    {OPTIONS_TRAIN, "output", "MODEL", "save the model, as JSON", OUTPUT},
    {OPTIONS_TRAIN, "test", "DATA", "also report errors on this data", TEXT(test)},
    {OPTIONS_TRAIN, "test-labels", "FILE", "the labels of the test data", TEXT(test_labels)},
    {OPTIONS_TRAIN, "holdout", "F", "measure accuracy on this share of the rows", VALUE_FRACTION,
     FIELD(split.fraction)},
    {OPTIONS_TRAIN, "folds", "K", "measure it by K-fold cross-validation",
     WHOLE(split.folds, 2, PLA_MAX_ROWS)},
    {OPTIONS_TRAIN, "tune", NULL, "choose the settings that are not given", FLAG(tune)},
    {OPTIONS_TRAIN, "keep", "WEIGHTS", "auto (default), last, pocket or average",
     CHOICE(training.keep, KEEP_NAMES)},
    {OPTIONS_TRAIN, "init", "MODEL", "continue from this model; it may be the output", TEXT(init)},
    {OPTIONS_TRAIN, "mix", NULL, "train on each file apart, and average each epoch", FLAG(mix)},
    {OPTIONS_TRAIN, "checkpoint", "FILE", "with --mix: save the state, or resume from it",
     TEXT(checkpoint)},
    {OPTIONS_TRAIN, "stream", NULL, "keep the rows on disk, and train in their order",
     FLAG(stream)},
    {OPTIONS_TRAIN, "repeat", "N", "train with N seeds and summarize the runs",
     WHOLE(repeat, 1, 10000000)},
    {OPTIONS_TRAIN, "trace", "FILE", "write the course of training, as CSV", TEXT(trace)},
    {OPTIONS_TRAIN, "trace-by", "STEP", "update, epoch or auto (default: update if short)",
     CHOICE(trace_by, TRACE_NAMES)},
    {OPTIONS_TRAIN, "trace-weights", NULL, "add the row and the weights to each line",
     FLAG(trace_weights)},
    {OPTIONS_TRAIN, "copy-limit", "MIB", "memory for copies that speed training up",
     VALUE_MEBIBYTES, FIELD(training.copy_limit), .most = SIZE_MAX >> 20},

    {OPTIONS_PREDICT, "output", "FILE", "write here in place of standard output", OUTPUT},
    {OPTIONS_PREDICT, "scores", NULL, "add each classifier's score", FLAG(scores)},
    {OPTIONS_PREDICT, "distance", NULL, "add the signed distance to each plane", FLAG(distance)},

    {OPTIONS_PLOT, "output", "FILE", "write here in place of standard output", OUTPUT},
    {OPTIONS_PLOT, "title", "TEXT", "the picture's title", TEXT(title)},
    {OPTIONS_PLANE, "columns", "X,Y", "the two features to draw, by name or number", VALUE_LIST,
     FIELD(columns)},
    {OPTIONS_BOUNDARY, "overlay", "MODEL", "also draw this model's boundary", TEXT(overlay)},
    {OPTIONS_FRAMES, "frames", "N", "the most updates to draw (default 9)", WHOLE(frames, 1, 100)},

    {OPTIONS_GENERATE, "output", "FILE", "write here in place of standard output", OUTPUT},
    {OPTIONS_GENERATE, "rows", "N", "default 1000", WHOLE(rows, 1, PLA_MAX_ROWS)},
    {OPTIONS_GENERATE, "features", "N", "default 2", WHOLE(recipe.features, 1, PLA_MAX_FEATURES)},
    {OPTIONS_GENERATE, "gap", "X", "the least distance from a row to the plane", VALUE_REAL,
     FIELD(recipe.gap)},
    {OPTIONS_GENERATE, "flip", "P", "the chance that a label is flipped", VALUE_NONNEGATIVE,
     FIELD(recipe.flip)},
    {OPTIONS_GENERATE, "seed", "N", "default 0", WHOLE(recipe.seed, 0, UINT64_MAX)},
    {OPTIONS_GENERATE, "type", "TYPE", "f64 (default) or f32", CHOICE(recipe.type, TYPE_NAMES),
     .least = PLA_F64},
    {OPTIONS_GENERATE, "format", "FORMAT", "csv, npy or auto (default: by the file's name)",
     CHOICE(format, FORMAT_NAMES)},
    {OPTIONS_GENERATE, "labels", "FILE", "write the labels here, not as a last column",
     TEXT(labels_output)},
    {OPTIONS_GENERATE, "separator", "MODEL", "save the planted plane as a model", TEXT(separator)},

    {OPTIONS_JSON, "json", NULL, "print the report as one JSON value", FLAG(json)},
    {OPTIONS_HELP, "help", NULL, "show this help", FLAG(help), .letter = 'h'},

    {OPTIONS_RULE, "order", "ORDER", "shuffle (default), cyclic, reshuffle or random",
     CHOICE(training.order, ORDER_NAMES)},
    {OPTIONS_RULE, "seed", "N", "for the order (default 0)", WHOLE(training.seed, 0, UINT64_MAX)},
    {OPTIONS_RULE, "eta", "X", "the learning rate (default 1)", VALUE_POSITIVE,
     FIELD(training.eta)},
    {OPTIONS_RULE, "max-epochs", "N", "default 1000", WHOLE(training.max_epochs, 1, UINT64_MAX)},
    {OPTIONS_RULE, "max-updates", "N", "for each classifier (default: no limit)",
     WHOLE(training.max_updates, 1, UINT64_MAX)},
    {OPTIONS_RULE, "patience", "N", "stop after N epochs without progress; 0 for never",
     WHOLE(training.patience, 0, UINT64_MAX)},
    {OPTIONS_RULE, "early-stopping", "F", "judge progress on this share, set aside", VALUE_FRACTION,
     FIELD(training.early_stopping)},
    {OPTIONS_RULE, "multiclass", "HOW", "ovr (default: each against the rest) or joint",
     CHOICE(training.multiclass, MULTICLASS_NAMES)},
    {OPTIONS_RULE, "standardize", NULL, "scale the features; the model takes raw rows",
     FLAG(training.standardize)},
    {OPTIONS_RULE, "margin", "X", "update when y * score <= X (default 0)", VALUE_NONNEGATIVE,
     FIELD(training.margin)},
    {OPTIONS_RULE, "penalty", "KIND", "none (default), l2, l1 or elasticnet",
     CHOICE(training.penalty, PENALTY_NAMES)},
    {OPTIONS_RULE, "alpha", "X", "the penalty's strength (default 0.0001)", VALUE_NONNEGATIVE,
     FIELD(training.alpha)},
    {OPTIONS_RULE, "l1-ratio", "X", "the L1 share of an elastic net (default 0.15)", VALUE_SHARE,
     FIELD(training.l1_ratio)},
    {OPTIONS_RULE, "class-weight", "HOW", "none (default) or balanced",
     CHOICE(training.balanced, WEIGHTING_NAMES)},
    {OPTIONS_RULE, "no-bias", NULL, "never update the bias", FLAG(training.no_bias)},
    {OPTIONS_RULE, "batch", NULL, "take one step an epoch, over all its mistakes",
     FLAG(training.batch)},

    {OPTIONS_READING, "label", "COL", "default: label, class or target, or else the last",
     TEXT(reading.label)},
    {OPTIONS_READING, "labels", "FILE", "take the labels from this file",
     TEXT(reading.labels_file)},
    {OPTIONS_READING, "ignore", "COLS", "columns to leave out, such as id,3-7", VALUE_LIST,
     FIELD(reading.ignore)},
    {OPTIONS_READING, "numeric", "COLS", "columns that are numbers, and not identifiers",
     VALUE_LIST, FIELD(reading.numeric)},
    {OPTIONS_READING, "categorical", "COLS", "columns to give one feature for each value",
     VALUE_LIST, FIELD(reading.categorical)},
    {OPTIONS_READING, "missing", "HOW", "error, drop or mean (default: error, or as trained)",
     CHOICE(reading.missing, MISSING_NAMES)},
    {OPTIONS_READING, "delimiter", "CHAR", "one character, tab or space (default: detected)",
     VALUE_DELIMITER, FIELD(reading.delimiter)},
    {OPTIONS_READING, "decimal", "MARK", "point or comma (default: detected)",
     CHOICE(reading.decimal, DECIMAL_NAMES)},
    {OPTIONS_READING, "index-base", "N", "LIBSVM's first index, 0 or 1 (default: detected)",
     CHOICE(reading.index_base, BASE_NAMES)},
    {OPTIONS_READING, "header", NULL, "the first row names the columns", VALUE_PRESET,
     FIELD(reading.header), .least = PLA_HEADER_YES},
    {OPTIONS_READING, "no-header", NULL, "the first row is data", VALUE_PRESET,
     FIELD(reading.header), .least = PLA_HEADER_NO},
    {OPTIONS_READING, "encoding", "NAME", "of text, as iconv names it (default UTF-8)",
     TEXT(reading.encoding)},

    {OPTIONS_MACHINE, "backend", "NAME", "one of 'pla backends' (default: the best)",
     TEXT(backend)},
    {OPTIONS_MACHINE, "threads", "N", "default: every core that pla may use",
     WHOLE(training.threads, 1, 4096)},
};

const size_t OPTION_COUNT = LENGTH(OPTIONS);

_Static_assert(LENGTH(OPTIONS) <= MAX_OPTIONS, "settings.given has room for each option");

#include "io/roles.h"

enum { ROLE_OPEN = -3 };

static size_t find_name(const names *list, span name, size_t *matches)
{
    size_t found = NO_COLUMN;
    *matches = 0;
    for (size_t j = list->count; j-- > 0;) {
        if (span_equal(names_at(list, j), name)) {
            found = j;
            ++*matches;
        }
    }
    return found;
}

/* Finds the column that an option means. A name that only the model knows gives NO_COLUMN. */
static pla_status resolve(const input *in, const char *option, span wanted, size_t *column)
{
    size_t matches = 0;
    *column = find_name(&in->names, wanted, &matches);
    if (matches > 1)
        return REFUSE(&in->source, 0, "%s: %zu columns are named \"%s\"; give a number", option,
                      matches, pla_text_show(wanted).text);
    if (matches == 1)
        return PLA_OK;
    size_t number = 0;
    size_t digits = 0;
    while (digits < wanted.length && is_digit(wanted.start[digits]) && number <= in->columns)
        number = number * 10 + (size_t)(wanted.start[digits++] - '0');
    if (digits == wanted.length && number >= 1 && number <= in->columns) {
        *column = number - 1;
        return PLA_OK;
    }
    if (in->known && find_name(&in->known->names, wanted, &matches) != NO_COLUMN)
        return PLA_OK;
    return REFUSE(&in->source, 0, "%s: there is no column \"%s\"; the file has %s columns 1 to %zu",
                  option, pla_text_show(wanted).text,
                  in->names.count ? "a header and" : "no header, and", in->columns);
}

static pla_status apply_ignore(input *in)
{
    const char *list = in->options.ignore;
    size_t matches = 0;
    /* A name may itself hold a comma. */
    bool single = list && find_name(&in->names, span_of(list), &matches) != NO_COLUMN;
    while (list && *list) {
        size_t length = single ? strlen(list) : strcspn(list, ",");
        size_t column = NO_COLUMN;
        TRY(resolve(in, "--ignore", pla_text_trim((span){list, length}), &column));
        if (column != NO_COLUMN)
            in->roles[column] = ROLE_SKIP;
        list += length + (list[length] == ',');
    }
    return PLA_OK;
}

static void set_label(input *in, size_t column)
{
    in->label = column;
    in->roles[column] = ROLE_LABEL;
}

static pla_status apply_options(input *in)
{
    size_t column = NO_COLUMN;
    TRY(apply_ignore(in));
    if (in->options.label)
        TRY(resolve(in, "--label", pla_text_trim(span_of(in->options.label)), &column));
    if (column != NO_COLUMN && in->roles[column] == ROLE_SKIP)
        return REFUSE(&in->source, 0, "%s is given to both --label and --ignore",
                      pla_input_column(in, column).text);
    if (in->row_names)
        in->roles[0] = ROLE_SKIP;
    if (column != NO_COLUMN)
        set_label(in, column);
    return PLA_OK;
}

static size_t count_open(const input *in)
{
    size_t count = 0;
    for (size_t j = 0; j < in->columns; j++)
        count += in->roles[j] == ROLE_OPEN;
    return count;
}

/* The open column that has `rank` open columns before it. */
static size_t open_column(const input *in, size_t rank)
{
    size_t column = 0;
    while (in->roles[column] != ROLE_OPEN || rank-- > 0)
        column++;
    return column;
}

static void make_features(input *in)
{
    for (size_t j = 0; j < in->columns; j++)
        if (in->roles[j] == ROLE_OPEN)
            in->roles[j] = (int32_t)in->rows.features++;
}

static pla_status assign_afresh(input *in)
{
    size_t open = count_open(in);
    if (input_wants_labels(in) && in->label == NO_COLUMN && open > 0)
        set_label(in, open_column(in, --open));
    if (in->purpose == TO_LABEL && open > 0)
        return REFUSE(&in->source, 0, "a file of labels must have one column, not %zu", open + 1);
    if (in->purpose != TO_LABEL && open == 0)
        return REFUSE(&in->source, 0,
                      "no column is left for features, of the %zu found; check --delimiter, or "
                      "give the labels with --labels",
                      in->columns);
    if (open > PLA_MAX_FEATURES)
        return REFUSE_AS(PLA_ERROR_LIMIT, &in->source, 0, "%zu features are past the limit of %zu",
                         open, PLA_MAX_FEATURES);
    make_features(in);
    return PLA_OK;
}

/* Gives each of the model's features the column of its name, which stays NO_COLUMN if there is
 * none. Columns that share a name are taken in order. Fails if memory is short. */
static bool match_names(const input *in, size_t *columns)
{
    const pla_schema *known = in->known;
    dictionary distinct = {0};
    size_t *first = malloc((2 * in->columns + 1) * sizeof *first);
    size_t *next = first ? first + in->columns : NULL;
    bool done = first != NULL;
    for (size_t j = in->columns; done && j-- > 0;) {
        if (in->roles[j] != ROLE_OPEN)
            continue;
        size_t word = pla_dictionary_find(&distinct, names_at(&in->names, j));
        next[j] = word == NOT_FOUND ? NO_COLUMN : first[word];
        first[word == NOT_FOUND ? distinct.words.count : word] = j;
        done = word != NOT_FOUND || pla_dictionary_add(&distinct, names_at(&in->names, j));
    }
    for (size_t j = 0, k = 0; done && j < known->columns; j++) {
        size_t word = pla_dictionary_find(&distinct, names_at(&known->names, j));
        size_t column = word == NOT_FOUND ? NO_COLUMN : first[word];
        if (column != NO_COLUMN)
            first[word] = next[column];
        if (j == known->label)
            columns[known->features] = column;
        else if (k < known->features && j == pla_schema_column(known, k))
            columns[k++] = column;
    }
    pla_dictionary_free(&distinct);
    free(first);
    return done;
}

/* Sets `lacking` to a feature that has no column, or else assigns every role. */
static pla_status assign_by_name(input *in, size_t *lacking)
{
    size_t features = in->known->features;
    size_t *columns = malloc((features + 1) * sizeof *columns);
    for (size_t k = 0; columns && k <= features; k++)
        columns[k] = NO_COLUMN;
    if (!columns || !match_names(in, columns)) {
        free(columns);
        return source_out_of_memory(&in->source);
    }
    for (size_t k = features; k-- > 0;)
        *lacking = columns[k] == NO_COLUMN ? k : *lacking;
    if (*lacking == NOT_FOUND) {
        for (size_t k = 0; k < features; k++)
            in->roles[columns[k]] = (int32_t)k;
        if (in->label == NO_COLUMN && columns[features] != NO_COLUMN)
            set_label(in, columns[features]);
        if (in->label == NO_COLUMN && in->known->label == NO_COLUMN && count_open(in) == 1)
            set_label(in, open_column(in, 0));
        for (size_t j = 0; j < in->columns; j++)
            in->roles[j] = in->roles[j] == ROLE_OPEN ? ROLE_SKIP : in->roles[j];
    }
    free(columns);
    return PLA_OK;
}

/* Gives the open columns the model's layout, leaving out its column `absent`, if any. */
static void copy_layout(input *in, size_t absent)
{
    const pla_schema *known = in->known;
    const size_t *skipped = known->skipped.data;
    size_t passed = 0;
    size_t column = 0;
    for (size_t j = 0; j < known->columns; j++) {
        bool skip = passed < schema_skipped(known) && skipped[passed] == j;
        passed += skip;
        if (j == absent)
            continue;
        while (in->roles[column] != ROLE_OPEN)
            column++;
        if (j == known->label)
            set_label(in, column);
        else if (skip)
            in->roles[column] = ROLE_SKIP;
        column++;
    }
}

static size_t features_before_label(const pla_schema *known)
{
    const size_t *skipped = known->skipped.data;
    for (size_t i = 0; i < schema_skipped(known); i++)
        if (skipped[i] == known->label)
            return known->label - i;
    return known->features;
}

static pla_status assign_by_position(input *in, holds_classes_fn *holds_classes)
{
    const pla_schema *known = in->known;
    size_t open = count_open(in);
    bool labelled = in->label != NO_COLUMN;
    bool bare = !labelled && open == known->features + 1;
    bool unlabelled = known->label != NO_COLUMN && open + 1 == known->columns &&
                      (labelled || !input_wants_labels(in));
    size_t label = bare ? open_column(in, features_before_label(known)) : NO_COLUMN;
    if (open == known->features) {
        /* Nothing is left to decide. */
    } else if (open == known->columns && !labelled) {
        copy_layout(in, NO_COLUMN);
    } else if (unlabelled && bare && !in->row_names && holds_classes(in, label)) {
        return REFUSE(&in->source, 0,
                      "this could lack the model's label column or its ignored one; say which "
                      "column is not a feature with --label or --ignore");
    } else if (unlabelled && !(bare && in->row_names)) {
        copy_layout(in, known->label);
    } else if (bare &&
               (known->label != NO_COLUMN || input_wants_labels(in) || holds_classes(in, label))) {
        set_label(in, label);
    } else {
        return REFUSE(&in->source, 0,
                      "%zu columns do not fit the model, which has %zu features; set others aside "
                      "with --label or --ignore",
                      in->columns, known->features);
    }
    make_features(in);
    return PLA_OK;
}

static pla_status assign_as_known(input *in, holds_classes_fn *holds_classes)
{
    const pla_schema *known = in->known;
    size_t lacking = NOT_FOUND;
    bool named = in->names.count && known->names.count;
    if (named)
        TRY(assign_by_name(in, &lacking));
    if (lacking != NOT_FOUND && !in->tentative && !known->tentative)
        return REFUSE(
            &in->source, 0, "there is no column \"%s\", which the model needs",
            pla_text_show(names_at(&known->names, pla_schema_column(known, lacking))).text);
    if (!named || lacking != NOT_FOUND)
        TRY(assign_by_position(in, holds_classes));
    in->rows.features = known->features;
    if (input_wants_labels(in) && in->label == NO_COLUMN)
        return REFUSE(&in->source, 0,
                      "the model's %zu features leave no label column; give the labels with "
                      "--label or --labels",
                      known->features);
    return PLA_OK;
}

pla_status pla_roles_assign(input *in, holds_classes_fn *holds_classes)
{
    in->roles = calloc(in->columns + 1, sizeof *in->roles);
    if (!in->roles)
        return source_out_of_memory(&in->source);
    for (size_t j = 0; j < in->columns; j++)
        in->roles[j] = ROLE_OPEN;
    TRY(apply_options(in));
    TRY(in->known ? assign_as_known(in, holds_classes) : assign_afresh(in));
    if (!input_wants_labels(in) && in->label != NO_COLUMN)
        in->roles[in->label] = ROLE_SKIP;
    return PLA_OK;
}

#include "io/columns/match.h"

#include "io/labels.h"

typedef struct matcher {
    plan *plan;
    const table *table;
    const pla_schema *known;
    size_t inputs;
    bool labelled;
} matcher;

static size_t count_open(const matcher *m)
{
    size_t count = 0;
    for (size_t j = 0; j < m->table->columns; j++)
        count += plan_is_open(m->plan, j) && m->plan->slots[j] == NO_SLOT;
    return count;
}

/* The open column that has `rank` open columns before it. */
static size_t open_column(const matcher *m, size_t rank)
{
    size_t column = 0;
    while (!plan_is_open(m->plan, column) || m->plan->slots[column] != NO_SLOT || rank-- > 0)
        column++;
    return column;
}

/* Gives each of the model's inputs, and then its label, the column of its name, which stays
 * NO_COLUMN if there is none. Columns that share a name are taken in order. Fails if memory is
 * short. */
static bool match_names(const matcher *m, size_t *columns)
{
    const table *t = m->table;
    const pla_schema *known = m->known;
    dictionary distinct = {0};
    size_t *first = malloc((2 * t->columns + 1) * sizeof *first);
    size_t *next = first ? first + t->columns : NULL;
    bool done = first != NULL;
    for (size_t j = t->columns; done && j-- > 0;) {
        if (m->plan->wishes[j] == WISH_IGNORE || j == m->plan->label)
            continue;
        size_t word = pla_dictionary_find(&distinct, names_at(&t->names, j));
        next[j] = word == NOT_FOUND ? NO_COLUMN : first[word];
        first[word == NOT_FOUND ? distinct.words.count : word] = j;
        done = word != NOT_FOUND || pla_dictionary_add(&distinct, names_at(&t->names, j));
    }
    for (size_t j = 0, k = 0; done && j < known->columns; j++) {
        size_t word = pla_dictionary_find(&distinct, names_at(&known->names, j));
        size_t column = word == NOT_FOUND ? NO_COLUMN : first[word];
        if (column != NO_COLUMN)
            first[word] = next[column];
        if (j == known->label)
            columns[m->inputs] = column;
        else if (k < m->inputs && j == pla_schema_input_column(known, k))
            columns[k++] = column;
    }
    pla_dictionary_free(&distinct);
    free(first);
    return done;
}

/* Sets `lacking` to an input that has no column, or else gives every input its slot. */
static pla_status match_by_name(const matcher *m, size_t *lacking)
{
    plan *p = m->plan;
    size_t *columns = malloc((m->inputs + 1) * sizeof *columns);
    for (size_t k = 0; columns && k <= m->inputs; k++)
        columns[k] = NO_COLUMN;
    if (!columns || !match_names(m, columns)) {
        free(columns);
        return source_out_of_memory(&m->table->source);
    }
    for (size_t k = m->inputs; k-- > 0;)
        *lacking = columns[k] == NO_COLUMN ? k : *lacking;
    if (*lacking == NOT_FOUND) {
        for (size_t k = 0; k < m->inputs; k++)
            p->slots[columns[k]] = (int32_t)k;
        if (p->label == NO_COLUMN)
            p->label = columns[m->inputs];
        if (p->label == NO_COLUMN && m->known->label == NO_COLUMN && count_open(m) == 1)
            p->label = open_column(m, 0);
    }
    free(columns);
    return PLA_OK;
}

/* Gives the open columns the model's layout, leaving out its column `absent`, if any. */
static void copy_layout(const matcher *m, size_t absent)
{
    size_t column = 0;
    for (size_t j = 0; j < m->known->columns; j++) {
        if (j == absent)
            continue;
        while (!plan_is_open(m->plan, column))
            column++;
        if (j == m->known->label)
            m->plan->label = column;
        else if (pla_schema_column_role(m->known, j + 1) > PLA_COLUMN_LABEL)
            m->plan->wishes[column] = WISH_IGNORE;
        column++;
    }
}

static size_t inputs_before_label(const matcher *m)
{
    size_t count = 0;
    while (count < m->inputs && pla_schema_input_column(m->known, count) < m->known->label)
        count++;
    return count;
}

/* What a column holds in the first rows. */
typedef struct glimpse {
    size_t rows, gaps, zeros, classes;
} glimpse;

static pla_status glance(const matcher *m, size_t column, glimpse *seen)
{
    enum { ROWS = 128 }; /* as many as tell a file's layout */
    const table *t = m->table;
    buffer scratch = {0};
    bool done = true;
    record row;
    for (*seen = (glimpse){0}; seen->rows < ROWS && t->peek && t->peek(t, seen->rows, &row);) {
        span text = span_of("");
        done &= column >= row.count || pla_table_text(t, &row, column, &scratch, &text);
        seen->rows++;
        seen->gaps += pla_labels_are_missing(text);
        seen->zeros += pla_labels_value(text, t->notation.mark) == 0;
        seen->classes += pla_labels_include(m->known, text, t->notation.mark);
    }
    free(scratch.data);
    return done ? PLA_OK : source_out_of_memory(&t->source);
}

/* The label's column was found by counting, so a file with another extra column, such as an index,
 * would shift every feature. */
static pla_status confirm_label(const matcher *m)
{
    const table *t = m->table;
    const pla_schema *known = m->known;
    size_t label = m->plan->label;
    glimpse seen;
    if (known->libsvm && known->base == 1) {
        size_t first = open_column(m, 0);
        TRY(glance(m, first, &seen));
        if (seen.rows && seen.zeros == seen.rows && (seen.rows > 1 || !m->labelled))
            return REFUSE(&t->source, 0,
                          "column %zu starts with only zeros, so it could be an index 0 that the "
                          "model's LIBSVM file never used; if so, use --ignore %zu or train with "
                          "--index-base 0, and otherwise --label %zu",
                          first + 1, first + 1, label + 1);
    }
    /* Where labels are wanted, those that the model lacks are counted and named. */
    if (m->labelled)
        return PLA_OK;
    TRY(glance(m, label, &seen));
    if (seen.classes || seen.gaps == seen.rows)
        return PLA_OK;
    return REFUSE(&t->source, 0,
                  "%s is in the label's place, but holds no known label; use --label %zu if it is "
                  "the label, or --ignore for the column that is not a feature",
                  pla_table_column(t, label).text, label + 1);
}

static pla_status refuse_width(const matcher *m)
{
    return REFUSE(&m->table->source, 0,
                  "%zu columns do not fit the model, which has %zu %s; set others aside with "
                  "--label or --ignore%s",
                  m->table->columns, m->inputs,
                  m->inputs == m->known->features ? "features" : "columns of features",
                  m->known->libsvm && m->known->base == 1
                      ? ", or train with --index-base 0 if the LIBSVM file counted from 0"
                      : "");
}

static pla_status match_by_position(const matcher *m)
{
    plan *p = m->plan;
    const pla_schema *known = m->known;
    size_t open = count_open(m);
    bool given = p->label != NO_COLUMN;
    bool row_names = p->wishes[0] == WISH_ROW_NAMES;
    /* Either only the inputs and a label are there, or all but the label. */
    bool bare = !given && open == m->inputs + 1;
    bool unlabelled = known->label != NO_COLUMN && open + 1 == known->columns &&
                      (given || !m->labelled) && !(bare && row_names);
    size_t label = bare ? open_column(m, inputs_before_label(m)) : NO_COLUMN;
    glimpse seen = {0};
    if (bare && unlabelled)
        TRY(glance(m, label, &seen));
    if (open == m->inputs) {
        /* Nothing is left to decide. */
    } else if (open == known->columns && !given) {
        copy_layout(m, NO_COLUMN);
    } else if (seen.rows && seen.classes == seen.rows) {
        return REFUSE(&m->table->source, 0,
                      "this could lack the model's label column or its ignored one; say which "
                      "column is not a feature with --label or --ignore");
    } else if (unlabelled) {
        copy_layout(m, known->label);
    } else if (bare) {
        p->label = label;
    } else {
        return refuse_width(m);
    }
    if (!given && p->label != NO_COLUMN)
        TRY(confirm_label(m));
    for (size_t j = 0, k = 0; j < m->table->columns; j++)
        p->slots[j] = plan_is_open(p, j) ? (int32_t)k++ : NO_SLOT;
    return PLA_OK;
}

/* A model's columns are what they were in training. */
static pla_status copy_wishes(const matcher *m)
{
    plan *p = m->plan;
    for (size_t j = 0; j < m->table->columns; j++) {
        if (p->slots[j] == NO_SLOT)
            continue;
        size_t column = pla_schema_input_column(m->known, (size_t)p->slots[j]);
        bool words = pla_schema_column_role(m->known, column + 1) == PLA_COLUMN_CATEGORY;
        if (p->wishes[j] == (words ? WISH_NUMBER : WISH_CATEGORY))
            return REFUSE(&m->table->source, 0, "the model takes %s as %s, and that cannot change",
                          pla_table_column(m->table, j).text, words ? "a category" : "a number");
        p->wishes[j] = words ? WISH_CATEGORY : WISH_NUMBER;
    }
    return PLA_OK;
}

pla_status pla_plan_match(plan *p, const table *t, const pla_schema *known, bool labelled)
{
    const matcher m = {p, t, known, schema_inputs(known), labelled};
    size_t lacking = NOT_FOUND;
    bool named = t->names.count && known->names.count;
    if (named)
        TRY(match_by_name(&m, &lacking));
    if (lacking != NOT_FOUND && !t->tentative && !known->tentative)
        return REFUSE(
            &t->source, 0, "there is no column \"%s\", which the model needs",
            pla_text_show(names_at(&known->names, pla_schema_input_column(known, lacking))).text);
    if (!named || lacking != NOT_FOUND)
        TRY(match_by_position(&m));
    p->width = m.inputs;
    if (labelled && p->label == NO_COLUMN)
        return REFUSE(&t->source, 0,
                      "the model's %zu features leave no label column; give the labels with "
                      "--label or --labels",
                      known->features);
    return copy_wishes(&m);
}

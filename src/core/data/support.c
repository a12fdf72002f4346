#include "core/data/support.h"

enum {
    WIDTH_PER_ENTRY = 4, /* renumbering an entry takes as long as a pass over so many weights */
    WEIGHTS_PER_ENTRY = 2048, /* the pages of the few classifiers that err on it */
    LEAST_WIDTH = 4096        /* a pass over fewer is quicker than the allocations */
};

bool pla_is_too_wide(const matrix *x)
{
    return is_sparse(x) && x->features > LEAST_WIDTH && x->features / WIDTH_PER_ENTRY > x->entries;
}

bool pla_writes_few(const matrix *x, size_t classifiers)
{
    return is_sparse(x) && x->features * classifiers / WEIGHTS_PER_ENTRY > x->entries;
}

static size_t words_of(const support *s)
{
    return s->width / 64 + 1;
}

bool pla_support_open(support *s, const matrix *x, pool *memory)
{
    *s = (support){.width = x->features};
    s->bits = pla_pool_sparse_zeros(memory, words_of(s), sizeof *s->bits);
    s->before = pla_pool_sparse_zeros(memory, words_of(s), sizeof *s->before);
    if (!s->bits || !s->before)
        return false;
    const row all = all_entries(x);
    support_add(s, 0); /* a model needs a feature, even if no row has one */
    for (size_t e = 0; e < all.length; e++)
        support_add(s, column_at(x->form, all, e));
    return true;
}

bool pla_support_number(support *s, pool *memory)
{
    for (size_t word = 0; word < words_of(s); word++) {
        if (s->bits[word]) {
            s->before[word] = (uint32_t)s->count;
            s->count += (size_t)__builtin_popcountll(s->bits[word]);
        }
    }
    s->features = pla_pool_array(memory, s->count, sizeof *s->features);
    for (size_t word = 0, found = 0; s->features && found < s->count; word++)
        for (uint64_t bits = s->bits[word]; bits; bits &= bits - 1)
            s->features[found++] = (uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(bits);
    return s->features != NULL;
}

bool pla_support_renumber(const support *s, matrix *x, pool *memory)
{
    const row all = all_entries(x);
    const size_t first = index_at(x->start_bytes, x->starts, 0);
    uint32_t *columns = pla_pool_array(memory, first + all.length, sizeof *columns);
    if (!columns)
        return false;
    for (size_t e = 0; e < all.length; e++)
        columns[first + e] = (uint32_t)support_rank(s, column_at(x->form, all, e));
    x->columns = columns;
    x->form.column_bytes = sizeof *columns;
    x->features = s->count;
    return true;
}

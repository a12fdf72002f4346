/* scikit-learn's vectorizers leave each row's columns in any order, and SciPy takes longer to sort
 * them than the library takes to train. Short rows sort sooner by counting, with no branches. */
#include "functions.h"

#include <string.h>

enum {
    BLOCK = 16,           /* entries that are ranked together, in vector registers */
    MOST_COMPARES = 1024, /* for each entry; past this, SciPy's sort is quicker */
    MOST_ENTRIES = 8192   /* in a row */
};

typedef struct entries {
    int32_t *columns;
    char *values;
} entries;

static void count_lower(const int32_t *columns, size_t n, const int32_t *keys, uint32_t *counts)
{
    typedef int32_t four __attribute__((vector_size(16)));
    four key[BLOCK / 4];
    four count[BLOCK / 4] = {{0}};
    memcpy(key, keys, sizeof key);
    for (size_t j = 0; j < n; j++)
        for (size_t k = 0; k < BLOCK / 4; k++)
            count[k] -= columns[j] < key[k];
    memcpy(counts, count, sizeof count);
}

/* `readable` entries start at `first`. Returns false if a column repeats, since the ranks then add
 * up to less. */
static inline bool sort_row(entries from, entries to, size_t first, size_t n, size_t readable,
                            size_t size)
{
    const int32_t *columns = from.columns + first;
    uint32_t ranks[MOST_ENTRIES + BLOCK];
    for (size_t done = 0; done < n; done += BLOCK) {
        int32_t last_keys[BLOCK];
        const bool near_end = done + BLOCK > readable;
        for (size_t i = 0; near_end && i < BLOCK; i++)
            last_keys[i] = columns[done + i < n ? done + i : done];
        count_lower(columns, n, near_end ? last_keys : columns + done, ranks + done);
    }
    size_t total = 0;
    for (size_t i = 0; i < n; i++) {
        memcpy(to.values + (first + ranks[i]) * size, from.values + (first + i) * size, size);
        to.columns[first + ranks[i]] = columns[i];
        total += ranks[i];
    }
    return total == n * (n - 1) / 2;
}

static bool sort_rows(const pla_matrix *x, size_t count, size_t size, entries to)
{
    const uint32_t *starts = (const void *)x->starts;
    const entries from = {(int32_t *)x->columns, (char *)x->values};
    uint64_t compares = 0;
    for (size_t i = 0; i < x->rows; i++) {
        if (starts[i] > starts[i + 1] || starts[i + 1] - starts[i] > MOST_ENTRIES)
            return false;
        compares += (uint64_t)(starts[i + 1] - starts[i]) * (starts[i + 1] - starts[i]);
    }
    bool sorted = compares / MOST_COMPARES <= count;
    for (size_t i = 0; sorted && i < x->rows; i++) {
        const size_t n = starts[i + 1] - starts[i];
        sorted = size == sizeof(double)
                     ? sort_row(from, to, starts[i], n, count - starts[i], sizeof(double))
                     : sort_row(from, to, starts[i], n, count - starts[i], size);
    }
    return sorted;
}

PyObject *native_sort_rows(PyObject *module, PyObject *arguments)
{
    (void)module;
    PyObject *rows;
    PyObject *given_values;
    PyObject *given_columns;
    borrowed b = {0};
    pla_matrix x;
    size_t count;
    void *values;
    void *columns;
    PyObject *result = NULL;
    if (PyArg_ParseTuple(arguments, "O!OO", &PyTuple_Type, &rows, &given_values, &given_columns) &&
        borrow_matrix(&b, rows, &x, &count) &&
        borrow_vector(&b, given_values, PyBUF_WRITABLE, (size_t)b.views[0].len, 1, &values) &&
        borrow_vector(&b, given_columns, PyBUF_WRITABLE, (size_t)b.views[2].len, 1, &columns)) {
        PyThreadState *state = PyEval_SaveThread();
        const bool sorted =
            x.type & PLA_INDEX_32 &&
            sort_rows(&x, count, (size_t)b.views[0].itemsize, (entries){columns, values});
        PyEval_RestoreThread(state);
        result = PyBool_FromLong(sorted);
    }
    release(&b);
    return result;
}

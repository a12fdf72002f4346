/* Finds the int8 embedding that has the greatest dot product with each of two queries. Build with:
 *
 *     cc search.c $(pkg-config --cflags --libs pla) */
#include <pla/kernels.h>

#include <inttypes.h>
#include <stdio.h>

enum { DOCUMENTS = 1000, WIDTH = 384, QUERIES = 2 };

static int8_t documents[DOCUMENTS * WIDTH];
static int8_t queries[QUERIES * WIDTH];
static int64_t scores[DOCUMENTS * QUERIES];

/* Random bytes stand in for a model's output. The queries are noisy copies of 123 and 623. */
static void make_embeddings(void)
{
    uint32_t state = 1;
    for (size_t i = 0; i < sizeof documents; i++) {
        state = state * 1664525 + 1013904223;
        documents[i] = (int8_t)((int)(state >> 24) - 128);
    }
    for (size_t k = 0; k < QUERIES; k++)
        for (size_t j = 0; j < WIDTH; j++)
            queries[k * WIDTH + j] =
                (int8_t)(documents[(123 + 500 * k) * WIDTH + j] / 2 + documents[j] / 4);
}

int main(void)
{
    make_embeddings();
    pla_dot_rows_i8(DOCUMENTS, WIDTH, documents, WIDTH, QUERIES, queries, scores);

    for (size_t k = 0; k < QUERIES; k++) {
        size_t best = 0;
        for (size_t i = 1; i < DOCUMENTS; i++)
            if (scores[i * QUERIES + k] > scores[best * QUERIES + k])
                best = i;
        printf("query %zu: document %zu scores %" PRId64 "\n", k, best, scores[best * QUERIES + k]);
    }
    return 0;
}

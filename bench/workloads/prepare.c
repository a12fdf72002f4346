#include "workloads/prepare.h"

#include "workloads/chance.h"
#include "workloads/elements.h"

#include <math.h>

/* For `free`. */
SPECIALIZED double *column_means(pla_type type, const void *values, size_t rows, size_t features)
{
    double *means = allocate(features, sizeof *means);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < features; j++)
            means[j] += value_at(type, values, i * features + j);
    for (size_t j = 0; j < features; j++)
        means[j] /= (double)rows;
    return means;
}

void standardize(double *values, size_t rows, size_t features)
{
    double *means = column_means(PLA_F64, values, rows, features);
    double *squares = allocate(features, sizeof *squares);
    for (double *row = values; row != values + rows * features; row += features)
        for (size_t j = 0; j < features; j++) {
            row[j] -= means[j];
            squares[j] += row[j] * row[j];
        }
    for (double *row = values; row != values + rows * features; row += features)
        for (size_t j = 0; j < features; j++)
            row[j] /= sqrt(squares[j] / (double)rows);
    free(means);
    free(squares);
}

void embed(const pla_matrix *pixels, size_t width, float *out)
{
    /* Enough rows to share each load of a direction, and few enough to stay in the cache. */
    enum { BLOCK_ROWS = 64 };
    const size_t n = pixels->features;
    float *directions = allocate(width * n, sizeof *directions);
    pla_generator *source = gaussian_rows(1, 0, 0);
    for (size_t j = 0; j < width * n; j++) {
        double value = 0;
        pla_generator_draw(source, 1, &value, &(int32_t){0});
        directions[j] = (float)(value / sqrt((double)n) / UINT8_MAX);
    }
    pla_generator_free(source);

    double *means = column_means(PLA_U8, pixels->values, pixels->rows, n);
    float *block = allocate(BLOCK_ROWS * n, sizeof *block);
    for (size_t first = 0; first < pixels->rows; first += BLOCK_ROWS) {
        const size_t rows = pixels->rows - first < BLOCK_ROWS ? pixels->rows - first : BLOCK_ROWS;
        for (size_t i = 0; i < rows; i++)
            for (size_t j = 0; j < n; j++)
                block[i * n + j] =
                    (float)(value_at(PLA_U8, pixels->values, (first + i) * n + j) - means[j]);
        pla_dot_rows_f32(rows, n, block, n, width, directions, out + first * width);
    }
    for (size_t j = 0; j < pixels->rows * width; j++)
        out[j] = out[j] > 0 ? out[j] : 0;
    free(directions);
    free(means);
    free(block);
}

/* The kernels alone. Whichever backend runs them, the results are the same.
 *
 *     cc kernels.c $(pkg-config --cflags --libs pla)
 * -o kernels */
#include <pla/kernels.h>

#include <stdio.h>

enum { N = 1000 };

int main(void)
{
    float x[N];
    float y[N];
    for (int i = 0; i < N; i++) {
        x[i] = 1.0f / (float)(i + 1);
        y[i] = 1.0f;
    }

    pla_axpy_f32(N, 0.5f, x, y);
    printf("dot = %.9g\n", pla_dot_f32(N, x, y));
    return 0;
}

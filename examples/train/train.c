/* Trains on an array, and predicts two new rows.
 *
 *     cc train.c $(pkg-config --cflags --libs pla)
 * -o train */
#include <pla/pla.h>

#include <inttypes.h>
#include <stdio.h>

int main(void)
{
    const double rows[][2] = {{3, 3}, {4, 3}, {1, 1}};
    const int32_t labels[] = {1, 1, -1};
    const pla_data data = {.x = {.type = PLA_F64, .values = rows, .rows = 3, .features = 2},
                           .labels = labels};
    pla_options options = PLA_OPTIONS_INIT;
    options.order = PLA_ORDER_CYCLIC;

    pla_model *model;
    pla_report report;
    pla_error error;
    if (pla_train(&data, &options, &model, &report, &error) != PLA_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    const double *w = pla_model_weights(model);
    printf("w = (%g, %g), b = %g, after %" PRIu64 " updates\n", w[0], w[1],
           pla_model_bias(model)[0], report.updates);

    const double new_rows[][2] = {{5, 2}, {0, 2}};
    const pla_matrix x = {.type = PLA_F64, .values = new_rows, .rows = 2, .features = 2};
    int32_t predicted[2];
    const pla_status status = pla_predict(model, &x, 1, predicted, &error);
    pla_model_free(model);
    if (status != PLA_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("predicted %" PRId32 " and %" PRId32 "\n", predicted[0], predicted[1]);
    return 0;
}

/* An application of libpla-io. It reads a table and saves a model, so that a static link needs
 * every library behind it. */
#include <pla/io.h>

#include <stdio.h>

int main(void)
{
    FILE *table = fopen("points.csv", "w");
    if (!table)
        return 1;
    fputs("3,3,yes\n4,3,\"yes\"\n1,1,no\n", table);
    if (fclose(table) != 0)
        return 1;

    pla_dataset *dataset = NULL;
    pla_model *model = NULL;
    pla_error error;
    pla_status status = pla_dataset_read("points.csv", NULL, NULL, &dataset, &error);
    if (status == PLA_OK)
        status = pla_train(pla_dataset_data(dataset), NULL, &model, NULL, &error);
    if (status == PLA_OK)
        status = pla_model_save("model.json", model, pla_dataset_schema(dataset), &error);

    if (status == PLA_OK)
        printf("%zu features, and +1 is %s\n", pla_model_features(model),
               pla_schema_class_name(pla_dataset_schema(dataset), 1));
    else
        fprintf(stderr, "%s\n", error.message);
    pla_model_free(model);
    pla_dataset_free(dataset);
    return status != PLA_OK;
}

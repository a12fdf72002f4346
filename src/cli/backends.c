#include "cli/command.h"
#include "cli/print.h"

#include <string.h>

static pla_status run_backends(const settings *s, pla_error *error)
{
    (void)error;
    json_t *list = s->json ? json_array() : NULL;
    for (size_t i = 0; pla_backend_name(i); i++) {
        const char *name = pla_backend_name(i);
        const bool available = pla_backend_available(name);
        const bool in_use = strcmp(name, pla_backend()) == 0;
        if (list)
            json_array_append_new(list, json_pack("{ss sb sb}", "name", name, "available",
                                                  available, "in_use", in_use));
        else
            printf("%-12s %savailable%s\n", name, available ? "" : "not ",
                   in_use ? ", in use" : "");
    }
    if (list)
        print_json(list);
    return PLA_OK;
}

const command backends_command = {
    .name = "backends",
    .operands = "",
    .groups = OPTIONS_JSON,
    .summary = "list the instruction sets that this machine can use",
    .description = "Lists the backends. The best one available is used, unless --backend or the\n"
                   "variable PLA_BACKEND names another. All of them give the same results.\n",
    .examples = "  pla backends\n"
                "  PLA_BACKEND=scalar pla backends --json\n",
    .run = run_backends,
};

#include "ops/cli/load_command.h"

#include <stdlib.h>

#include "ops/cli/staff_client.h"
#include "ops/loadgen/dialect.h"

int load_command_run(const struct settings *settings, const struct arguments *arguments)
{
    struct load_plan plan;
    if (!load_options_read(&plan, arguments->values)) {
        return EXIT_USAGE;
    }
    char url[STAFF_CLIENT_URL_SIZE];
    staff_client_base_url(settings, url);
    plan.url = url;
    plan.dialect = &BARRICADE_DIALECT;
    return load_run(&plan) ? EXIT_SUCCESS : EXIT_FAILURE;
}

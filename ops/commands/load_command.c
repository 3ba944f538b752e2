#include "ops/commands/load_command.h"

#include <stdlib.h>

#include "ops/commands/remote.h"
#include "ops/load/dialect.h"

int load_command_run(const struct settings *settings, const struct arguments *arguments)
{
    struct load_plan plan;
    if (!load_options_read(&plan, arguments->values)) {
        return EXIT_USAGE;
    }
    char url[REMOTE_URL_SIZE];
    remote_base_url(settings, url);
    plan.url = url;
    plan.dialect = &BARRICADE_DIALECT;
    return load_run(&plan) ? EXIT_SUCCESS : EXIT_FAILURE;
}

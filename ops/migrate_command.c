#include "ops/migrate_command.h"

#include <stdio.h>
#include <stdlib.h>

#include "ledger/pg/schema.h"

int migrate_command_run(const struct settings *settings)
{
    int applied = 0;
    struct pg_error error;
    if (!schema_migrate(settings->database_url, &applied, &error)) {
        fprintf(stderr, "barricade: %s\n", error.text);
        return EXIT_FAILURE;
    }
    printf("The schema is up to date: %d migration%s applied.\n", applied, applied == 1 ? "" : "s");
    return EXIT_SUCCESS;
}

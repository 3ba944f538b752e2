#include "ops/cli/migrate_command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/pg/schema.h"

enum {
    ROLE_BYTES_MAX = 63 /* PostgreSQL would cut a longer name short */
};

int migrate_command_run(const struct settings *settings, const struct arguments *arguments)
{
    const char *role = arguments_option(arguments, "serve-role");
    if (role != NULL && (role[0] == '\0' || strlen(role) > ROLE_BYTES_MAX)) {
        fprintf(stderr, "barricade: --serve-role must be a role's name, of 1 to %d bytes\n",
                ROLE_BYTES_MAX);
        return EXIT_USAGE;
    }
    struct schema_change change;
    struct pg_error error;
    if (!schema_migrate(settings->database_url, role, &change, &error)) {
        fprintf(stderr, "barricade: %s\n", error.text);
        return EXIT_FAILURE;
    }
    printf("The schema is up to date: %d migration%s applied%s.\n", change.migrations,
           change.migrations == 1 ? "" : "s", change.functions ? ", and the functions loaded" : "");
    if (role != NULL) {
        printf("The role %s can serve, and can alter neither the schema nor the postings.\n", role);
    }
    return EXIT_SUCCESS;
}

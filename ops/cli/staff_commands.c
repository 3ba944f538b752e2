/* `barricade staff add`, `list` and `revoke`. */
#include "ops/cli/commands.h"

#include <assert.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "ledger/pg/schema.h"
#include "lobby/accounts/staff.h"
#include "lobby/accounts/tokens.h"

/* NULL, with the error, unless the database is there and has our schema. */
static PGconn *open_database(const struct settings *settings, struct pg_error *error)
{
    PGconn *connection = pg_session_open(settings->database_url, error);
    if (connection != NULL && !schema_check(connection, error)) {
        PQfinish(connection);
        return NULL;
    }
    return connection;
}

const char *staff_shell_user(void)
{
    const char *sudo_user = getenv("SUDO_USER");
    if (getuid() == 0 && sudo_user != NULL && staff_name_valid(sudo_user)) {
        return sudo_user;
    }
    const struct passwd *user = getpwuid(getuid());
    return user != NULL ? user->pw_name : "an unnamed user";
}

/* NULL if the arguments are in order, and otherwise what is wrong. */
static const char *read_change(const struct arguments *arguments, struct staff_change *change)
{
    const char *reason = arguments_option(arguments, "reason");
    *change = (struct staff_change){
        .name = arguments->operand,
        .shell_user = staff_shell_user(),
        .reason = reason != NULL ? reason : "none given",
    };
    if (!staff_name_valid(change->name)) {
        return "NAME must be 1 to 64 ASCII letters, digits or any of _ . @ -";
    }
    static_assert(STAFF_REASON_MAX == 1000, "the message names it");
    return staff_reason_valid(change->reason) ? NULL
                                              : "--reason must be one line of up to 1000 bytes";
}

int staff_add_run(const struct settings *settings, const struct arguments *arguments)
{
    struct staff_change change;
    const char *fault = read_change(arguments, &change);
    int role = role_named(arguments_option(arguments, "role"));
    if (fault != NULL || role < 0) {
        return command_fail(
            EXIT_USAGE, fault != NULL ? fault : "--role must be finance, auditor, ops or support");
    }
    char token[TOKEN_SIZE];
    token_new(token);

    struct pg_error error;
    PGconn *connection = open_database(settings, &error);
    bool ok = connection != NULL && staff_add(connection, &change, (enum role)role, token,
                                              settings->staff_token_ttl_ms, &error);
    PQfinish(connection);
    if (!ok) {
        return command_fail(EXIT_FAILURE, error.text);
    }
    if (puts(token) < 0 || fflush(stdout) != 0) {
        return command_fail(EXIT_FAILURE,
                            "the token could not be written; revoke the member and add again");
    }
    return EXIT_SUCCESS;
}

int staff_revoke_run(const struct settings *settings, const struct arguments *arguments)
{
    struct staff_change change;
    const char *fault = read_change(arguments, &change);
    if (fault != NULL) {
        return command_fail(EXIT_USAGE, fault);
    }
    struct pg_error error;
    PGconn *connection = open_database(settings, &error);
    bool ok = connection != NULL && staff_revoke(connection, &change, &error);
    PQfinish(connection);
    if (!ok) {
        return command_fail(EXIT_FAILURE, error.text);
    }
    printf("%s is revoked.\n", change.name);
    return EXIT_SUCCESS;
}

static void print_entry(const struct staff_entry *entry)
{
    printf("%-24s %-8s %-8s %-24s %s\n", entry->name, entry->role, entry->state, entry->added_at,
           entry->until);
}

int staff_list_run(const struct settings *settings, const struct arguments *arguments)
{
    (void)arguments;
    struct pg_error error;
    PGconn *connection = open_database(settings, &error);
    PGresult *rows = connection != NULL ? staff_list(connection, &error) : NULL;
    PQfinish(connection);
    if (rows == NULL) {
        return command_fail(EXIT_FAILURE, error.text);
    }
    print_entry(&(struct staff_entry){"NAME", "ROLE", "STATE", "ADDED", "UNTIL"});
    for (int row = 0; row < PQntuples(rows); row++) {
        struct staff_entry entry = staff_read_entry(rows, row);
        print_entry(&entry);
    }
    PQclear(rows);
    return EXIT_SUCCESS;
}

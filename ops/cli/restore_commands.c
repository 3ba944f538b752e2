/* `barricade restore finish` and `payouts release`. */
#include "ops/cli/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ledger/pg/schema.h"
#include "lobby/accounts/staff.h"

/* Returns the statement's row for PQclear. On NULL it has said why. */
static PGresult *call(const struct settings *settings, const char *sql, const char *const *params,
                      int count)
{
    struct pg_error error;
    PGconn *connection = pg_session_open(settings->database_url, &error);
    PGresult *row = connection != NULL && schema_check(connection, &error)
                        ? pg_session_query(connection, sql, params, count, &error)
                        : NULL;
    PQfinish(connection);
    if (row == NULL) {
        command_fail(EXIT_FAILURE, error.text);
    }
    return row;
}

static void print_what_is_left(const char *staff)
{
    printf("\nStart the nodes. What happened after the backup is lost, so then:\n"
           "  1. Revoke again any of these staff who had been revoked: %s.\n"
           "  2. Have the providers send their later events again, and reconcile. A withdrawal\n"
           "     that was paid after the backup may be back in its wallet: post that by hand.\n"
           "  3. Repeat each later self-exclusion, limit, suspension and closing of an account.\n"
           "  4. Run `barricade payouts release` and `barricade ops start-staking`.\n",
           staff);
}

/* The audit comes last, so that the database is safe to start on whatever that finds. */
int restore_finish_run(const struct settings *settings, const struct arguments *arguments)
{
    const char *head = arguments_option(arguments, "head");
    if (head == NULL) {
        return command_fail(EXIT_USAGE,
                            "give the --head that was saved with the backup, or --head none");
    }
    if (migrate_run(settings, arguments) != EXIT_SUCCESS) {
        return AUDIT_EXIT_COULD_NOT_RUN;
    }
    const char *user = staff_shell_user();
    PGresult *row =
        call(settings,
             "select finish_restore($1), coalesce(string_agg(name, ', ' order by name), 'none')"
             " from staff where revoked_at is null",
             &user, 1);
    if (row == NULL) {
        return AUDIT_EXIT_COULD_NOT_RUN;
    }
    printf("Ids that may have been given out are skipped, and every player is signed out.\n"
           "Payouts are held, and staking is stopped.\n"
           "Live matches to be void, with their stakes returned: %s.\n\n",
           pg_text(row, 0, 0));
    int code = audit_against(settings, strcmp(head, "none") != 0 ? head : NULL);
    if (code == AUDIT_EXIT_SOUND) {
        print_what_is_left(pg_text(row, 0, 1));
    }
    PQclear(row);
    return code;
}

int payouts_release_run(const struct settings *settings, const struct arguments *arguments)
{
    const char *reason = arguments_option(arguments, "reason");
    if (reason == NULL || !staff_reason_valid(reason)) {
        return command_fail(EXIT_USAGE, "give a --reason of one line, for the staff log");
    }
    const char *params[] = {staff_shell_user(), reason};
    PGresult *row = call(settings, "select release_payouts($1, $2)", params, 2);
    if (row == NULL) {
        return EXIT_FAILURE;
    }
    if (pg_text(row, 0, 0) == NULL) {
        printf("Payouts were not held.\n");
    } else {
        printf("Payouts are released. Orders that were waiting: %s.\n", pg_text(row, 0, 0));
    }
    PQclear(row);
    return EXIT_SUCCESS;
}

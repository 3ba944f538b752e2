#include "ops/cli/head_command.h"

#include <stdio.h>
#include <stdlib.h>

#include "ledger/pg/result.h"
#include "ledger/pg/schema.h"
#include "ledger/seal/seal.h"

static bool print_head(const PGresult *rows, const struct keyring *keys, struct pg_error *error)
{
    if (PQntuples(rows) == 0) {
        pg_error_set(error, "nothing is sealed yet; that takes a posting, and a node that has a "
                            "--signing-key");
        return false;
    }
    struct seal tip = seal_read(rows, 0);
    enum signature_status status = seal_verify(&tip, keys);
    if (status == SIGNATURE_UNKNOWN_KEY && keys->count == 0) {
        (void)fprintf(stderr, "barricade: without --public-key, the signature was not checked\n");
    } else if (status != SIGNATURE_VALID) {
        pg_error_set(error, "the chain's last entry %s; run `barricade ledger audit`",
                     signature_status_text(status));
        return false;
    }
    json_t *head = seal_head(&tip);
    bool printed =
        json_dumpf(head, stdout, JSON_INDENT(2)) == 0 && puts("") >= 0 && fflush(stdout) == 0;
    json_decref(head);
    pg_error_set(error, "cannot print the head");
    return printed;
}

static bool find_head(const char *url, const struct keyring *keys, struct pg_error *error)
{
    PGconn *connection = pg_session_open_to_read(url, error);
    PGresult *rows = connection != NULL && schema_check(connection, error)
                         ? pg_session_query(connection, SEAL_TIP_SQL, NULL, 0, error)
                         : NULL;
    bool printed = rows != NULL && print_head(rows, keys, error);
    PQclear(rows);
    PQfinish(connection);
    return printed;
}

int head_run(const struct settings *settings)
{
    struct keyring keys;
    struct pg_error error;
    bool printed = keyring_load(&keys, settings->signing_key, settings->public_key, &error) &&
                   find_head(settings->database_url, &keys, &error);
    keyring_free(&keys);
    if (!printed) {
        (void)fprintf(stderr, "barricade: %s\n", error.text);
    }
    return printed ? EXIT_SUCCESS : EXIT_FAILURE;
}

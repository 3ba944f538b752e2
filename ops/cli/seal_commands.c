/* `barricade key`, `ledger head` and `receipt verify`: the keys, and what they sign. */
#include "ops/cli/commands.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/base/public_id.h"
#include "ledger/pg/result.h"
#include "ledger/pg/schema.h"
#include "ledger/seal/key.h"
#include "ledger/seal/seal.h"
#include "lobby/audit/receipt.h"

static int print_public_keys(const char *signing_path, const char *public_path)
{
    struct keyring ring;
    struct pg_error error;
    bool loaded = keyring_load(&ring, signing_path, public_path, &error);
    for (int i = 0; loaded && i < ring.count; i++) {
        char *pem = key_public_pem(&ring.keys[i]);
        printf("Key %s\n%s", ring.keys[i].id, pem);
        free(pem);
    }
    keyring_free(&ring);
    if (!loaded) {
        return command_fail(EXIT_FAILURE, error.text);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : command_fail(EXIT_FAILURE, "cannot print the keys");
}

int key_generate_run(const struct settings *settings, const struct arguments *arguments)
{
    (void)settings;
    struct pg_error error;
    return key_generate(arguments->operand, &error) ? print_public_keys(arguments->operand, NULL)
                                                    : command_fail(EXIT_FAILURE, error.text);
}

int key_public_run(const struct settings *settings, const struct arguments *arguments)
{
    (void)arguments;
    if (settings->signing_key != NULL || settings->public_key != NULL) {
        return print_public_keys(settings->signing_key, settings->public_key);
    }
    char path[PATH_MAX];
    return settings->may_use_dir && dev_key_path(settings, path)
               ? print_public_keys(path, NULL)
               : command_fail(EXIT_USAGE, "give --signing-key, or the --dir of a `barricade dev`");
}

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

int head_run(const struct settings *settings, const struct arguments *arguments)
{
    (void)arguments;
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

/* An erased account has no name any more. */
static const char *name_of(const json_t *receipt, int seat)
{
    const json_t *name = json_array_get(json_object_get(receipt, "usernames"), (size_t)seat);
    return json_is_string(name) ? json_string_value(name) : "[closed]";
}

static void print_clock(const struct terms *terms)
{
    int32_t bank_ms = terms_bank_ms(terms);
    if (bank_ms == 0) {
        printf("Clock   %d ms a turn\n", terms->timing.turn_ms);
    } else if (terms_turn_ms(terms, bank_ms) < bank_ms) {
        printf("Clock   %d ms each, and at most %d ms a turn\n", bank_ms, terms->timing.turn_ms);
    } else {
        printf("Clock   %d ms each\n", bank_ms);
    }
}

static void print_terms(const json_t *receipt, const struct roster *roster)
{
    const struct terms *terms = &roster->terms;
    printf("Match   %s, %s %s, opened %s\n", ID_TEXT(ID_MATCH, roster->id), mode_name(terms->mode),
           format_name(terms->format),
           document_text(json_object_get(receipt, "match"), "created_at"));
    print_clock(terms);
    if (terms->stake == 0) {
        printf("Stake   none\n");
    } else {
        printf("Stake   %" PRId64 " each, in minor units of %s%s; fee %d bps\n", terms->stake,
               document_text(receipt, "currency"),
               json_is_true(json_object_get(receipt, "sandbox")) ? " (play money)" : "",
               terms->fee_bps);
    }
    for (int seat = 0; seat < roster->count; seat++) {
        printf("Seat %d  %s (%s)\n", seat, name_of(receipt, seat),
               ID_TEXT(ID_PLAYER, roster->seats[seat].id));
    }
}

static void print_events(const json_t *receipt, const struct match *match)
{
    for (uint32_t i = 0; i < match->seq; i++) {
        const struct event *event = &match->events[i];
        if (event->kind == EVENT_MOVED) {
            char move[MOVE_TEXT_SIZE];
            move_format(event->moved.move, move);
            printf("%5d.  %-20s  %-7s %4d.%03d s\n", event->moved.ply + 1,
                   name_of(receipt, event->moved.seat), move, event->moved.used_ms / 1000,
                   event->moved.used_ms % 1000);
        } else if (event->kind == EVENT_ELIMINATED) {
            printf("        %s is out (%s)\n", name_of(receipt, event->eliminated.seat),
                   reason_name(event->eliminated.reason));
        } else if (event->kind == EVENT_UNDONE) {
            printf("        taken back, from move %d\n", event->undone.ply + 1);
        } else if (event->kind == EVENT_PAUSED) {
            printf("        paused (%s), with %d ms left of the turn\n",
                   cause_name(event->paused.cause), event->remaining_ms);
        } else if (event->kind == EVENT_ENDED && event->ended.quitter != 0) {
            printf("        ended, forfeited by %s\n",
                   name_of(receipt, __builtin_ctz(event->ended.quitter)));
        } else {
            printf("        %s\n", event_kind_name(event->kind));
        }
    }
}

static void print_result(const json_t *receipt, const struct match *match)
{
    const struct result *result = match_result(match);
    struct settlement settlement = match_settlement(match, result);
    printf("Result  %s", outcome_name(result->outcome));
    const char *joint = "for";
    for (int seat = 0; seat < match->roster.count; seat++) {
        if (result->winners & 1U << seat) {
            printf(" %s %s", joint, name_of(receipt, seat));
            joint = "and";
        }
    }
    printf(" (%s)\n", reason_name(result->reason));
    if (settlement.pot == 0) {
        return;
    }
    printf("Pot     %" PRId64 ", less a fee of %" PRId64 ", settled in %s\n", settlement.pot,
           settlement.fee, document_text(json_object_get(receipt, "transaction"), "id"));
    for (int seat = 0; seat < match->roster.count; seat++) {
        printf("Paid    %" PRId64 " to %s\n", settlement.payouts[seat], name_of(receipt, seat));
    }
}

static bool verify(json_t *receipt, const struct keyring *keys)
{
    enum signature_status status = document_verify(receipt, keys);
    if (status != SIGNATURE_VALID) {
        printf("The receipt is not valid: it %s.\n", signature_status_text(status));
        return false;
    }
    struct replay replay;
    bool valid = receipt_replay(receipt, &replay);
    if (valid) {
        print_terms(receipt, &replay.match.roster);
        printf("\n");
        print_events(receipt, &replay.match);
        printf("\n");
        print_result(receipt, &replay.match);
        printf("\nThe receipt is valid: key %s signed it, and its moves and clocks give this "
               "result.\n",
               document_text(receipt, "key_id"));
    } else {
        printf("The receipt is signed, but not valid: %s.\n", replay.error);
    }
    match_free(&replay.match);
    return valid;
}

int receipt_verify_run(const struct settings *settings, const struct arguments *arguments)
{
    struct keyring keys;
    struct pg_error error = {"give the operator's key with --public-key; GET /v1/keys has it"};
    json_t *receipt = NULL;
    if (keyring_load(&keys, settings->signing_key, settings->public_key, &error) &&
        keys.count > 0) {
        receipt = document_load(arguments->operand, RECEIPT_TYPE, &error);
    }
    int code = EXIT_USAGE;
    if (receipt != NULL) {
        code = verify(receipt, &keys) ? EXIT_SUCCESS : EXIT_FAILURE;
    } else {
        (void)fprintf(stderr, "barricade: %s\n", error.text);
    }
    json_decref(receipt);
    keyring_free(&keys);
    return code;
}

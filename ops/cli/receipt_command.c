#include "ops/cli/receipt_command.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "ledger/seal/seal.h"
#include "lobby/audit/receipt.h"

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
    printf("Match   m_%" PRId64 ", %s %s, opened %s\n", roster->id, mode_name(terms->mode),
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
        printf("Seat %d  %s (p_%" PRId64 ")\n", seat, name_of(receipt, seat),
               roster->seats[seat].id);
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

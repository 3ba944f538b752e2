/* What can be wrong with a request or a socket message, besides the refusals of a lobby. */
#pragma once

#include <stdbool.h>

#include <jansson.h>

#include "engine/move.h"
#include "lobby/match/refusal.h"

enum problem_kind {
    PROBLEM_BAD_JSON,
    PROBLEM_BAD_FIELD,
    PROBLEM_BAD_AMOUNT,
    PROBLEM_BAD_USERNAME,
    PROBLEM_BAD_CURSOR,
    PROBLEM_BAD_KEY,
    PROBLEM_BAD_POSITION,
    PROBLEM_UNKNOWN_TYPE,
    PROBLEM_UNAUTHORIZED,
    PROBLEM_TOKEN_EXPIRED,
    PROBLEM_ALREADY_AUTHENTICATED,
    PROBLEM_FORMAT_NOT_STAKED,
    PROBLEM_SIGNED_OUT,
    PROBLEM_BAD_ID_TOKEN,
    PROBLEM_BAD_SIGNATURE,
    PROBLEM_FORBIDDEN,
    PROBLEM_WRONG_ORIGIN,
    PROBLEM_USERNAME_REQUIRED,
    PROBLEM_USERNAME_TAKEN,
    PROBLEM_OLD_TERMS,
    PROBLEM_UNKNOWN_PLAYER,
    PROBLEM_OWN_ACCOUNT,
    PROBLEM_ACCOUNT_IN_USE,
    PROBLEM_BALANCE_NOT_EMPTY,
    PROBLEM_UNKNOWN_WITHDRAWAL,
    PROBLEM_UNKNOWN_DEPOSIT,
    PROBLEM_NOT_OFFERED,
    PROBLEM_UNKNOWN_PROPOSAL,
    PROBLEM_UNKNOWN_TRANSACTION,
    PROBLEM_CONFLICT,
    PROBLEM_WRONG_CURRENCY,
    PROBLEM_INSUFFICIENT_FUNDS,
    PROBLEM_BALANCE_LIMIT,
    PROBLEM_ALREADY_DECIDED,
    PROBLEM_HOLDS_CHANGED,
    PROBLEM_ALREADY_SENT,
    PROBLEM_UNKNOWN_EVENT,
    PROBLEM_OWN_PROPOSAL,
    PROBLEM_OVER_STAKE,
    PROBLEM_CHANGES_REVENUE,
    PROBLEM_FUTURE_DATE,
    PROBLEM_DATE_TOO_EARLY,
    PROBLEM_UNKNOWN_INTERVENTION,
    PROBLEM_UNKNOWN_NODE,
    PROBLEM_NOT_LIVE,
    PROBLEM_WATCHING_TOO_MANY,
    PROBLEM_SPECTATORS_FULL,
    PROBLEM_LAST_NODE,
    PROBLEM_ALREADY_ORDERED,
    PROBLEM_TOO_MANY_INCIDENTS,
    PROBLEM_CHAT_CLOSED,
    PROBLEM_CHAT_FULL,
    PROBLEM_SILENCED,
    PROBLEM_SUSPENDED,
    PROBLEM_NOTHING_TO_REPORT,
    PROBLEM_UNKNOWN_REPORT,
    PROBLEM_NOT_SILENCED,
    PROBLEM_NOT_CHARGED_BACK,
    PROBLEM_CHARGEBACKS_CHANGED,
    PROBLEM_UNKNOWN_ARENA,
    PROBLEM_ARENA_OVER,
    PROBLEM_ARENA_FULL,
    PROBLEM_NOT_IN_ARENA,
    PROBLEM_TOO_MANY_ARENAS,
    PROBLEM_UNKNOWN_INVITE,
    PROBLEM_REMATCH_CLOSED,
    PROBLEM_REMATCH_DECLINED,
    PROBLEM_NOT_AN_OPPONENT,
    PROBLEM_UNKNOWN_FLAG,
    PROBLEM_RATE_LIMITED,
    PROBLEM_PERIOD_NOT_OVER,
    PROBLEM_PERIOD_CLOSED,
    PROBLEM_CHECKS_FAILED,
    PROBLEM_UPLOAD_INCOMPLETE,
    PROBLEM_STATEMENT_UNCLEAR,
    PROBLEM_ISSUER_AWAY,
    PROBLEM_NO_SIGNING_KEY,
    PROBLEM_NOT_ENDED,
    PROBLEM_NOT_SEALED,
    PROBLEM_SEAL_BROKEN,
    PROBLEM_STALE_PUZZLE,
    PROBLEM_ALREADY_SOLVED,
    PROBLEM_NO_RUN,
    PROBLEM_RUN_UNDER_WAY,
    PROBLEM_RUN_OVER,
    PROBLEM_NO_ROUTE,
    PROBLEM_WRONG_METHOD,
    PROBLEM_KEY_REUSED,
    PROBLEM_INTERNAL,
    PROBLEM_UNAVAILABLE,
    PROBLEM_BUSY,
    PROBLEM_COUNT,
};

enum {
    PROBLEM_DETAIL_SIZE = 200
};

struct problem {
    int status;
    const char *code;
    char detail[PROBLEM_DETAIL_SIZE];
};

struct problem problem_of(enum problem_kind kind);
struct problem problem_of_refusal(enum refusal refusal);
struct problem problem_of_move(enum move_refusal refusal);

/* For the code of a refusal that an action gave. */
struct problem problem_named(const char *code);

/* Returns false, so that a check can fail in one line. */
bool problem_refuse(struct problem *problem, enum problem_kind kind);

/* The same with a detail of its own, which must be ASCII: never quote a client's text in it. */
__attribute__((format(printf, 3, 4))) bool
problem_set(struct problem *problem, enum problem_kind kind, const char *format, ...);

/* RFC 9457. */
json_t *problem_json(const struct problem *problem);

#include "api/json/problem.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "api/net/http/http.h"

static const struct problem PROBLEMS[PROBLEM_COUNT] = {
    [PROBLEM_BAD_JSON] = {400, "bad_json", "Send one JSON object."},
    [PROBLEM_BAD_FIELD] = {400, "bad_field", "A field is missing or has the wrong type."},
    [PROBLEM_BAD_AMOUNT] = {400, "bad_amount", "An amount is a whole number of minor units."},
    [PROBLEM_BAD_USERNAME] = {400, "bad_username",
                              "A username is 3 to 20 ASCII letters, digits or underscores."},
    [PROBLEM_BAD_CURSOR] = {400, "bad_cursor", "cursor must be the `next` of the page before."},
    [PROBLEM_BAD_KEY] = {400, "bad_idempotency_key",
                         "Send one Idempotency-Key of 1 to 255 printable ASCII characters."},
    [PROBLEM_BAD_POSITION] = {422, "bad_position", "The rules allow no such position."},
    [PROBLEM_UNKNOWN_TYPE] = {400, "unknown_type", "No message has this type."},
    [PROBLEM_UNAUTHORIZED] = {401, "unauthorized", "Sign in, and send the token that you get."},
    [PROBLEM_TOKEN_EXPIRED] = {401, "token_expired", "This token has expired. Sign in again."},
    [PROBLEM_ALREADY_AUTHENTICATED] = {409, "already_authenticated",
                                       "A socket is one player's. Open another."},
    [PROBLEM_FORMAT_NOT_STAKED] = {403, "format_not_staked",
                                   "This format is only played free here. Use a stake of 0."},
    [PROBLEM_SIGNED_OUT] = {401, "signed_out", "You have signed out. Sign in again."},
    [PROBLEM_BAD_ID_TOKEN] = {401, "bad_id_token", "The ID token was refused."},
    [PROBLEM_BAD_SIGNATURE] = {401, "bad_signature", "The delivery is not signed as it must be."},
    [PROBLEM_FORBIDDEN] = {403, "forbidden", "Your role may not do this."},
    [PROBLEM_WRONG_ORIGIN] =
        {403, "origin_not_allowed",
         "Pages from this origin may not call us. The operator lists those that may."},
    [PROBLEM_USERNAME_REQUIRED] =
        {409, "username_required",
         "You are new here. Choose a username, and send it with the same id_token."},
    [PROBLEM_USERNAME_TAKEN] = {409, "username_taken",
                                "That name is taken, in this or another letter case."},
    [PROBLEM_OLD_TERMS] = {409, "wrong_terms_version", "These are not the current terms."},
    [PROBLEM_UNKNOWN_PLAYER] = {404, "unknown_player", "There is no player with this id."},
    [PROBLEM_OWN_ACCOUNT] = {409, "own_account", "That player is you."},
    [PROBLEM_ACCOUNT_IN_USE] = {409, "account_in_use",
                                "Leave your lobby or the queue, or finish your match, first."},
    [PROBLEM_BALANCE_NOT_EMPTY] =
        {409, "balance_not_empty",
         "You still have money here, owe some, or have a withdrawal under way."},
    [PROBLEM_UNKNOWN_WITHDRAWAL] = {404, "unknown_withdrawal",
                                    "There is no withdrawal with this id."},
    [PROBLEM_UNKNOWN_DEPOSIT] = {404, "unknown_deposit", "There is no deposit with this id."},
    [PROBLEM_NOT_OFFERED] = {409, "not_offered", "That cannot be done here. Contact support."},
    [PROBLEM_UNKNOWN_PROPOSAL] = {404, "unknown_proposal", "There is no proposal with this id."},
    [PROBLEM_UNKNOWN_TRANSACTION] = {404, "unknown_transaction",
                                     "There is no transaction with this id."},
    [PROBLEM_CONFLICT] = {409, "conflict",
                          "This contradicts what is on record under the same reference."},
    [PROBLEM_WRONG_CURRENCY] = {422, "wrong_currency", "These books hold another currency."},
    [PROBLEM_INSUFFICIENT_FUNDS] =
        {409, "insufficient_funds",
         "That is more than there is. Money in play, or owed, does not count."},
    [PROBLEM_BALANCE_LIMIT] = {409, "balance_limit", "That is more than the account can hold."},
    [PROBLEM_ALREADY_DECIDED] = {409, "already_decided", "This is not waiting for that decision."},
    [PROBLEM_HOLDS_CHANGED] =
        {409, "holds_changed",
         "This withdrawal has a new hold. Look at it again before you approve."},
    [PROBLEM_ALREADY_SENT] =
        {409, "already_sent",
         "The provider may have this order. Ask them, and propose its outcome."},
    [PROBLEM_UNKNOWN_EVENT] = {404, "unknown_event", "There is no refused event with this id."},
    [PROBLEM_OWN_PROPOSAL] = {403, "own_proposal", "Someone else must approve what you proposed."},
    [PROBLEM_OVER_STAKE] = {409, "over_stake",
                            "Goodwill for a match is at most what the player lost in it, in all."},
    [PROBLEM_NOT_CONFIRMED] =
        {409, "not_confirmed",
         "Losses are returned only for a confirmed flag of engine or outside help."},
    [PROBLEM_ALREADY_PROPOSED] = {409, "already_proposed",
                                  "A restitution from this player waits for a decision."},
    [PROBLEM_NOTHING_TO_RETURN] = {409, "nothing_to_return",
                                   "This player has no staked or rated win left to return."},
    [PROBLEM_RESTITUTION_CHANGED] =
        {409, "restitution_changed",
         "The games, the amounts or who pays have changed. Look at it again."},
    [PROBLEM_UNKNOWN_NOTICE] = {404, "unknown_notice", "You have no notice with this id."},
    [PROBLEM_CHANGES_REVENUE] =
        {409, "changes_revenue",
         "Our own money is not revenue. Debit equity to take earnings out, or bank to move them. "
         "To undo a posting that used fees, name it in corrects."},
    [PROBLEM_FUTURE_DATE] = {409, "future_date", "That day has not begun in UTC."},
    [PROBLEM_DATE_TOO_EARLY] = {409, "date_too_early",
                                "The withdrawal was requested after that day."},
    [PROBLEM_UNKNOWN_INTERVENTION] = {404, "unknown_intervention",
                                      "There is no such intervention."},
    [PROBLEM_UNKNOWN_NODE] = {404, "unknown_node", "No running node has this id."},
    [PROBLEM_NOT_LIVE] = {409, "not_live", "No match with this id is being played."},
    [PROBLEM_WATCHING_TOO_MANY] = {409, "watching_too_many", "Detach from a match first."},
    [PROBLEM_SPECTATORS_FULL] = {503, "gallery_full", "This node has no room for more spectators."},
    [PROBLEM_LAST_NODE] = {409, "last_node",
                           "No other node could take its matches. Start one first."},
    [PROBLEM_ALREADY_ORDERED] = {409, "already_ordered",
                                 "That is under way, or waits for a second member."},
    [PROBLEM_TOO_MANY_INCIDENTS] = {409, "too_many_incidents",
                                    "Clear some incidents, and declare one for a node or for all."},
    [PROBLEM_CHAT_CLOSED] = {409, "chat_closed",
                             "Chat opens when the match starts, and closes a while after its end."},
    [PROBLEM_CHAT_FULL] = {409, "chat_full",
                           "You have written all the lines that one match allows."},
    [PROBLEM_SILENCED] = {403, "silenced", "Support has silenced you."},
    [PROBLEM_SUSPENDED] = {403, "suspended", "Your account is suspended. Contact support."},
    [PROBLEM_NOTHING_TO_REPORT] = {409, "nothing_to_report",
                                   "You have no line from that player in this match."},
    [PROBLEM_UNKNOWN_REPORT] = {404, "unknown_report", "There is no report with this id."},
    [PROBLEM_NOT_SILENCED] = {409, "not_silenced", "This player is not silenced."},
    [PROBLEM_NOT_CHARGED_BACK] = {409, "not_charged_back", "No chargeback blocks this person."},
    [PROBLEM_CHARGEBACKS_CHANGED] = {409, "chargebacks_changed",
                                     "This person's chargebacks have changed. Look at them again."},
    [PROBLEM_UNKNOWN_ARENA] = {404, "unknown_arena", "There is no tournament with this id."},
    [PROBLEM_ARENA_OVER] = {409, "arena_over", "This tournament's time is up."},
    [PROBLEM_ARENA_FULL] = {409, "arena_full", "This tournament has no room for more players."},
    [PROBLEM_NOT_IN_ARENA] = {409, "not_in_arena", "You have not joined this tournament."},
    [PROBLEM_TOO_MANY_ARENAS] = {409, "too_many_arenas",
                                 "Cancel a tournament, or wait for one to end."},
    [PROBLEM_UNKNOWN_INVITE] = {404, "unknown_invite",
                                "No game has this code. Check it with your friend."},
    [PROBLEM_REMATCH_CLOSED] = {409, "rematch_closed",
                                "A rematch can be asked for in the 15 minutes after the end."},
    [PROBLEM_REMATCH_DECLINED] = {409, "rematch_declined", "The rematch was declined."},
    [PROBLEM_NOT_REVIEWABLE] = {409, "not_reviewable",
                                "Only a duel that has ended can be reviewed."},
    [PROBLEM_REVIEWS_SPENT] =
        {409, "reviews_spent",
         "You have asked for as many new reviews as you may for now. Try again later."},
    [PROBLEM_OPPONENT_PLAYING] =
        {409, "opponent_playing",
         "Someone from this game has started another. Ask again when it is over."},
    [PROBLEM_NOT_AN_OPPONENT] = {409, "not_an_opponent",
                                 "You have not played that person in this match."},
    [PROBLEM_UNKNOWN_FLAG] = {404, "unknown_flag", "There is no flag with this id."},
    [PROBLEM_RATE_LIMITED] = {429, "rate_limited", "That was too much too fast. Wait a second."},
    [PROBLEM_PERIOD_NOT_OVER] = {409, "period_not_over",
                                 "Only a day that has ended in UTC can be closed."},
    [PROBLEM_PERIOD_CLOSED] = {409, "period_closed",
                               "That day is closed already. See the report named periods."},
    [PROBLEM_CHECKS_FAILED] = {409, "checks_failed",
                               "The period is not reconciled, audited and solvent. Put that right, "
                               "or say why it closes all the same."},
    [PROBLEM_UPLOAD_INCOMPLETE] = {409, "upload_incomplete",
                                   "Not all of the file is here. Upload it again."},
    [PROBLEM_STATEMENT_UNCLEAR] = {422, "statement_unclear",
                                   "The statement cannot be read for certain."},
    [PROBLEM_ISSUER_AWAY] = {503, "issuer_unavailable", "We cannot get the issuer's keys."},
    [PROBLEM_NO_SIGNING_KEY] = {409, "no_signing_key", "This server has no key to sign with."},
    [PROBLEM_NOT_ENDED] = {409, "not_ended", "A match has a receipt once it has ended."},
    [PROBLEM_NOT_SEALED] = {409, "not_sealed", "This is not sealed yet. Try again in a second."},
    [PROBLEM_SEAL_BROKEN] = {500, "seal_broken",
                             "Our records fail their own checks, so we will not vouch for them."},
    [PROBLEM_STALE_PUZZLE] = {409, "stale_puzzle", "That is not your puzzle now. Read it again."},
    [PROBLEM_ALREADY_SOLVED] = {409, "already_solved", "You have solved today's puzzle."},
    [PROBLEM_NO_RUN] = {404, "no_run", "You have not started a Puzzle Rush."},
    [PROBLEM_RUN_UNDER_WAY] = {409, "run_under_way", "Finish or resign your Puzzle Rush first."},
    [PROBLEM_RUN_OVER] = {409, "run_over", "This Puzzle Rush has ended."},
    [PROBLEM_NO_ROUTE] = {404, "not_found", "There is no such route. See /v1/openapi.json."},
    [PROBLEM_WRONG_METHOD] = {405, "method_not_allowed", "See the Allow header."},
    [PROBLEM_KEY_REUSED] = {422, "key_reused",
                            "This Idempotency-Key was used for a different request."},
    [PROBLEM_INTERNAL] = {500, "internal", "That failed on our side, and changed nothing."},
    [PROBLEM_UNAVAILABLE] = {503, "unavailable",
                             "The database is not answering. Try again shortly, with the same "
                             "Idempotency-Key if you sent one."},
    [PROBLEM_BUSY] = {503, "busy", "We are too busy for this just now. Try again shortly."},
};

struct problem problem_of(enum problem_kind kind)
{
    return PROBLEMS[kind];
}

bool problem_refuse(struct problem *problem, enum problem_kind kind)
{
    *problem = problem_of(kind);
    return false;
}

struct problem problem_named(const char *code)
{
    for (size_t i = 0; i < PROBLEM_COUNT; i++) {
        if (strcmp(PROBLEMS[i].code, code) == 0) {
            return PROBLEMS[i];
        }
    }
    for (enum refusal refusal = REFUSAL_NOT_FOUND; refusal <= REFUSAL_DAMAGED; refusal++) {
        if (strcmp(refusal_code(refusal), code) == 0) {
            return problem_of_refusal(refusal);
        }
    }
    return PROBLEMS[PROBLEM_INTERNAL];
}

static int status_of(enum refusal refusal)
{
    switch (refusal) {
    case REFUSAL_NOT_FOUND:
        return 404;
    case REFUSAL_NOT_SEATED:
    case REFUSAL_NOT_ELIGIBLE:
    case REFUSAL_WRONG_CODE:
        return 403;
    case REFUSAL_DAMAGED:
        return 500;
    default:
        return 409;
    }
}

struct problem problem_of_refusal(enum refusal refusal)
{
    struct problem problem = {.status = status_of(refusal), .code = refusal_code(refusal)};
    (void)snprintf(problem.detail, sizeof problem.detail, "%s", refusal_detail(refusal));
    return problem;
}

struct problem problem_of_move(enum move_refusal refusal)
{
    struct problem problem = {.status = 422, .code = move_refusal_code(refusal)};
    (void)snprintf(problem.detail, sizeof problem.detail, "%s", move_refusal_detail(refusal));
    return problem;
}

bool problem_set(struct problem *problem, enum problem_kind kind, const char *format, ...)
{
    *problem = PROBLEMS[kind];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(problem->detail, sizeof problem->detail, format, arguments);
    va_end(arguments);
    return false;
}

json_t *problem_json(const struct problem *problem)
{
    return json_pack("{s:s, s:s, s:i, s:s, s:s}", "type", "about:blank", "title",
                     http_status_text(problem->status), "status", problem->status, "code",
                     problem->code, "detail", problem->detail);
}

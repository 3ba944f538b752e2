/* Stored events are input: which of them may follow which, and a match rebuilt from them. */
#include "lobby/match/match.h"
#include "lobby/match/move_history.h"

/* A game that the board has decided ends that way, and no other game claims to. */
static bool agrees_with_board(const struct result *result, struct game_result board)
{
    switch (result->reason) {
    case REASON_GOAL:
        return board.end == GAME_GOAL && result->winners == board.winners;
    case REASON_REPETITION:
    case REASON_NO_MOVES:
    case REASON_MOVE_CAP:
        return board.end != GAME_PLAYING && board.winners == 0 && result->outcome == OUTCOME_DRAW;
    default:
        return board.end == GAME_PLAYING && result->outcome != OUTCOME_DRAW;
    }
}

static bool may_go_back_to(const struct match *match, int ply)
{
    if (match_turn(match) == SEAT_NONE || !match_allows_undo(match)) {
        return false;
    }
    int account = __builtin_ctz(roster_accounts(&match->roster));
    return ply >= 0 && ply == move_history_undo_ply(match, match->roster.seats[account].id);
}

bool match_may_follow(const struct match *match, const struct event *event)
{
    enum status status = match->roster.status;
    if (event->seq != match->seq + 1) {
        return false;
    }
    switch (event->kind) {
    case EVENT_STARTED:
        return status == STATUS_READYING;
    case EVENT_MOVED:
        return status == STATUS_PLAYING && event->moved.ply == match->game.ply &&
               event->moved.seat == game_turn(&match->game) &&
               game_check(&match->game, event->moved.move) == MOVE_LEGAL;
    case EVENT_ELIMINATED:
        return match_turn(match) != SEAT_NONE && event->eliminated.seat >= 0 &&
               event->eliminated.seat < SEATS_MAX &&
               position_is_in(&match->game.position, event->eliminated.seat) &&
               match_winners_without(match, event->eliminated.seat) == 0;
    case EVENT_UNDONE:
        return status == STATUS_PLAYING && may_go_back_to(match, event->undone.ply);
    case EVENT_PAUSED:
        return status_is_in_play(status) && game_turn(&match->game) != SEAT_NONE;
    case EVENT_RESUMED:
        return status == STATUS_PAUSED;
    case EVENT_ENDED:
        return status_is_in_play(status) &&
               (event->ended.winners & ~(unsigned)match->game.position.still_in) == 0 &&
               (event->ended.winners != 0) == (event->ended.outcome == OUTCOME_WIN) &&
               agrees_with_board(&event->ended, match->game.result);
    }
    return false;
}

bool match_restore(struct match *match, const struct roster *roster, const struct event *events,
                   uint32_t count, int64_t last_event_ms)
{
    match_init(match, roster, last_event_ms);
    if (roster->terms.rules_version != RULES_VERSION) {
        return false;
    }
    if (count == 0) {
        return status_is_lobby(roster->status) || roster->status == STATUS_CLOSED;
    }
    match->roster.status = STATUS_READYING;
    for (uint32_t i = 0; i < count; i++) {
        if (!match_may_follow(match, &events[i])) {
            return false;
        }
        match_apply(match, &events[i], last_event_ms);
    }
    if (roster->status == STATUS_ENDED) {
        return match->roster.status == STATUS_ENDED;
    }
    return status_is_in_play(roster->status) && match_turn(match) != SEAT_NONE;
}

bool match_may_end_with(const struct match *match, const struct event *events, int count)
{
    struct match trial;
    bool follows = match_restore(&trial, &match->roster, match->events, match->seq, 0);
    for (int i = 0; follows && i < count; i++) {
        follows = match_may_follow(&trial, &events[i]);
        if (follows) {
            match_apply(&trial, &events[i], 0);
        }
    }
    follows &= trial.roster.status == STATUS_ENDED;
    match_free(&trial);
    return follows;
}

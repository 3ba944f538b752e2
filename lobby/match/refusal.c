#include "lobby/match/refusal.h"

static const struct {
    const char *code;
    const char *detail;
} REFUSALS[] = {
    [REFUSAL_NONE] = {"none", ""},
    [REFUSAL_NOT_FOUND] = {"not_found", "There is no lobby or match with this id."},
    [REFUSAL_NOT_SEATED] = {"not_seated", "You hold no seat in this lobby or match."},
    [REFUSAL_NOT_ELIGIBLE] = {"not_eligible", "You cannot take this seat; see reasons."},
    [REFUSAL_WRONG_CODE] = {"wrong_code", "This lobby is private. Send the code from its host."},
    [REFUSAL_LOBBY_FULL] = {"lobby_full", "Every seat is taken."},
    [REFUSAL_LOBBY_CLOSED] = {"lobby_closed", "This lobby closed without starting."},
    [REFUSAL_ALREADY_STARTED] = {"already_started", "The match has already started."},
    [REFUSAL_NOT_ATTACHED] = {"not_attached", "This socket does not hold your seat. Attach first."},
    [REFUSAL_NO_READY_CHECK] = {"no_ready_check", "No ready check is running."},
    [REFUSAL_NOT_PLAYING] = {"not_playing",
                             "The match has not started, is paused, or is over for you."},
    [REFUSAL_STALE_PLY] = {"stale_ply", "ply must be the number of moves made so far."},
    [REFUSAL_NOT_YOUR_TURN] = {"not_your_turn", "It is not your turn."},
    [REFUSAL_ILLEGAL_MOVE] = {"illegal_move", "The rules do not allow this move."},
    [REFUSAL_NO_UNDO] =
        {"no_undo",
         "Moves are taken back only against the computer or on one device, 100 times at most."},
    [REFUSAL_NOTHING_TO_UNDO] = {"nothing_to_undo",
                                 "You have made no move, or none since a player went out."},
    [REFUSAL_BACKLOG] = {"backlog", "Too many messages are waiting. Send this one again shortly."},
    [REFUSAL_DAMAGED] = {"damaged_match", "This server cannot replay the match. Contact support."},
};

const char *refusal_code(enum refusal refusal)
{
    return REFUSALS[refusal].code;
}

const char *refusal_detail(enum refusal refusal)
{
    return REFUSALS[refusal].detail;
}

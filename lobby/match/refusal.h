/* Why a lobby or a match turns a request down. A refusal changes nothing. */
#pragma once

enum refusal {
    REFUSAL_NONE,
    REFUSAL_NOT_FOUND,
    REFUSAL_NOT_SEATED,
    REFUSAL_NOT_ELIGIBLE,
    REFUSAL_WRONG_CODE,
    REFUSAL_LOBBY_FULL,
    REFUSAL_LOBBY_CLOSED,
    REFUSAL_ALREADY_STARTED,
    REFUSAL_NOT_ATTACHED,
    REFUSAL_NO_READY_CHECK,
    REFUSAL_NOT_PLAYING,
    REFUSAL_STALE_PLY,
    REFUSAL_NOT_YOUR_TURN,
    REFUSAL_ILLEGAL_MOVE, /* the engine has the code */
    REFUSAL_NO_UNDO,
    REFUSAL_NOTHING_TO_UNDO,
    REFUSAL_BACKLOG,
    REFUSAL_DAMAGED,
};

const char *refusal_code(enum refusal refusal);
const char *refusal_detail(enum refusal refusal);

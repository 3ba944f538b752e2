/* A lobby, and then the match that it becomes.
 *
 * What lasts changes only through match_apply, with events that have committed; live play,
 * recovery and audit all go through it. The rest (the running clock, who is connected, a pause) is
 * known only to the owning node, and is rebuilt in the players' favour when that node dies.
 *
 * referee.h decides events, presence.h and pause.h keep the rest. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/game.h"
#include "ledger/money/settlement.h"
#include "lobby/match/event.h"
#include "lobby/seating/roster.h"

enum {
    /* So that a match's events are bounded. */
    MATCH_UNDOS_MAX = 100,
    /* The most that a bank is credited for the network, for each move. */
    MATCH_LAG_MAX_MS = 1000,
};

struct turn_clock {
    int64_t started_ms;          /* NEVER_MS while stopped */
    int32_t allowed_ms;          /* as of started_ms */
    int32_t grace_ms;            /* how long after that a move may still arrive, for the network */
    bool refreshed;              /* this turn has had its one fresh start */
    int32_t banks_ms[SEATS_MAX]; /* the mover's as of the start of this turn */
};

struct presence {
    bool connected;
    bool awaited;        /* not heard from since a pause that was our doing */
    int64_t left_ms;     /* while not connected: since when */
    int64_t deadline_ms; /* for coming back; NEVER_MS while present */
};

/* A pause takes effect in memory at once, and its event is stored when the database allows. */
struct pause {
    enum cause cause;
    bool active;      /* the trouble lasts */
    bool owes_event;  /* no `paused` event records it yet */
    bool fatal;       /* it lasted long enough to void the match */
    int64_t since_ms; /* its first symptom */
    int64_t declared_ms;
    int64_t return_by_ms;
    int mass_disconnects; /* these two over the whole match */
    int disconnects;
    bool had_outage; /* the database was away during it, whatever its cause */
};

struct match {
    struct roster roster;
    struct game game;
    struct event *events; /* events[i].seq is i + 1 */
    uint32_t seq;
    int undos;
    struct game *checkpoints; /* so that an undo replays only a few moves */
    int checkpoint_count;
    struct turn_clock clock;
    struct presence presence[SEATS_MAX];
    struct pause pause;
};

/* A match before any event. Nobody is connected. */
void match_init(struct match *match, const struct roster *roster, int64_t now_ms);

/* Safe on a zeroed match, and leaves one. */
void match_free(struct match *match);

/* Rebuilds a stored lobby or match, as if its last event had been applied at `last_event_ms`.
 * False if the events are not a game under these rules; free the match either way. */
bool match_restore(struct match *match, const struct roster *roster, const struct event *events,
                   uint32_t count, int64_t last_event_ms);

/* Takes a newer roster of a lobby. Presence follows each player to their new seat. */
void match_reseat(struct match *match, const struct roster *roster, int64_t now_ms);

/* Stored events are input, so what match_apply asserts is checked first. */
bool match_may_follow(const struct match *match, const struct event *event);

/* Whether these events may follow, and end the match. */
bool match_may_end_with(const struct match *match, const struct event *events, int count);

/* `now_ms` is when the event is announced: a turn starts then, so database time costs nobody. */
void match_apply(struct match *match, const struct event *event, int64_t now_ms);

bool match_has_started(const struct match *match);

/* The seat to move, or SEAT_NONE. */
int match_turn(const struct match *match);

/* The seat that a player acts from: of several, the one to move. SEAT_NONE for a stranger. */
int match_seat_for(const struct match *match, int64_t player_id);

/* Whether the terms let anyone take a move back. */
bool match_allows_undo(const struct match *match);

/* Who wins if `seat` gives up, or 0 if the rest play on. The computer does not play on alone. */
unsigned match_winners_without(const struct match *match, int seat);

/* The time for a whole turn of `seat`: for the mover, of this one. */
int32_t match_whole_turn_ms(const struct match *match, int seat);

/* What `seat` has left for the whole game at `at_ms`, on a clock with a bank. */
int32_t match_bank_ms(const struct match *match, int seat, int64_t at_ms);

/* What is left of the turn at `at_ms`. */
int32_t match_remaining_ms(const struct match *match, int64_t at_ms);

/* What a move that was received at `at_ms` pays for. A bank is not charged for `lag_ms`, the
 * mover's round trip. */
int32_t match_used_ms(const struct match *match, int64_t at_ms, int64_t lag_ms);

/* Lets the move for the turn that has just begun arrive `lag_ms` after its bank runs out, but never
 * after the limit of a turn. */
void match_allow_for_lag(struct match *match, int64_t lag_ms);

/* NEVER_MS while the clock is stopped. */
int64_t match_turn_deadline_ms(const struct match *match);

/* NULL until the end. */
const struct result *match_result(const struct match *match);

/* What `result` pays in this match. */
struct settlement match_settlement(const struct match *match, const struct result *result);

/* What a match's events add up to, less the moves that were taken back. */
struct move_history {
    int count;
    struct move moves[GAME_PLIES_MAX];
    int departures;
    struct {
        int ply; /* how many moves came before */
        int seat;
    } departed[SEATS_MAX];
};

/* As it was after the event `seq`. */
void match_read_history(struct move_history *history, const struct match *match, uint32_t seq);

/* The game as it was after the event `seq`, for game_free. */
struct game match_game_after(const struct match *match, uint32_t seq);

/* The position in which the move that stands at `ply` was made. */
struct position match_position_at(const struct match *match, int ply);

/* The event that made the move that stands at `ply`, or NULL. */
const struct event *match_move_at(const struct match *match, int64_t ply);

/* Where an undo by this player would go back to: their last move, or -1. It never brings back a
 * seat that is out. */
int match_undo_ply(const struct match *match, int64_t player_id);

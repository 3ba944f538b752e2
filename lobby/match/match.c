#include "lobby/match/match.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"

enum {
    EVENTS_GROWTH = 16,
    CHECKPOINT_EVERY_PLIES = 16,
};

void match_read_history(struct move_history *history, const struct match *match, uint32_t seq)
{
    history->count = 0;
    history->departures = 0;
    for (const struct event *event = match->events; seq > 0; event++, seq--) {
        if (event->kind == EVENT_MOVED) {
            history->moves[history->count++] = event->moved.move;
        } else if (event->kind == EVENT_UNDONE) {
            history->count = event->undone.ply;
        } else if (event->kind == EVENT_ELIMINATED) {
            history->departed[history->departures].ply = history->count;
            history->departed[history->departures++].seat = event->eliminated.seat;
        }
    }
}

static void depart(struct game *game, const struct move_history *history)
{
    for (int i = 0; i < history->departures; i++) {
        if (history->departed[i].ply == game->ply) {
            game_eliminate(game, history->departed[i].seat);
        }
    }
}

/* Plays on to `ply`. Whoever went out at that ply is still in. */
static void play_to(struct game *game, const struct move_history *history, int ply)
{
    while (game->ply < ply) {
        depart(game, history);
        game_play(game, history->moves[game->ply]);
    }
}

static struct game replay(const struct match *match, const struct move_history *history)
{
    struct game game;
    game_init(&game, match->roster.terms.mode, match->roster.terms.format);
    play_to(&game, history, history->count);
    depart(&game, history);
    return game;
}

static void drop_checkpoints(struct match *match, int kept)
{
    while (match->checkpoint_count > kept) {
        game_free(&match->checkpoints[--match->checkpoint_count]);
    }
}

/* Takes moves back, once the event of an undo has been added. */
static void rewind_game(struct match *match)
{
    struct move_history history;
    match_read_history(&history, match, match->seq);
    int last = history.count / CHECKPOINT_EVERY_PLIES;
    drop_checkpoints(match, last + 1);
    match->checkpoints = memory_resize(match->checkpoints, (size_t)last + 1, sizeof(struct game));
    for (; match->checkpoint_count <= last; match->checkpoint_count++) {
        struct game *next = &match->checkpoints[match->checkpoint_count];
        if (match->checkpoint_count == 0) {
            game_init(next, match->roster.terms.mode, match->roster.terms.format);
        } else {
            game_copy(next, next - 1);
            play_to(next, &history, next->ply + CHECKPOINT_EVERY_PLIES);
        }
    }
    game_free(&match->game);
    game_copy(&match->game, &match->checkpoints[last]);
    play_to(&match->game, &history, history.count);
    depart(&match->game, &history);
}

struct game match_game_after(const struct match *match, uint32_t seq)
{
    struct move_history history;
    match_read_history(&history, match, seq);
    return replay(match, &history);
}

struct position match_position_at(const struct match *match, int ply)
{
    struct move_history history;
    match_read_history(&history, match, match->seq);
    history.count = ply;
    while (history.departures > 0 && history.departed[history.departures - 1].ply > ply) {
        history.departures--;
    }
    struct game game = replay(match, &history);
    game_free(&game);
    return game.position;
}

const struct event *match_move_at(const struct match *match, int64_t ply)
{
    for (uint32_t i = match->seq; ply < match->game.ply && i-- > 0;) {
        if (match->events[i].kind == EVENT_MOVED && match->events[i].moved.ply == ply) {
            return &match->events[i];
        }
    }
    return NULL;
}

int match_undo_ply(const struct match *match, int64_t player_id)
{
    unsigned seats = roster_seats_of(&match->roster, player_id);
    int ply = match->game.ply - 1;
    for (uint32_t i = match->seq; i-- > 0 && match->events[i].kind != EVENT_ELIMINATED;) {
        const struct event *event = &match->events[i];
        if (event->kind != EVENT_MOVED || event->moved.ply != ply) {
            continue;
        }
        if (seats & 1U << event->moved.seat && event->moved.move.kind != MOVE_KIND_SKIP) {
            return ply;
        }
        ply--;
    }
    return -1;
}

static struct presence not_yet_attached(const struct roster *roster, int seat, int64_t now_ms)
{
    if (player_computer_level(&roster->seats[seat]) > 0) {
        return (struct presence){.connected = true, .deadline_ms = NEVER_MS};
    }
    return (struct presence){.left_ms = LONG_AGO_MS,
                             .deadline_ms = now_ms + roster->terms.timing.reconnect_ms};
}

void match_init(struct match *match, const struct roster *roster, int64_t now_ms)
{
    *match = (struct match){.roster = *roster, .clock.started_ms = NEVER_MS};
    game_init(&match->game, roster->terms.mode, roster->terms.format);
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        match->clock.banks_ms[seat] = terms_bank_ms(&roster->terms);
    }
    for (int seat = 0; seat < roster->count; seat++) {
        match->presence[seat] = not_yet_attached(roster, seat, now_ms);
    }
}

void match_free(struct match *match)
{
    game_free(&match->game);
    drop_checkpoints(match, 0);
    free(match->checkpoints);
    free(match->events);
    *match = (struct match){0};
}

void match_reseat(struct match *match, const struct roster *roster, int64_t now_ms)
{
    assert(status_is_lobby(match->roster.status));
    struct match before = *match;
    match->roster = *roster;
    for (int seat = 0; seat < roster->count; seat++) {
        int was = roster_seat_of(&before.roster, roster->seats[seat].id);
        match->presence[seat] =
            was == SEAT_NONE ? not_yet_attached(roster, seat, now_ms) : before.presence[was];
    }
}

static void append(struct match *match, const struct event *event)
{
    assert(event->seq == match->seq + 1);
    if (match->seq % EVENTS_GROWTH == 0) {
        match->events = memory_resize(match->events, match->seq + EVENTS_GROWTH, sizeof *event);
    }
    match->events[match->seq++] = *event;
}

/* The bank pays for as much of the whole turn as is gone, so that it follows the turn through its
 * pauses. */
static int32_t bank_after_ms(const struct match *match, int seat, int32_t turn_left_ms)
{
    bool has_bank = terms_bank_ms(&match->roster.terms) > 0;
    return has_bank
               ? match->clock.banks_ms[seat] - (match_whole_turn_ms(match, seat) - turn_left_ms)
               : 0;
}

static void apply_move(struct match *match, struct event *kept)
{
    int seat = kept->moved.seat;
    kept->moved.bank_ms = bank_after_ms(match, seat, match->clock.allowed_ms - kept->moved.used_ms);
    match->clock.banks_ms[seat] = kept->moved.bank_ms;
    game_play(&match->game, kept->moved.move);
    match->clock.refreshed = false;
}

static void charge_if_timeout(struct match *match, enum reason reason)
{
    int seat = match_turn(match);
    if (reason == REASON_TIMEOUT && seat != SEAT_NONE) {
        match->clock.banks_ms[seat] = bank_after_ms(match, seat, 0);
    }
}

static void apply_undo(struct match *match, int32_t used_ms)
{
    int seat = match_turn(match);
    match->clock.banks_ms[seat] = bank_after_ms(match, seat, match->clock.allowed_ms - used_ms);
    rewind_game(match);
    match->undos++;
    match->clock.refreshed = false;
}

void match_apply(struct match *match, const struct event *event, int64_t now_ms)
{
    append(match, event);
    enum status status = STATUS_PLAYING;
    switch (event->kind) {
    case EVENT_STARTED:
    case EVENT_RESUMED:
        break;
    case EVENT_MOVED:
        apply_move(match, &match->events[match->seq - 1]);
        break;
    case EVENT_ELIMINATED:
        status = match->roster.status;
        match->clock.refreshed &= event->eliminated.seat != match_turn(match);
        charge_if_timeout(match, event->eliminated.reason);
        game_eliminate(&match->game, event->eliminated.seat);
        break;
    case EVENT_UNDONE:
        apply_undo(match, event->undone.used_ms);
        break;
    case EVENT_PAUSED:
        status = STATUS_PAUSED;
        match->clock.refreshed |= cause_restarts_turn(event->paused.cause);
        match->pause.mass_disconnects += event->paused.cause == CAUSE_MASS_DISCONNECT;
        match->pause.disconnects += event->paused.cause == CAUSE_DISCONNECT;
        /* A pause that began while this event was being committed still wants its own. */
        match->pause.owes_event &= event->paused.cause != match->pause.cause;
        break;
    case EVENT_ENDED:
        status = STATUS_ENDED;
        charge_if_timeout(match, event->ended.reason);
        break;
    }
    status_step(&match->roster.status, status);
    match->clock.allowed_ms = event->remaining_ms;
    match->clock.grace_ms = 0;
    match->clock.started_ms = status == STATUS_PLAYING ? now_ms : NEVER_MS;
}

bool match_has_started(const struct match *match)
{
    return match->seq > 0;
}

int match_turn(const struct match *match)
{
    return status_is_in_play(match->roster.status) ? game_turn(&match->game) : SEAT_NONE;
}

int match_seat_for(const struct match *match, int64_t player_id)
{
    int turn = match_turn(match);
    return turn != SEAT_NONE && match->roster.seats[turn].id == player_id
               ? turn
               : roster_seat_of(&match->roster, player_id);
}

bool match_allows_undo(const struct match *match)
{
    return match->roster.terms.stake == 0 &&
           __builtin_popcount(roster_accounts(&match->roster)) == 1 &&
           match->undos < MATCH_UNDOS_MAX;
}

unsigned match_winners_without(const struct match *match, int seat)
{
    unsigned winners = game_winners_without(&match->game, seat);
    unsigned rest = match->game.position.still_in & ~(1U << seat);
    return winners == 0 && (rest & ~roster_computers(&match->roster)) == 0 ? rest : winners;
}

int32_t match_whole_turn_ms(const struct match *match, int seat)
{
    return terms_turn_ms(&match->roster.terms, match->clock.banks_ms[seat]);
}

int32_t match_bank_ms(const struct match *match, int seat, int64_t at_ms)
{
    return seat == match_turn(match) ? bank_after_ms(match, seat, match_remaining_ms(match, at_ms))
                                     : match->clock.banks_ms[seat];
}

static int64_t lag_credit_ms(const struct match *match, int64_t lag_ms)
{
    return terms_bank_ms(&match->roster.terms) > 0 ? min_ms(lag_ms, MATCH_LAG_MAX_MS) : 0;
}

int32_t match_used_ms(const struct match *match, int64_t at_ms, int64_t lag_ms)
{
    if (match->pause.owes_event) {
        at_ms = min_ms(at_ms, match->pause.since_ms);
    }
    int64_t used_ms = at_ms - match->clock.started_ms - lag_credit_ms(match, lag_ms);
    return (int32_t)max_ms(0, min_ms(used_ms, match->clock.allowed_ms));
}

int32_t match_remaining_ms(const struct match *match, int64_t at_ms)
{
    return match->clock.allowed_ms - match_used_ms(match, at_ms, 0);
}

void match_allow_for_lag(struct match *match, int64_t lag_ms)
{
    int32_t bank_ms = match->clock.banks_ms[match_turn(match)];
    int32_t credited_ms = bank_ms + (int32_t)lag_credit_ms(match, lag_ms);
    match->clock.grace_ms = terms_turn_ms(&match->roster.terms, credited_ms) -
                            terms_turn_ms(&match->roster.terms, bank_ms);
}

int64_t match_turn_deadline_ms(const struct match *match)
{
    const struct turn_clock *clock = &match->clock;
    return min_ms(NEVER_MS, clock->started_ms + clock->allowed_ms + clock->grace_ms);
}

const struct result *match_result(const struct match *match)
{
    return match->roster.status == STATUS_ENDED ? &match->events[match->seq - 1].ended : NULL;
}

struct settlement match_settlement(const struct match *match, const struct result *result)
{
    struct pot pot = terms_pot(&match->roster.terms);
    if (result->outcome == OUTCOME_WIN) {
        return settlement_win(pot, result->winners);
    }
    return settlement_refund(pot, match->game.position.still_in);
}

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
    return ply >= 0 && ply == match_undo_ply(match, match->roster.seats[account].id);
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

#include "tests/sim/checks/model_rules.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/instant.h"
#include "engine/base/memory.h"

enum {
    LINE_GROWTH = 32,
    UNDOS_MAX = 100,
    SIGHT = 2,
    EVEN_TEAM = 0x5,
    ODD_TEAM = 0xa,
};

static const int64_t BANKS_MS[] = {
    [CLOCK_KIND_3M] = 180000, [CLOCK_KIND_5M] = 300000, [CLOCK_KIND_10M] = 600000};

static void set_board(struct model_rules *rules)
{
    game_free(&rules->game);
    game_init(&rules->game, rules->roster->terms.mode, rules->roster->terms.format);
    memset(rules->seen, 0, sizeof rules->seen);
}

void rules_open(struct model_rules *rules, const struct roster *roster)
{
    *rules = (struct model_rules){.roster = roster};
    set_board(rules);
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        rules->banks_ms[seat] = BANKS_MS[roster->terms.clock];
    }
}

void rules_close(struct model_rules *rules)
{
    game_free(&rules->game);
    free(rules->line);
}

static bool is_in(const struct model_rules *rules, int seat)
{
    return seat >= 0 && seat < rules->roster->count && position_is_in(&rules->game.position, seat);
}

bool rules_has_banks(const struct model_rules *rules)
{
    return rules->roster->terms.clock != CLOCK_KIND_TURN;
}

bool rules_is_computer(const struct model_rules *rules, int seat)
{
    return rules->roster->seats[seat].id < 0;
}

int rules_first_seat(const struct model_rules *rules, int seat)
{
    int first_seat = 0;
    while (rules->roster->seats[first_seat].id != rules->roster->seats[seat].id) {
        first_seat++;
    }
    return first_seat;
}

bool rules_is_person_in(const struct model_rules *rules, int seat)
{
    for (int held = seat; held < rules->roster->count; held++) {
        if (is_in(rules, held) && rules_first_seat(rules, held) == seat) {
            return !rules_is_computer(rules, seat);
        }
    }
    return false;
}

bool rules_has_computer_in(const struct model_rules *rules)
{
    for (int seat = 0; seat < rules->roster->count; seat++) {
        if (is_in(rules, seat) && rules_is_computer(rules, seat)) {
            return true;
        }
    }
    return false;
}

int64_t rules_turn_ms(const struct model_rules *rules, int seat)
{
    const struct terms *terms = &rules->roster->terms;
    if (terms->clock == CLOCK_KIND_TURN) {
        return terms->timing.turn_ms;
    }
    return min_ms(rules->banks_ms[seat], terms->stake > 0 ? terms->timing.turn_ms : NEVER_MS);
}

/* 0 if the others play on. */
static unsigned winners_without(const struct model_rules *rules, int loser)
{
    if (rules->roster->terms.format == FORMAT_TEAMS) {
        return loser % 2 == 0 ? ODD_TEAM : EVEN_TEAM;
    }
    unsigned rest = 0;
    bool any_person = false;
    for (int seat = 0; seat < rules->roster->count; seat++) {
        if (seat != loser && is_in(rules, seat)) {
            rest |= 1U << seat;
            any_person |= !rules_is_computer(rules, seat);
        }
    }
    return __builtin_popcount(rest) == 1 || !any_person ? rest : 0;
}

/* Along a file or a rank, from a pawn to the nearer of a wall's two squares. */
static int steps_between(int pawn, int centre)
{
    return pawn <= centre ? centre - pawn : pawn - centre - 1;
}

static void look_around(struct model_rules *rules)
{
    const struct position *position = &rules->game.position;
    for (struct walls rest = position->walls; walls_count(rest) > 0;) {
        int wall = walls_take(&rest);
        int centre = board_wall_centre(wall);
        for (int seat = 0; seat < rules->roster->count; seat++) {
            int square = position->seats[seat].square;
            if (steps_between(square % BOARD_SIZE, centre % CENTRES_SIZE) <= SIGHT &&
                steps_between(square / BOARD_SIZE, centre / CENTRES_SIZE) <= SIGHT) {
                walls_add(&rules->seen[seat], wall);
            }
        }
    }
}

static void play(struct model_rules *rules, const struct event *step)
{
    if (step->kind == EVENT_ELIMINATED) {
        game_eliminate(&rules->game, step->eliminated.seat);
        return;
    }
    game_play(&rules->game, step->moved.move);
    if (rules->roster->terms.mode == MODE_FOG) {
        if (step->moved.move.kind == MOVE_KIND_WALL) {
            walls_add(&rules->seen[step->moved.seat], step->moved.move.at);
        }
        look_around(rules);
    }
}

static void extend_history(struct model_rules *rules, const struct event *step)
{
    if (rules->length % LINE_GROWTH == 0) {
        rules->line = memory_resize(rules->line, (size_t)rules->length + LINE_GROWTH, sizeof *step);
    }
    rules->line[rules->length++] = *step;
    play(rules, step);
}

/* The turn ends `used_ms` after the last event. Whatever a pause gave back is not paid for. */
static void charge_mover(struct model_rules *rules, int64_t used_ms)
{
    int seat = game_turn(&rules->game);
    if (rules->roster->terms.clock != CLOCK_KIND_TURN) {
        rules->banks_ms[seat] -= rules_turn_ms(rules, seat) - rules->left_ms + used_ms;
    }
}

static void charge_timeout(struct model_rules *rules, enum reason reason)
{
    if (reason == REASON_TIMEOUT && game_turn(&rules->game) != SEAT_NONE) {
        charge_mover(rules, rules->left_ms);
    }
}

static bool follow_move(struct model_rules *rules, const struct event *event)
{
    bool allowed = !rules->paused && event->moved.seat == game_turn(&rules->game) &&
                   event->moved.ply == rules->game.ply &&
                   game_check(&rules->game, event->moved.move) == MOVE_LEGAL;
    if (allowed) {
        charge_mover(rules, event->moved.used_ms);
        extend_history(rules, event);
    }
    return allowed;
}

static bool follow_elimination(struct model_rules *rules, const struct event *event)
{
    int seat = event->eliminated.seat;
    bool allowed = is_in(rules, seat) && winners_without(rules, seat) == 0;
    if (allowed) {
        charge_timeout(rules, event->eliminated.reason);
        extend_history(rules, event);
    }
    return allowed;
}

/* The place in the line of the last move that a person chose, or -1 if a seat went out since. */
static int last_chosen(const struct model_rules *rules)
{
    for (int i = rules->length - 1; i >= 0 && rules->line[i].kind == EVENT_MOVED; i--) {
        const struct event *step = &rules->line[i];
        if (!rules_is_computer(rules, step->moved.seat) &&
            step->moved.move.kind != MOVE_KIND_SKIP) {
            return i;
        }
    }
    return -1;
}

static bool follow_undo(struct model_rules *rules, const struct event *event)
{
    int accounts = 0;
    for (int seat = 0; seat < rules->roster->count; seat++) {
        accounts += !rules_is_computer(rules, seat) && rules_first_seat(rules, seat) == seat;
    }
    int kept = last_chosen(rules);
    if (rules->paused || accounts != 1 || rules->undos == UNDOS_MAX || kept < 0 ||
        rules->line[kept].moved.ply != event->undone.ply) {
        return false;
    }
    charge_mover(rules, event->undone.used_ms);
    rules->undos++;
    rules->length = kept;
    set_board(rules);
    for (int i = 0; i < kept; i++) {
        play(rules, &rules->line[i]);
    }
    return true;
}

static bool bears_out(const struct model_rules *rules, const struct result *result)
{
    struct game_result board = rules->game.result;
    if (board.end != GAME_PLAYING) {
        return result->winners == board.winners && result->quitter == 0 &&
               result->outcome == (board.end == GAME_GOAL ? OUTCOME_WIN : OUTCOME_DRAW) &&
               (result->reason == REASON_GOAL) == (board.end == GAME_GOAL);
    }
    if (result->outcome != OUTCOME_WIN) {
        return result->outcome == OUTCOME_VOID && result->winners == 0 && result->quitter == 0;
    }
    int loser = __builtin_ffs((int)result->quitter) - 1;
    return is_in(rules, loser) && result->quitter == 1U << loser && result->winners != 0 &&
           result->winners == winners_without(rules, loser);
}

static bool take(struct model_rules *rules, const struct event *event)
{
    if (game_turn(&rules->game) == SEAT_NONE && event->kind != EVENT_ENDED) {
        return false;
    }
    switch (event->kind) {
    case EVENT_STARTED:
        return event->seq == 1;
    case EVENT_MOVED:
        return follow_move(rules, event);
    case EVENT_ELIMINATED:
        return follow_elimination(rules, event);
    case EVENT_UNDONE:
        return follow_undo(rules, event);
    case EVENT_PAUSED:
    case EVENT_RESUMED:
        rules->paused = event->kind == EVENT_PAUSED;
        return true;
    case EVENT_ENDED:
        charge_timeout(rules, event->ended.reason);
        return bears_out(rules, &event->ended);
    }
    return false;
}

bool rules_follow(struct model_rules *rules, const struct event *event)
{
    bool allowed = take(rules, event);
    if (allowed) {
        rules->left_ms = event->remaining_ms;
    }
    return allowed;
}

int64_t rules_payout(const struct model_rules *rules, const struct result *result, int seat)
{
    const struct terms *terms = &rules->roster->terms;
    bool won = result->outcome == OUTCOME_WIN;
    unsigned paid = won ? result->winners : rules->game.position.still_in;
    if (!(paid & 1U << seat)) {
        return 0;
    }
    int ways = __builtin_popcount(paid);
    int64_t at_stake = terms->stake * (won ? rules->roster->count : rules->roster->count - ways);
    int64_t prize = at_stake - at_stake * terms->fee_bps / 10000;
    int paid_before = __builtin_popcount(paid & ((1U << seat) - 1));
    return (won ? 0 : terms->stake) + prize / ways + (paid_before < prize % ways);
}

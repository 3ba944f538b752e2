#include "tests/sim/rulebook.h"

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

static void set_board(struct rulebook *book)
{
    game_free(&book->game);
    game_init(&book->game, book->roster->terms.mode, book->roster->terms.format);
    memset(book->seen, 0, sizeof book->seen);
}

void rulebook_open(struct rulebook *book, const struct roster *roster)
{
    *book = (struct rulebook){.roster = roster};
    set_board(book);
    for (int seat = 0; seat < SEATS_MAX; seat++) {
        book->banks_ms[seat] = BANKS_MS[roster->terms.clock];
    }
}

void rulebook_close(struct rulebook *book)
{
    game_free(&book->game);
    free(book->line);
}

static bool is_in(const struct rulebook *book, int seat)
{
    return seat >= 0 && seat < book->roster->count && position_is_in(&book->game.position, seat);
}

bool rulebook_has_banks(const struct rulebook *book)
{
    return book->roster->terms.clock != CLOCK_KIND_TURN;
}

bool rulebook_is_computer(const struct rulebook *book, int seat)
{
    return book->roster->seats[seat].id < 0;
}

int rulebook_chair(const struct rulebook *book, int seat)
{
    int chair = 0;
    while (book->roster->seats[chair].id != book->roster->seats[seat].id) {
        chair++;
    }
    return chair;
}

bool rulebook_is_person_in(const struct rulebook *book, int seat)
{
    for (int held = seat; held < book->roster->count; held++) {
        if (is_in(book, held) && rulebook_chair(book, held) == seat) {
            return !rulebook_is_computer(book, seat);
        }
    }
    return false;
}

bool rulebook_has_computer_in(const struct rulebook *book)
{
    for (int seat = 0; seat < book->roster->count; seat++) {
        if (is_in(book, seat) && rulebook_is_computer(book, seat)) {
            return true;
        }
    }
    return false;
}

int64_t rulebook_turn_ms(const struct rulebook *book, int seat)
{
    const struct terms *terms = &book->roster->terms;
    if (terms->clock == CLOCK_KIND_TURN) {
        return terms->timing.turn_ms;
    }
    return min_ms(book->banks_ms[seat], terms->stake > 0 ? terms->timing.turn_ms : NEVER_MS);
}

/* 0 if the others play on. */
static unsigned winners_without(const struct rulebook *book, int loser)
{
    if (book->roster->terms.format == FORMAT_TEAMS) {
        return loser % 2 == 0 ? ODD_TEAM : EVEN_TEAM;
    }
    unsigned rest = 0;
    bool any_person = false;
    for (int seat = 0; seat < book->roster->count; seat++) {
        if (seat != loser && is_in(book, seat)) {
            rest |= 1U << seat;
            any_person |= !rulebook_is_computer(book, seat);
        }
    }
    return __builtin_popcount(rest) == 1 || !any_person ? rest : 0;
}

/* Along a file or a rank, from a pawn to the nearer of a wall's two squares. */
static int steps_between(int pawn, int centre)
{
    return pawn <= centre ? centre - pawn : pawn - centre - 1;
}

static void look_around(struct rulebook *book)
{
    const struct position *position = &book->game.position;
    for (struct walls rest = position->walls; walls_count(rest) > 0;) {
        int wall = walls_take(&rest);
        int centre = board_wall_centre(wall);
        for (int seat = 0; seat < book->roster->count; seat++) {
            int square = position->seats[seat].square;
            if (steps_between(square % BOARD_SIZE, centre % CENTRES_SIZE) <= SIGHT &&
                steps_between(square / BOARD_SIZE, centre / CENTRES_SIZE) <= SIGHT) {
                walls_add(&book->seen[seat], wall);
            }
        }
    }
}

static void play(struct rulebook *book, const struct event *step)
{
    if (step->kind == EVENT_ELIMINATED) {
        game_eliminate(&book->game, step->eliminated.seat);
        return;
    }
    game_play(&book->game, step->moved.move);
    if (book->roster->terms.mode == MODE_FOG) {
        if (step->moved.move.kind == MOVE_KIND_WALL) {
            walls_add(&book->seen[step->moved.seat], step->moved.move.at);
        }
        look_around(book);
    }
}

static void extend_line(struct rulebook *book, const struct event *step)
{
    if (book->length % LINE_GROWTH == 0) {
        book->line = memory_resize(book->line, (size_t)book->length + LINE_GROWTH, sizeof *step);
    }
    book->line[book->length++] = *step;
    play(book, step);
}

/* The turn ends `used_ms` after the last event. Whatever a pause gave back is not paid for. */
static void charge_mover(struct rulebook *book, int64_t used_ms)
{
    int seat = game_turn(&book->game);
    if (book->roster->terms.clock != CLOCK_KIND_TURN) {
        book->banks_ms[seat] -= rulebook_turn_ms(book, seat) - book->left_ms + used_ms;
    }
}

static void charge_timeout(struct rulebook *book, enum reason reason)
{
    if (reason == REASON_TIMEOUT && game_turn(&book->game) != SEAT_NONE) {
        charge_mover(book, book->left_ms);
    }
}

static bool follow_move(struct rulebook *book, const struct event *event)
{
    bool allowed = !book->paused && event->moved.seat == game_turn(&book->game) &&
                   event->moved.ply == book->game.ply &&
                   game_check(&book->game, event->moved.move) == MOVE_LEGAL;
    if (allowed) {
        charge_mover(book, event->moved.used_ms);
        extend_line(book, event);
    }
    return allowed;
}

static bool follow_elimination(struct rulebook *book, const struct event *event)
{
    int seat = event->eliminated.seat;
    bool allowed = is_in(book, seat) && winners_without(book, seat) == 0;
    if (allowed) {
        charge_timeout(book, event->eliminated.reason);
        extend_line(book, event);
    }
    return allowed;
}

/* The place in the line of the last move that a person chose, or -1 if a seat went out since. */
static int last_chosen(const struct rulebook *book)
{
    for (int i = book->length - 1; i >= 0 && book->line[i].kind == EVENT_MOVED; i--) {
        const struct event *step = &book->line[i];
        if (!rulebook_is_computer(book, step->moved.seat) &&
            step->moved.move.kind != MOVE_KIND_SKIP) {
            return i;
        }
    }
    return -1;
}

static bool follow_undo(struct rulebook *book, const struct event *event)
{
    int accounts = 0;
    for (int seat = 0; seat < book->roster->count; seat++) {
        accounts += !rulebook_is_computer(book, seat) && rulebook_chair(book, seat) == seat;
    }
    int kept = last_chosen(book);
    if (book->paused || accounts != 1 || book->undos == UNDOS_MAX || kept < 0 ||
        book->line[kept].moved.ply != event->undone.ply) {
        return false;
    }
    charge_mover(book, event->undone.used_ms);
    book->undos++;
    book->length = kept;
    set_board(book);
    for (int i = 0; i < kept; i++) {
        play(book, &book->line[i]);
    }
    return true;
}

static bool bears_out(const struct rulebook *book, const struct result *result)
{
    struct game_result board = book->game.result;
    if (board.end != GAME_PLAYING) {
        return result->winners == board.winners && result->quitter == 0 &&
               result->outcome == (board.end == GAME_GOAL ? OUTCOME_WIN : OUTCOME_DRAW) &&
               (result->reason == REASON_GOAL) == (board.end == GAME_GOAL);
    }
    if (result->outcome != OUTCOME_WIN) {
        return result->outcome == OUTCOME_VOID && result->winners == 0 && result->quitter == 0;
    }
    int loser = __builtin_ffs((int)result->quitter) - 1;
    return is_in(book, loser) && result->quitter == 1U << loser && result->winners != 0 &&
           result->winners == winners_without(book, loser);
}

static bool take(struct rulebook *book, const struct event *event)
{
    if (game_turn(&book->game) == SEAT_NONE && event->kind != EVENT_ENDED) {
        return false;
    }
    switch (event->kind) {
    case EVENT_STARTED:
        return event->seq == 1;
    case EVENT_MOVED:
        return follow_move(book, event);
    case EVENT_ELIMINATED:
        return follow_elimination(book, event);
    case EVENT_UNDONE:
        return follow_undo(book, event);
    case EVENT_PAUSED:
    case EVENT_RESUMED:
        book->paused = event->kind == EVENT_PAUSED;
        return true;
    case EVENT_ENDED:
        charge_timeout(book, event->ended.reason);
        return bears_out(book, &event->ended);
    }
    return false;
}

bool rulebook_follow(struct rulebook *book, const struct event *event)
{
    bool allowed = take(book, event);
    if (allowed) {
        book->left_ms = event->remaining_ms;
    }
    return allowed;
}

int64_t rulebook_payout(const struct rulebook *book, const struct result *result, int seat)
{
    const struct terms *terms = &book->roster->terms;
    bool won = result->outcome == OUTCOME_WIN;
    unsigned paid = won ? result->winners : book->game.position.still_in;
    if (!(paid & 1U << seat)) {
        return 0;
    }
    int ways = __builtin_popcount(paid);
    int64_t at_stake = terms->stake * (won ? book->roster->count : book->roster->count - ways);
    int64_t prize = at_stake - at_stake * terms->fee_bps / 10000;
    int paid_before = __builtin_popcount(paid & ((1U << seat) - 1));
    return (won ? 0 : terms->stake) + prize / ways + (paid_before < prize % ways);
}

#include "engine/game.h"

#include <assert.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

enum {
    HISTORY_FIRST_CAPACITY = 8
};

void game_init(struct game *game, enum mode mode, enum format format)
{
    *game = (struct game){0};
    position_init(&game->position, mode, format);
}

static void history_grow(struct game_history *history, int capacity)
{
    history->capacity = (uint16_t)capacity;
    history->keys = memory_resize(history->keys, history->capacity, sizeof *history->keys);
}

void game_copy(struct game *copy, const struct game *game)
{
    *copy = *game;
    copy->history = (struct game_history){.count = game->history.count};
    if (game->history.count > 0) {
        history_grow(&copy->history, game->history.count);
        memcpy(copy->history.keys, game->history.keys,
               game->history.count * sizeof *game->history.keys);
    }
}

void game_free(struct game *game)
{
    free(game->history.keys);
    game->history = (struct game_history){0};
}

static bool is_over(const struct game *game)
{
    return game->result.end != GAME_PLAYING;
}

int game_turn(const struct game *game)
{
    return is_over(game) ? SEAT_NONE : game->position.turn;
}

enum move_refusal game_check(const struct game *game, struct move move)
{
    return is_over(game) ? MOVE_NOT_PLAYING : position_check(&game->position, move);
}

bool game_must_skip(const struct game *game)
{
    return !is_over(game) && !position_can_move(&game->position, game->position.turn);
}

int game_legal_moves(const struct game *game, struct move out[MOVES_MAX])
{
    return is_over(game) ? 0 : position_legal_moves(&game->position, out);
}

/* Any other move spends something for good, so no earlier position can come back. */
static bool is_reversible(struct move move)
{
    return move.kind == MOVE_KIND_PAWN || move.kind == MOVE_KIND_SKIP;
}

/* Reversible moves change only the pawns, their flags and the turn, so this key is exact and not a
 * hash. What a seat has seen in fog decides nothing, and is no part of it. */
static uint32_t key_of(const struct position *position)
{
    uint32_t key = position->turn;
    for (int seat = 0; seat < position->seat_count; seat++) {
        key = (key * BOARD_SQUARES + position->seats[seat].square) * 2 +
              position->seats[seat].has_flag;
    }
    return key;
}

static void history_add(struct game_history *history, const struct position *position)
{
    assert(history->count < GAME_PLIES_MAX);
    if (history->count == history->capacity) {
        history_grow(history,
                     history->capacity == 0 ? HISTORY_FIRST_CAPACITY : history->capacity * 2);
    }
    history->keys[history->count++] = key_of(position);
}

int game_occurrences(const struct game *game, const struct position *position)
{
    const struct game_history *history = &game->history;
    uint32_t key = key_of(position);
    int count = 0;
    for (int i = 0; i < history->count; i++) {
        count += history->keys[i] == key;
    }
    return count;
}

static bool anyone_can_move(const struct position *position)
{
    for (int seat = 0; seat < position->seat_count; seat++) {
        if (position_is_in(position, seat) && position_can_move(position, seat)) {
            return true;
        }
    }
    return false;
}

/* The result once `move` has taken the game to `next`. A win on the last move beats the cap. */
static struct game_result result_after(const struct game *game, struct move move,
                                       const struct position *next)
{
    int arrived = position_arrived(next);
    if (arrived != SEAT_NONE) {
        return (struct game_result){GAME_GOAL, format_side((enum format)next->format, arrived)};
    }
    if (is_reversible(move) && game_occurrences(game, next) + 1 >= GAME_OCCURRENCES_MAX) {
        return (struct game_result){.end = GAME_REPETITION};
    }
    if (!anyone_can_move(next)) {
        return (struct game_result){.end = GAME_NO_MOVES};
    }
    if (game->ply + 1 >= GAME_PLIES_MAX) {
        return (struct game_result){.end = GAME_MOVE_CAP};
    }
    return (struct game_result){.end = GAME_PLAYING};
}

static struct position position_after(const struct game *game, struct move legal)
{
    assert(game_check(game, legal) == MOVE_LEGAL);
    struct position next = game->position;
    position_play(&next, legal);
    return next;
}

struct game_step game_peek(const struct game *game, struct move legal)
{
    struct position next = position_after(game, legal);
    struct game_result result = result_after(game, legal, &next);
    return (struct game_step){
        .turn = result.end == GAME_PLAYING ? next.turn : SEAT_NONE,
        .result = result,
    };
}

void game_play(struct game *game, struct move legal)
{
    struct position next = position_after(game, legal);
    game->result = result_after(game, legal, &next);
    if (is_reversible(legal)) {
        history_add(&game->history, &game->position);
    } else {
        game->history.count = 0;
    }
    game->position = next;
    game->ply++;
}

unsigned game_winners_without(const struct game *game, int seat)
{
    const struct position *position = &game->position;
    assert(!is_over(game) && position_is_in(position, seat));
    unsigned rest = position->still_in & ~format_side((enum format)position->format, seat);
    return rest == format_side((enum format)position->format, __builtin_ctz(rest)) ? rest : 0;
}

void game_eliminate(struct game *game, int seat)
{
    assert(game_winners_without(game, seat) == 0);
    position_eliminate(&game->position, seat);
    game->history.count = 0;
}

static const char *check_pawns(const struct position *position)
{
    int count = __builtin_popcount(position->still_in);
    if (count < (position->format == FORMAT_FOUR ? 2 : position->seat_count)) {
        return "Only the format four plays on without a seat, and it needs two.";
    }
    __uint128_t pawns = 0;
    int arrived = 0;
    for (int seat = 0; seat < position->seat_count; seat++) {
        if (position_is_in(position, seat)) {
            pawns |= squares_of(position->seats[seat].square);
            arrived +=
                squares_have(position_goal_squares(position, seat), position->seats[seat].square);
        }
    }
    return squares_count(pawns) < count                ? "Two pawns stand on one square."
           : arrived > 1                               ? "Only one pawn can have arrived."
           : !position_is_in(position, position->turn) ? "The seat to move is out."
                                                       : NULL;
}

static const char *check_stocks(const struct position *position)
{
    struct position start;
    position_init(&start, (enum mode)position->mode, (enum format)position->format);
    int total = walls_count(position->walls);
    struct walls unowned = position->walls;
    for (int seat = 0; seat < position->seat_count; seat++) {
        const struct position_seat *holder = &position->seats[seat];
        struct walls own = position->marked[seat];
        if (holder->walls_left + walls_count(own) > WALLS_MAX / position->seat_count) {
            return "A seat has more walls than it starts with.";
        }
        if (holder->specials_left > start.seats[seat].specials_left) {
            return "A seat has more smashes or shifts than it starts with.";
        }
        while (walls_count(own) > 0) {
            int wall = walls_take(&own);
            if (!walls_have(unowned, wall)) {
                return "An own wall must stand on the board, and have one owner.";
            }
            walls_remove(&unowned, wall);
        }
        total += holder->walls_left;
    }
    return total > WALLS_MAX ? "There are more than 20 walls, on the board and in stock." : NULL;
}

static const char *check_walls(const struct position *position)
{
    struct position built = *position;
    built.walls = (struct walls){0};
    for (struct walls rest = position->walls; walls_count(rest) > 0;) {
        int wall = walls_take(&rest);
        enum move_refusal refusal = position_check_place(&built, wall);
        if (refusal != MOVE_LEGAL) {
            return refusal == MOVE_WALL_SEALS ? "The walls leave a pawn with no route to its goal."
                                              : "Two walls overlap or cross.";
        }
        walls_add(&built.walls, wall);
    }
    return NULL;
}

/* Whoever carries a flag, or stands where it is picked up, heads for home. */
static void turn_for_home(struct position *position)
{
    for (int seat = 0; seat < position->seat_count; seat++) {
        struct position_seat *runner = &position->seats[seat];
        runner->has_flag |= squares_have(position_goal_squares(position, seat), runner->square);
        if (runner->has_flag) {
            runner->goal = (uint8_t)((runner->goal + DIRECTIONS / 2) % DIRECTIONS);
        }
    }
}

const char *setup_game(struct game *game, const struct position *given)
{
    *game = (struct game){.position = *given};
    struct position *position = &game->position;
    if (position->mode == MODE_FLAG) {
        turn_for_home(position);
    }
    const char *error = check_pawns(position);
    error = error != NULL ? error : check_stocks(position);
    error = error != NULL ? error : check_walls(position);
    for (int seat = 0; position->mode == MODE_FOG && seat < position->seat_count; seat++) {
        position->marked[seat] = position->walls;
    }
    int arrived = position_arrived(position);
    if (arrived != SEAT_NONE) {
        game->result =
            (struct game_result){GAME_GOAL, format_side((enum format)position->format, arrived)};
    }
    return error;
}

uint64_t perft_count(const struct position *position, int depth)
{
    assert(depth >= 0 && depth <= PERFT_DEPTH_MAX);
    if (depth == 0) {
        return 1;
    }
    if (position_arrived(position) != SEAT_NONE) {
        return 0;
    }
    if (depth == 1) {
        return (uint64_t)position_count_moves(position);
    }
    struct move moves[MOVES_MAX];
    int count = position_legal_moves(position, moves);
    uint64_t total = 0;
    for (int i = 0; i < count; i++) {
        struct position next = *position;
        position_play(&next, moves[i]);
        total += perft_count(&next, depth - 1);
    }
    return total;
}

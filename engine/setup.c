#include "engine/setup.h"

#include <stddef.h>

#include "engine/modes/mode.h"
#include "engine/visibility.h"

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
    int total = walls_count(position->walls);
    struct walls unowned = position->walls;
    for (int seat = 0; seat < position->seat_count; seat++) {
        const struct position_seat *holder = &position->seats[seat];
        struct walls own = position->marked[seat];
        if (holder->walls_left + walls_count(own) > WALLS_MAX / position->seat_count) {
            return "A seat has more walls than it starts with.";
        }
        if (holder->specials_left > mode_table[position->mode]->specials) {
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
    const char *fault = check_pawns(position);
    fault = fault != NULL ? fault : check_stocks(position);
    fault = fault != NULL ? fault : check_walls(position);
    for (int seat = 0; visibility_is_limited(position) && seat < position->seat_count; seat++) {
        position->marked[seat] = position->walls;
    }
    int arrived = position_arrived(position);
    if (arrived != SEAT_NONE) {
        game->result =
            (struct game_result){GAME_GOAL, format_side((enum format)position->format, arrived)};
    }
    return fault;
}

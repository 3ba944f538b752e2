#include "engine/position.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/modes/mode.h"

/* Seats are spread evenly over these, in the order of play. */
static const struct position_seat starts[SEATS_MAX] = {
    {.square = 4, .goal = NORTH},  /* e1 */
    {.square = 36, .goal = EAST},  /* a5 */
    {.square = 76, .goal = SOUTH}, /* e9 */
    {.square = 44, .goal = WEST},  /* i5 */
};

static const struct mode_rules *rules_of(const struct position *position)
{
    return mode_table[position->mode];
}

void position_init(struct position *position, enum mode mode, enum format format)
{
    assert(variant_exists(mode, format));
    const struct mode_rules *rules = mode_table[mode];
    int count = format_seats(format);
    *position = (struct position){
        .seat_count = (uint8_t)count,
        .still_in = (uint8_t)((1U << count) - 1),
        .mode = (uint8_t)mode,
        .format = (uint8_t)format,
    };
    for (int seat = 0; seat < count; seat++) {
        position->seats[seat] = starts[seat * SEATS_MAX / count];
        position->seats[seat].walls_left = (uint8_t)(WALLS_MAX / count);
        position->seats[seat].specials_left = rules->specials;
    }
    if (rules->begin != NULL) {
        rules->begin(position);
    }
}

static const struct position_seat *seat_of(const struct position *position, int seat)
{
    assert(seat >= 0 && seat < position->seat_count);
    return &position->seats[seat];
}

/* Text sorts by file, then rank, and then e3 before e3h before e3v. */
static int list_moves(__uint128_t squares, struct walls walls, struct move *out)
{
    int count = 0;
    for (int file = 0; file < BOARD_SIZE; file++) {
        for (int rank = 0; rank < BOARD_SIZE; rank++) {
            if (squares_have(squares, rank * BOARD_SIZE + file)) {
                out[count++] = move_pawn(rank * BOARD_SIZE + file);
            }
            if (file == CENTRES_SIZE || rank == CENTRES_SIZE) {
                continue;
            }
            for (enum orientation way = HORIZONTAL; way < ORIENTATIONS; way++) {
                int wall = board_wall(way, rank * CENTRES_SIZE + file);
                if (walls_have(walls, wall)) {
                    out[count++] = move_wall(wall);
                }
            }
        }
    }
    return count;
}

struct move position_pawn(const struct position *position, int seat)
{
    return move_pawn(seat_of(position, seat)->square);
}

int position_walls_left(const struct position *position, int seat)
{
    return seat_of(position, seat)->walls_left;
}

int position_walls(const struct position *position, struct move out[WALLS_MAX])
{
    assert(walls_count(position->walls) <= WALLS_MAX);
    return list_moves(0, position->walls, out);
}

int position_goals(const struct position *position, int seat, struct move out[GOALS_MAX])
{
    return list_moves(position_goal_squares(position, seat), (struct walls){0}, out);
}

__uint128_t position_goal_squares(const struct position *position, int seat)
{
    int goal = seat_of(position, seat)->goal;
    return goal == GOAL_MIDDLE ? squares_of(BOARD_SQUARES / 2) : board_edge((enum direction)goal);
}

static inline int distance_through(const struct position *position, const struct passages *passages,
                                   int seat)
{
    if (rules_of(position)->distance != NULL) {
        return rules_of(position)->distance(position, passages, seat);
    }
    return board_distance(passages, seat_of(position, seat)->square,
                          position_goal_squares(position, seat));
}

int position_distance(const struct position *position, int seat)
{
    struct passages passages = board_passages(position->walls);
    return distance_through(position, &passages, seat);
}

void position_distances(const struct position *position, int steps[SEATS_MAX])
{
    struct passages passages = board_passages(position->walls);
    for (int seat = 0; seat < position->seat_count; seat++) {
        steps[seat] = distance_through(position, &passages, seat);
    }
}

int position_arrived(const struct position *position)
{
    for (int seat = 0; seat < position->seat_count; seat++) {
        if (squares_have(position_goal_squares(position, seat), position->seats[seat].square)) {
            return seat;
        }
    }
    return SEAT_NONE;
}

/* Where a pawn lands that heads `towards` another on `jumped`: behind it, or else beside it. */
static __uint128_t jump_targets(const struct passages *passages, __uint128_t pawns,
                                __uint128_t jumped, enum direction towards)
{
    __uint128_t behind = board_step(passages, jumped, towards) & ~pawns;
    if (behind != 0) {
        return behind;
    }
    __uint128_t right = board_step(passages, jumped, (towards + 1) % DIRECTIONS);
    __uint128_t left = board_step(passages, jumped, (towards + DIRECTIONS - 1) % DIRECTIONS);
    return (left | right) & ~pawns;
}

static __uint128_t pawn_targets(const struct position *position, const struct passages *passages,
                                int seat)
{
    __uint128_t pawns = 0;
    for (int other = 0; other < position->seat_count; other++) {
        pawns |= position_is_in(position, other) ? squares_of(position->seats[other].square) : 0;
    }
    __uint128_t from = squares_of(seat_of(position, seat)->square);
    __uint128_t steps = board_spread(passages, from) & ~from;
    if ((steps & pawns) == 0) {
        return steps;
    }
    __uint128_t targets = 0;
    for (enum direction towards = NORTH; towards < DIRECTIONS; towards++) {
        __uint128_t next = board_step(passages, from, towards);
        targets |= (next & pawns) == 0 ? next : jump_targets(passages, pawns, next, towards);
    }
    return targets;
}

static bool seals(const struct position *position, struct passages passages, int wall)
{
    board_shut(&passages, wall);
    for (int seat = 0; seat < position->seat_count; seat++) {
        if (position_is_in(position, seat) &&
            distance_through(position, &passages, seat) == BOARD_NO_ROUTE) {
            return true;
        }
    }
    return false;
}

static struct walls open_places(const struct position *position, const struct passages *passages)
{
    struct walls legal = {0};
    struct walls overlapping = board_overlapping(position->walls);
    struct walls crossing = board_crossing(position->walls);
    struct walls closing = board_closing(position->walls);
    for (enum orientation way = HORIZONTAL; way < ORIENTATIONS; way++) {
        uint64_t centres = ~(overlapping.centres[way] | crossing.centres[way]);
        for (uint64_t rest = centres & closing.centres[way]; rest != 0; rest &= rest - 1) {
            int centre = __builtin_ctzll(rest);
            if (seals(position, *passages, board_wall(way, centre))) {
                centres &= ~(UINT64_C(1) << centre);
            }
        }
        legal.centres[way] = centres;
    }
    return legal;
}

struct walls position_open_places(const struct position *position)
{
    struct passages passages = board_passages(position->walls);
    return open_places(position, &passages);
}

static struct walls legal_walls(const struct position *position, const struct passages *passages,
                                int seat)
{
    return seat_of(position, seat)->walls_left > 0 ? open_places(position, passages)
                                                   : (struct walls){0};
}

static int list_specials(const struct position *position, int seat, struct move *out)
{
    return seat_of(position, seat)->specials_left > 0
               ? rules_of(position)->list_specials(position, seat, out)
               : 0;
}

static int count_specials(const struct position *position, int seat)
{
    struct move specials[SPECIALS_MAX];
    return list_specials(position, seat, specials);
}

bool position_can_move(const struct position *position, int seat)
{
    struct passages passages = board_passages(position->walls);
    return pawn_targets(position, &passages, seat) != 0 ||
           walls_count(legal_walls(position, &passages, seat)) > 0 ||
           count_specials(position, seat) > 0;
}

static enum move_refusal check_pawn(const struct position *position, int square)
{
    struct passages passages = board_passages(position->walls);
    __uint128_t targets = pawn_targets(position, &passages, position->turn);
    return squares_have(targets, square) ? MOVE_LEGAL : MOVE_UNREACHABLE;
}

enum move_refusal position_check_place(const struct position *position, int wall)
{
    if (walls_have(board_overlapping(position->walls), wall)) {
        return MOVE_WALL_OVERLAPS;
    }
    if (walls_have(board_crossing(position->walls), wall)) {
        return MOVE_WALL_CROSSES;
    }
    if (walls_have(board_closing(position->walls), wall) &&
        seals(position, board_passages(position->walls), wall)) {
        return MOVE_WALL_SEALS;
    }
    return MOVE_LEGAL;
}

static enum move_refusal check_wall(const struct position *position, int wall)
{
    return position_walls_left(position, position->turn) > 0 ? position_check_place(position, wall)
                                                             : MOVE_NO_WALLS_LEFT;
}

static enum move_refusal check_special(const struct position *position, struct move move)
{
    const struct mode_rules *rules = rules_of(position);
    if (move.kind != rules->special_kind) {
        return MOVE_WRONG_MODE;
    }
    return seat_of(position, position->turn)->specials_left > 0
               ? rules->check_special(position, move)
               : rules->specials_spent;
}

enum move_refusal position_check(const struct position *position, struct move move)
{
    switch ((enum move_kind)move.kind) {
    case MOVE_KIND_SKIP:
        return position_can_move(position, position->turn) ? MOVE_CANNOT_PASS : MOVE_LEGAL;
    case MOVE_KIND_PAWN:
        return move.at < BOARD_SQUARES ? check_pawn(position, move.at) : MOVE_BAD;
    case MOVE_KIND_WALL:
        return move.at < BOARD_WALLS ? check_wall(position, move.at) : MOVE_BAD;
    case MOVE_KIND_SMASH:
    case MOVE_KIND_SHIFT:
        return move.at < BOARD_WALLS && move.to < BOARD_WALLS ? check_special(position, move)
                                                              : MOVE_BAD;
    }
    return MOVE_BAD;
}

int position_legal_moves(const struct position *position, struct move out[MOVES_MAX])
{
    struct passages passages = board_passages(position->walls);
    int count = list_moves(pawn_targets(position, &passages, position->turn),
                           legal_walls(position, &passages, position->turn), out);
    int specials = list_specials(position, position->turn, out + count);
    count += specials;
    if (specials > 0) {
        qsort(out, (size_t)count, sizeof *out, move_compare);
    } else if (count == 0) {
        out[count++] = move_skip();
    }
    return count;
}

int position_count_moves(const struct position *position)
{
    struct passages passages = board_passages(position->walls);
    int count = squares_count(pawn_targets(position, &passages, position->turn)) +
                walls_count(legal_walls(position, &passages, position->turn)) +
                count_specials(position, position->turn);
    return count > 0 ? count : 1;
}

static void pass_turn(struct position *position)
{
    do {
        position->turn = position->turn + 1 < position->seat_count ? position->turn + 1 : 0;
    } while (!position_is_in(position, position->turn));
}

void position_play(struct position *position, struct move legal)
{
    struct position_seat *mover = &position->seats[position->turn];
    if (legal.kind == MOVE_KIND_PAWN) {
        mover->square = legal.at;
    } else if (legal.kind == MOVE_KIND_WALL) {
        assert(mover->walls_left > 0);
        mover->walls_left--;
        walls_add(&position->walls, legal.at);
    } else if (legal.kind != MOVE_KIND_SKIP) {
        assert(mover->specials_left > 0);
        mover->specials_left--;
    }
    if (rules_of(position)->played != NULL) {
        rules_of(position)->played(position, position->turn, legal);
    }
    pass_turn(position);
}

void position_eliminate(struct position *position, int seat)
{
    position->still_in &= (uint8_t) ~(1U << seat);
    assert(position->still_in != 0);
    if (position->turn == seat) {
        pass_turn(position);
    }
}

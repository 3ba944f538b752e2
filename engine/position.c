/* First what each mode changes, and then the rules that all of them share. */
#include "engine/position.h"

#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

/* What a mode changes in the classic game. It leaves the rest NULL. */
struct mode_rules {
    void (*begin)(struct position *position);

    /* As position_distance, through `passages`. */
    int (*distance)(const struct position *position, const struct passages *passages, int seat);

    /* After the pawns, the walls and the stocks have changed, and before the turn passes. */
    void (*played)(struct position *position, int seat, struct move move);

    /* A kind of move of its own, which each seat may make `specials` times. The two functions are
     * asked only about a seat that has one left. */
    enum move_kind special_kind;
    uint8_t specials;
    enum move_refusal specials_spent;
    enum move_refusal (*check_special)(const struct position *position, struct move move);
    int (*list_specials)(const struct position *position, int seat, struct move *out);
};

/* Center Race: everyone's goal is e5. */

static void center_begin(struct position *position)
{
    for (int seat = 0; seat < position->seat_count; seat++) {
        position->seats[seat].goal = GOAL_MIDDLE;
    }
}

static const struct mode_rules mode_center = {.begin = center_begin};

/* Capture the Flag: touch the far edge, and then come home. */

static enum direction opposite(enum direction side)
{
    return (enum direction)((side + DIRECTIONS / 2) % DIRECTIONS);
}

/* Two floods at once: where the pawn can be without its flag, and with it. */
static int distance_via(const struct passages *passages, int square, enum direction far)
{
    __uint128_t outward = squares_of(square);
    __uint128_t homeward = 0;
    int steps = 0;
    for (; (homeward & board_edge(opposite(far))) == 0; steps++) {
        __uint128_t next_outward = board_spread(passages, outward);
        __uint128_t next_homeward =
            board_spread(passages, homeward) | (next_outward & board_edge(far));
        if (next_outward == outward && next_homeward == homeward) {
            return BOARD_NO_ROUTE;
        }
        outward = next_outward;
        homeward = next_homeward;
    }
    return steps;
}

static int flag_distance(const struct position *position, const struct passages *passages, int seat)
{
    const struct position_seat *runner = &position->seats[seat];
    return runner->has_flag
               ? board_distance(passages, runner->square, position_goal_squares(position, seat))
               : distance_via(passages, runner->square, (enum direction)runner->goal);
}

static void flag_played(struct position *position, int seat, struct move move)
{
    (void)move;
    struct position_seat *runner = &position->seats[seat];
    if (!runner->has_flag && squares_have(position_goal_squares(position, seat), runner->square)) {
        runner->has_flag = true;
        runner->goal = (uint8_t)opposite((enum direction)runner->goal);
    }
}

static const struct mode_rules mode_flag = {.distance = flag_distance, .played = flag_played};

/* Fog of War: a wall is hidden from a seat until its pawn has come near. A seat's marked walls are
 * those that it has placed or seen. */

enum {
    VISIBLE_RANGE = 2 /* in king's steps, to the nearest of a wall's four squares */
};

/* Along a file or a rank: the centres whose squares `place` can see, a bit each. */
static uint64_t visible_line(int place)
{
    uint64_t line = 0;
    for (int centre = 0; centre < CENTRES_SIZE; centre++) {
        line |= (uint64_t)(centre + 1 >= place - VISIBLE_RANGE && centre <= place + VISIBLE_RANGE)
                << centre;
    }
    return line;
}

static uint64_t visible_centres(int square)
{
    uint64_t files = visible_line(square % BOARD_SIZE);
    uint64_t centres = 0;
    for (uint64_t ranks = visible_line(square / BOARD_SIZE); ranks != 0; ranks &= ranks - 1) {
        centres |= files << (CENTRES_SIZE * __builtin_ctzll(ranks));
    }
    return centres;
}

static void fog_played(struct position *position, int mover, struct move move)
{
    if (move.kind == MOVE_KIND_WALL) {
        walls_add(&position->marked[mover], move.at);
    }
    for (int seat = 0; seat < position->seat_count; seat++) {
        uint64_t near =
            position_is_in(position, seat) ? visible_centres(position->seats[seat].square) : 0;
        for (enum orientation way = HORIZONTAL; way < ORIENTATIONS; way++) {
            position->marked[seat].centres[way] |= position->walls.centres[way] & near;
        }
    }
}

static const struct mode_rules mode_fog = {.played = fog_played};

/* Hammer: once in a game, a turn may remove any wall. */

static enum move_refusal check_smash(const struct position *position, struct move move)
{
    return walls_have(position->walls, move.at) ? MOVE_LEGAL : MOVE_NO_SUCH_WALL;
}

static int list_smashes(const struct position *position, int seat, struct move *out)
{
    (void)seat;
    int count = 0;
    for (struct walls rest = position->walls; walls_count(rest) > 0;) {
        out[count++] = move_smash(walls_take(&rest));
    }
    return count;
}

static void hammer_played(struct position *position, int seat, struct move move)
{
    (void)seat;
    if (move.kind == MOVE_KIND_SMASH) {
        walls_remove(&position->walls, move.at);
    }
}

static const struct mode_rules mode_hammer = {
    .played = hammer_played,
    .special_kind = MOVE_KIND_SMASH,
    .specials = 1,
    .specials_spent = MOVE_NO_SMASHES_LEFT,
    .check_special = check_smash,
    .list_specials = list_smashes,
};

/* Shifting Walls: three times in a game, a turn may move one of your own walls. A seat's marked
 * walls are its own. */

static struct position with_lifted(const struct position *position, int wall)
{
    struct position lifted = *position;
    walls_remove(&lifted.walls, wall);
    return lifted;
}

static enum move_refusal check_shift(const struct position *position, struct move move)
{
    if (!walls_have(position->walls, move.at)) {
        return MOVE_NO_SUCH_WALL;
    }
    if (!walls_have(position->marked[position->turn], move.at)) {
        return MOVE_NOT_YOUR_WALL;
    }
    if (move.to == move.at) {
        return MOVE_SAME_PLACE;
    }
    struct position lifted = with_lifted(position, move.at);
    return position_check_place(&lifted, move.to);
}

static int list_shifts(const struct position *position, int seat, struct move *out)
{
    int count = 0;
    for (struct walls own = position->marked[seat]; walls_count(own) > 0;) {
        int from = walls_take(&own);
        struct position lifted = with_lifted(position, from);
        struct walls places = position_open_places(&lifted);
        walls_remove(&places, from);
        while (walls_count(places) > 0) {
            out[count++] = move_shift(from, walls_take(&places));
        }
    }
    return count;
}

static void shifting_played(struct position *position, int seat, struct move move)
{
    struct walls *own = &position->marked[seat];
    if (move.kind == MOVE_KIND_WALL) {
        walls_add(own, move.at);
    } else if (move.kind == MOVE_KIND_SHIFT) {
        walls_remove(own, move.at);
        walls_add(own, move.to);
        walls_remove(&position->walls, move.at);
        walls_add(&position->walls, move.to);
    }
}

static const struct mode_rules mode_shifting = {
    .played = shifting_played,
    .special_kind = MOVE_KIND_SHIFT,
    .specials = 3,
    .specials_spent = MOVE_NO_SHIFTS_LEFT,
    .check_special = check_shift,
    .list_specials = list_shifts,
};

static const struct mode_rules mode_classic = {0};

static const struct mode_rules *const mode_table[MODE_COUNT] = {
    [MODE_CLASSIC] = &mode_classic, [MODE_CENTER] = &mode_center, [MODE_FLAG] = &mode_flag,
    [MODE_FOG] = &mode_fog,         [MODE_HAMMER] = &mode_hammer, [MODE_SHIFTING] = &mode_shifting,
};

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
    /* They lie on one line, along which squares rise as their text does. */
    int count = 0;
    for (__uint128_t rest = position_goal_squares(position, seat); rest != 0; rest &= rest - 1) {
        out[count++] = move_pawn(squares_first(rest));
    }
    return count;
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

int position_distance_through(const struct position *position, const struct passages *passages,
                              int seat)
{
    return distance_through(position, passages, seat);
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

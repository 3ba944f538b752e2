#include "tests/unit/engine/reference.h"

#include <stdlib.h>
#include <string.h>

#include "tests/unit/engine/reference_board.h"

static bool is(const char *text, const char *other)
{
    return strcmp(text, other) == 0;
}

void reference_init_variant(struct reference *game, const char *mode, const char *format)
{
    static const struct reference_point starts[] = {{4, 0}, {0, 4}, {4, 8}, {8, 4}};
    static const struct reference_point edges[] = {{-1, 0}, {0, -1}, {-1, 8}, {8, -1}};
    static const struct reference_point middle = {4, 4};
    memset(game, 0, sizeof *game);
    game->mode = mode;
    game->seats = is(format, "duel") ? 2 : 4;
    game->teams = is(format, "teams");
    game->end = "playing";
    game->winner = -1;
    for (int seat = 0; seat < game->seats; seat++) {
        int side = game->seats == 2 ? 2 * seat : seat;
        game->now.pawns[seat] = starts[side];
        game->homes[seat] = edges[side];
        game->goals[seat] = is(mode, "center") ? middle : edges[(side + 2) % 4];
        game->now.stocks[seat] = game->seats == 2 ? 10 : 5;
    }
}

void reference_init(struct reference *game, int seats)
{
    reference_init_variant(game, "classic", seats == 2 ? "duel" : "four");
}

static struct reference_point point(const char *text)
{
    return (struct reference_point){text[0] - 'a', text[1] - '1'};
}

static bool keeps_route(const struct reference *game, const struct reference_position *now,
                        int seat)
{
    struct reference_point at = now->pawns[seat];
    bool needs_goal = !now->flags[seat];
    bool needs_home = is(game->mode, "flag");
    return (!needs_goal || reference_board_distance(now, at, game->goals[seat]) >= 0) &&
           (!needs_home || reference_board_distance(now, at, game->homes[seat]) >= 0);
}

int reference_distance(const struct reference *game, int seat)
{
    const struct reference_position *now = &game->now;
    if (!is(game->mode, "flag")) {
        return reference_board_distance(now, now->pawns[seat], game->goals[seat]);
    }
    if (now->flags[seat]) {
        return reference_board_distance(now, now->pawns[seat], game->homes[seat]);
    }
    int best = -1;
    for (int i = 0; i < 81; i++) {
        struct reference_point flag = {i % 9, i / 9};
        if (reference_board_matches(game->goals[seat], flag)) {
            int there = reference_board_distance(now, now->pawns[seat], flag);
            int back = reference_board_distance(now, flag, game->homes[seat]);
            if (there >= 0 && back >= 0 && (best < 0 || there + back < best)) {
                best = there + back;
            }
        }
    }
    return best;
}

/* `board` is a copy, to try the wall on. */
static const char *check_place(const struct reference *game, struct reference_position board,
                               const char *wall)
{
    struct reference_point at = point(wall);
    char letter = wall[2];
    for (int i = -1; i <= 1; i++) {
        if (letter == 'h' ? reference_board_has_wall(&board, at.x + i, at.y, 'h')
                          : reference_board_has_wall(&board, at.x, at.y + i, 'v')) {
            return "wall_overlaps";
        }
    }
    if (board.walls[at.x][at.y] != 0) {
        return "wall_crosses";
    }
    board.walls[at.x][at.y] = letter;
    for (int seat = 0; seat < game->seats; seat++) {
        if (!board.out[seat] && !keeps_route(game, &board, seat)) {
            return "wall_seals";
        }
    }
    return "legal";
}

static bool stands(const struct reference_position *board, const char *wall)
{
    return reference_board_has_wall(board, point(wall).x, point(wall).y, wall[2]);
}

static void lift(struct reference_position *board, const char *wall)
{
    board->walls[point(wall).x][point(wall).y] = 0;
    board->owners[point(wall).x][point(wall).y] = 0;
}

static void put(struct reference_position *board, const char *wall, int seat)
{
    board->walls[point(wall).x][point(wall).y] = wall[2];
    board->owners[point(wall).x][point(wall).y] = (char)seat;
}

static const char *check_smash(const struct reference *game, int seat, const char *wall)
{
    if (!is(game->mode, "hammer")) {
        return "wrong_mode";
    }
    if (game->now.smashes[seat] == 1) {
        return "no_smashes_left";
    }
    return stands(&game->now, wall) ? "legal" : "no_such_wall";
}

static const char *check_shift(const struct reference *game, int seat, const char *from,
                               const char *to)
{
    if (!is(game->mode, "shifting")) {
        return "wrong_mode";
    }
    if (game->now.shifts[seat] == 3) {
        return "no_shifts_left";
    }
    if (!stands(&game->now, from)) {
        return "no_such_wall";
    }
    if (game->now.owners[point(from).x][point(from).y] != seat) {
        return "not_your_wall";
    }
    if (strncmp(from, to, 3) == 0) {
        return "same_place";
    }
    struct reference_position lifted = game->now;
    lift(&lifted, from);
    return check_place(game, lifted, to);
}

/* Any move but the skip. The length of its text tells its kind. */
static const char *check_move(const struct reference *game, int seat, const char *move)
{
    switch (strlen(move)) {
    case 2:
        return reference_board_can_go(&game->now, game->seats, seat, point(move)) ? "legal"
                                                                                  : "unreachable";
    case 3:
        return game->now.stocks[seat] == 0 ? "no_walls_left" : check_place(game, game->now, move);
    case 4:
        return check_smash(game, seat, move + 1);
    default:
        return check_shift(game, seat, move, move + 4);
    }
}

static void name_wall(int index, char *text)
{
    text[0] = (char)('a' + index % 8);
    text[1] = (char)('1' + index / 8 % 8);
    text[2] = index < 64 ? 'h' : 'v';
}

static bool can_move(const struct reference *game, int seat)
{
    for (int i = 0; i < 81; i++) {
        struct reference_point square = {i % 9, i / 9};
        if (reference_board_can_go(&game->now, game->seats, seat, square)) {
            return true;
        }
    }
    for (int i = 0; i < 128; i++) {
        char smash[] = "x...";
        char shift[] = "...>...";
        name_wall(i, smash + 1);
        name_wall(i, shift);
        if (is(check_move(game, seat, smash + 1), "legal") ||
            is(check_move(game, seat, smash), "legal")) {
            return true;
        }
        for (int to = 0; to < 128; to++) {
            name_wall(to, shift + 4);
            if (is(check_move(game, seat, shift), "legal")) {
                return true;
            }
        }
    }
    return false;
}

const char *reference_check(const struct reference *game, const char *move)
{
    if (!is(game->end, "playing")) {
        return "not_playing";
    }
    if (is(move, "-")) {
        return can_move(game, game->now.turn) ? "unreachable" : "legal";
    }
    return check_move(game, game->now.turn, move);
}

bool reference_sees(const struct reference *game, int seat, int x, int y)
{
    return !is(game->mode, "fog") ||
           (seat >= 0 && (game->now.owners[x][y] == seat || game->seen[seat][x][y]));
}

const char *reference_tell(const struct reference *game, const char *move)
{
    const char *truth = reference_check(game, move);
    if (strncmp(truth, "wall_", 5) != 0 || !is(game->mode, "fog")) {
        return truth;
    }
    struct reference_position view = game->now;
    for (int i = 0; i < 64; i++) {
        if (!reference_sees(game, view.turn, i % 8, i / 8)) {
            view.walls[i % 8][i / 8] = 0;
        }
    }
    const char *seeming = check_place(game, view, move);
    return is(seeming, "legal") ? "wall_blocked" : seeming;
}

static void look_around(struct reference *game, int seat)
{
    struct reference_point pawn = game->now.pawns[seat];
    for (int i = 0; i < 64; i++) {
        int x = i % 8;
        int y = i / 8;
        for (int corner = 0; corner < 4 && game->now.walls[x][y] != 0; corner++) {
            if (abs(x + corner % 2 - pawn.x) <= 2 && abs(y + corner / 2 - pawn.y) <= 2) {
                game->seen[seat][x][y] = true;
            }
        }
    }
}

static const char *find_draw(const struct reference *game)
{
    int occurrences = 1;
    for (int i = 0; i < game->past_count; i++) {
        occurrences += memcmp(&game->past[i], &game->now, sizeof game->now) == 0;
    }
    if (occurrences == 3) {
        return "repetition";
    }
    bool anyone = false;
    for (int seat = 0; seat < game->seats; seat++) {
        anyone = anyone || (!game->now.out[seat] && can_move(game, seat));
    }
    if (!anyone) {
        return "no_moves";
    }
    return game->ply == REFERENCE_PLIES ? "move_cap" : "playing";
}

static void pass_turn(struct reference *game)
{
    do {
        game->now.turn = (game->now.turn + 1) % game->seats;
    } while (game->now.out[game->now.turn]);
}

static void make_move(struct reference_position *now, int seat, const char *move)
{
    switch (strlen(move)) {
    case 1:
        break;
    case 2:
        now->pawns[seat] = point(move);
        break;
    case 3:
        put(now, move, seat);
        now->stocks[seat]--;
        break;
    case 4:
        lift(now, move + 1);
        now->smashes[seat]++;
        break;
    default:
        lift(now, move);
        put(now, move + 4, seat);
        now->shifts[seat]++;
    }
}

void reference_play(struct reference *game, const char *move)
{
    struct reference_position *now = &game->now;
    int seat = now->turn;
    game->past[game->past_count++] = *now;
    game->ply++;
    make_move(now, seat, move);
    pass_turn(game);
    for (int other = 0; other < game->seats; other++) {
        if (is(game->mode, "fog") && !now->out[other]) {
            look_around(game, other);
        }
    }

    bool arrived = reference_board_matches(game->goals[seat], now->pawns[seat]);
    if (is(game->mode, "flag")) {
        now->flags[seat] = now->flags[seat] || arrived;
        arrived = now->flags[seat] && reference_board_matches(game->homes[seat], now->pawns[seat]);
    }
    game->winner = arrived ? seat : -1;
    game->end = arrived ? "goal" : find_draw(game);
}

void reference_eliminate(struct reference *game, int seat)
{
    game->past[game->past_count++] = game->now;
    game->now.out[seat] = true;
    if (game->now.turn == seat) {
        pass_turn(game);
    }
    game->end = find_draw(game);
}

static bool are_allies(const struct reference *game, int seat, int other)
{
    return seat == other || (game->teams && seat % 2 == other % 2);
}

bool reference_has_won(const struct reference *game, int seat)
{
    return game->winner >= 0 && are_allies(game, seat, game->winner);
}

bool reference_wins_without(const struct reference *game, int seat, int quitter)
{
    for (int other = 0; other < game->seats; other++) {
        if (!game->now.out[other] && !are_allies(game, other, quitter) &&
            !are_allies(game, other, seat)) {
            return false;
        }
    }
    return !game->now.out[seat] && !are_allies(game, seat, quitter);
}

#include "tests/unit/engine/reference.h"

#include <stdlib.h>
#include <string.h>

static const struct reference_point steps[] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};

void reference_init(struct reference *game, int seats)
{
    static const struct reference_point starts[] = {{4, 0}, {0, 4}, {4, 8}, {8, 4}};
    static const struct reference_point goals[] = {{-1, 8}, {8, -1}, {-1, 0}, {0, -1}};
    memset(game, 0, sizeof *game);
    game->seats = seats;
    game->end = "playing";
    game->winner = -1;
    for (int seat = 0; seat < seats; seat++) {
        int side = seats == 2 ? 2 * seat : seat;
        game->now.pawns[seat] = starts[side];
        game->goals[seat] = goals[side];
        game->now.stocks[seat] = seats == 2 ? 10 : 5;
    }
}

static struct reference_point plus(struct reference_point a, struct reference_point b)
{
    return (struct reference_point){a.x + b.x, a.y + b.y};
}

static bool same(struct reference_point a, struct reference_point b)
{
    return a.x == b.x && a.y == b.y;
}

static bool is_goal(struct reference_point goal, struct reference_point at)
{
    return (goal.x < 0 || goal.x == at.x) && (goal.y < 0 || goal.y == at.y);
}

static bool has_wall(const struct reference_position *now, int x, int y, char letter)
{
    return x >= 0 && x < 8 && y >= 0 && y < 8 && now->walls[x][y] == letter;
}

/* Whether `to`, a neighbour of `from`, is on the board with no wall between them. */
static bool is_open(const struct reference_position *now, struct reference_point from,
                    struct reference_point to)
{
    if (to.x < 0 || to.x > 8 || to.y < 0 || to.y > 8) {
        return false;
    }
    int x = from.x < to.x ? from.x : to.x;
    int y = from.y < to.y ? from.y : to.y;
    if (from.x == to.x) {
        return !has_wall(now, x, y, 'h') && !has_wall(now, x - 1, y, 'h');
    }
    return !has_wall(now, x, y, 'v') && !has_wall(now, x, y - 1, 'v');
}

static bool can_enter(const struct reference *game, struct reference_point from,
                      struct reference_point to)
{
    for (int seat = 0; seat < game->seats; seat++) {
        if (same(game->now.pawns[seat], to)) {
            return false;
        }
    }
    return is_open(&game->now, from, to);
}

static bool can_reach_by(const struct reference *game, struct reference_point from,
                         struct reference_point step, struct reference_point to)
{
    struct reference_point next = plus(from, step);
    if (!is_open(&game->now, from, next)) {
        return false;
    }
    if (can_enter(game, from, next)) {
        return same(next, to);
    }
    if (can_enter(game, next, plus(next, step))) {
        return same(plus(next, step), to);
    }
    return abs(to.x - next.x) + abs(to.y - next.y) == 1 && can_enter(game, next, to);
}

static int distance(const struct reference_position *now, struct reference_point from,
                    struct reference_point goal)
{
    int visits[9][9] = {{0}}; /* the distance plus one */
    struct reference_point queue[81] = {from};
    int length = 1;
    visits[from.x][from.y] = 1;
    for (int head = 0; head < length; head++) {
        struct reference_point at = queue[head];
        if (is_goal(goal, at)) {
            return visits[at.x][at.y] - 1;
        }
        for (int i = 0; i < 4; i++) {
            struct reference_point next = plus(at, steps[i]);
            if (is_open(now, at, next) && visits[next.x][next.y] == 0) {
                visits[next.x][next.y] = visits[at.x][at.y] + 1;
                queue[length++] = next;
            }
        }
    }
    return -1;
}

int reference_distance(const struct reference *game, int seat)
{
    return distance(&game->now, game->now.pawns[seat], game->goals[seat]);
}

static const char *check_pawn(const struct reference *game, int seat, struct reference_point to)
{
    for (int i = 0; i < 4; i++) {
        if (can_reach_by(game, game->now.pawns[seat], steps[i], to)) {
            return "legal";
        }
    }
    return "unreachable";
}

static const char *check_wall(const struct reference *game, int seat, int x, int y, char letter)
{
    if (game->now.stocks[seat] == 0) {
        return "no_walls_left";
    }
    for (int i = -1; i <= 1; i++) {
        if (has_wall(&game->now, letter == 'h' ? x + i : x, letter == 'h' ? y : y + i, letter)) {
            return "wall_overlaps";
        }
    }
    if (game->now.walls[x][y] != 0) {
        return "wall_crosses";
    }
    struct reference_position after = game->now;
    after.walls[x][y] = letter;
    for (int other = 0; other < game->seats; other++) {
        if (distance(&after, after.pawns[other], game->goals[other]) < 0) {
            return "wall_seals";
        }
    }
    return "legal";
}

static bool is_legal(const char *verdict)
{
    return strcmp(verdict, "legal") == 0;
}

static bool can_move(const struct reference *game, int seat)
{
    for (int i = 0; i < 81; i++) {
        if (is_legal(check_pawn(game, seat, (struct reference_point){i % 9, i / 9}))) {
            return true;
        }
    }
    for (int i = 0; i < 128; i++) {
        if (is_legal(check_wall(game, seat, i % 8, i / 8 % 8, i < 64 ? 'h' : 'v'))) {
            return true;
        }
    }
    return false;
}

const char *reference_check(const struct reference *game, const char *move)
{
    if (strcmp(game->end, "playing") != 0) {
        return "not_playing";
    }
    if (move[0] == '-') {
        return can_move(game, game->now.turn) ? "unreachable" : "legal";
    }
    struct reference_point at = {move[0] - 'a', move[1] - '1'};
    return move[2] == '\0' ? check_pawn(game, game->now.turn, at)
                           : check_wall(game, game->now.turn, at.x, at.y, move[2]);
}

static const char *find_draw(const struct reference *game)
{
    int occurrences = 1;
    for (int ply = 0; ply < game->ply; ply++) {
        occurrences += memcmp(&game->past[ply], &game->now, sizeof game->now) == 0;
    }
    if (occurrences == 3) {
        return "repetition";
    }
    bool anyone = false;
    for (int seat = 0; seat < game->seats; seat++) {
        anyone = anyone || can_move(game, seat);
    }
    if (!anyone) {
        return "no_moves";
    }
    return game->ply == REFERENCE_PLIES ? "move_cap" : "playing";
}

void reference_play(struct reference *game, const char *move)
{
    int seat = game->now.turn;
    game->past[game->ply++] = game->now;
    if (strlen(move) == 2) {
        game->now.pawns[seat] = (struct reference_point){move[0] - 'a', move[1] - '1'};
    } else if (strlen(move) == 3) {
        game->now.walls[move[0] - 'a'][move[1] - '1'] = move[2];
        game->now.stocks[seat]--;
    }
    game->now.turn = (seat + 1) % game->seats;
    if (is_goal(game->goals[seat], game->now.pawns[seat])) {
        game->end = "goal";
        game->winner = seat;
    } else {
        game->end = find_draw(game);
    }
}

#include "tests/unit/puzzle/minimax.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    TTABLE_SIZE = 1 << 16
};

struct question {
    struct reference_position position;
    int seat;
    int moves;
    int shortcut;
};

static struct ttable_entry {
    struct question question;
    bool answer;
} ttable[TTABLE_SIZE];

static struct ttable_entry *entry_of(const struct question *question)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < sizeof *question; i++) {
        hash = hash * 31 + ((const unsigned char *)question)[i];
    }
    return &ttable[hash % (TTABLE_SIZE - 15)];
}

void minimax_play(struct reference *game, const char *move)
{
    struct reference_position *now = &game->now;
    struct reference_point at = {move[0] - 'a', move[1] - '1'};
    if (move[2] == '\0') {
        now->pawns[now->turn] = at;
    } else {
        now->walls[at.x][at.y] = move[2];
        now->stocks[now->turn]--;
    }
    now->turn = 1 - now->turn;
}

static int add_if_legal(struct reference *game, int x, int y, char letter, struct minimax_move *out)
{
    *out = (struct minimax_move){{(char)('a' + x), (char)('1' + y), letter}, 0};
    if (strcmp(reference_check(game, out->text), "legal") != 0) {
        return 0;
    }
    struct reference_position before = game->now;
    minimax_play(game, out->text);
    out->lead = reference_distance(game, 1 - before.turn) - reference_distance(game, before.turn);
    game->now = before;
    return 1;
}

static int by_lead(const void *a, const void *b)
{
    return ((const struct minimax_move *)b)->lead - ((const struct minimax_move *)a)->lead;
}

static int list_steps(struct reference *game, struct minimax_move *out)
{
    int count = 0;
    for (int i = 0; i < 81; i++) {
        count += add_if_legal(game, i % 9, i / 9, '\0', out + count);
    }
    qsort(out, (size_t)count, sizeof *out, by_lead);
    return count;
}

static int list_walls(struct reference *game, struct minimax_move *out)
{
    int count = 0;
    for (int i = 0; i < 128 && game->now.stocks[game->now.turn] > 0; i++) {
        count += add_if_legal(game, i % 8, i / 8 % 8, i < 64 ? 'h' : 'v', out + count);
    }
    return count;
}

int minimax_moves(struct reference *game, struct minimax_move *out)
{
    int count = list_steps(game, out);
    return count + list_walls(game, out + count);
}

static bool runs_away(struct reference *game)
{
    int mover = game->now.turn;
    int distance = reference_distance(game, mover);
    if (game->now.stocks[1 - mover] > 0 || distance > reference_distance(game, 1 - mover)) {
        return false;
    }
    struct reference_point own = game->now.pawns[mover];
    game->now.pawns[mover] = game->now.pawns[1 - mover];
    bool is_ahead = distance < reference_distance(game, mover);
    game->now.pawns[mover] = own;
    return is_ahead;
}

/* Whether `move` gets the mover what it wants. */
static bool serves(struct reference *game, const char *move, const struct question *question)
{
    bool attacks = game->now.turn == question->seat;
    minimax_play(game, move);
    bool wins = minimax_wins(game, question->seat, question->moves - attacks, question->shortcut);
    game->now = question->position;
    return wins == attacks;
}

/* Tries every move: the best step if it takes the lead, and then the rest, likeliest first. */
static bool mover_is_served(struct reference *game, const struct question *question)
{
    struct minimax_move moves[MINIMAX_MOVES_MAX];
    int count = list_steps(game, moves);
    if (count > 0 && moves[0].lead > 0 && serves(game, moves[0].text, question)) {
        return true;
    }
    count += list_walls(game, moves + count);
    qsort(moves, (size_t)count, sizeof *moves, by_lead);
    for (int i = 0; i < count; i++) {
        if (serves(game, moves[i].text, question)) {
            return true;
        }
    }
    return false;
}

bool minimax_wins(struct reference *game, int seat, int moves, bool shortcut)
{
    struct question question = {game->now, seat, moves, shortcut};
    struct ttable_entry *entry = entry_of(&question);
    if (memcmp(&entry->question, &question, sizeof question) == 0) {
        return entry->answer;
    }
    int distance = reference_distance(game, seat);
    bool attacks = game->now.turn == seat;
    bool answer = false;
    if (distance == 0 || reference_distance(game, 1 - seat) == 0) {
        answer = distance == 0;
    } else if (distance > 2 * moves) {
        answer = false; /* even a jump covers only two steps */
    } else if (shortcut && (!attacks || distance <= moves) && runs_away(game)) {
        answer = attacks;
    } else {
        answer = mover_is_served(game, &question) == attacks;
    }
    *entry = (struct ttable_entry){question, answer};
    return answer;
}

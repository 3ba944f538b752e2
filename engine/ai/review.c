#include "engine/ai/review.h"

#include <math.h>

#include "engine/notation.h"

struct game *duel_replay_begin(struct duel_replay *replay, enum mode mode)
{
    game_init(&replay->game, mode, FORMAT_DUEL);
    replay->game.history = (struct game_history){replay->keys, .capacity = GAME_PLIES_MAX};
    return &replay->game;
}

enum move_refusal played_duel_read(struct played_duel *duel, enum mode mode, const char *text,
                                   size_t length)
{
    struct duel_replay replay;
    struct game *game = duel_replay_begin(&replay, mode);
    struct notation_text rest = {text, length};
    duel->mode = mode;
    duel->count = 0;
    for (struct notation_text word; notation_next(&rest, &word); duel->count++) {
        enum move_refusal refusal = notation_play_word(game, word);
        if (refusal != MOVE_LEGAL) {
            return refusal;
        }
        move_parse(word.bytes, word.length, &duel->moves[duel->count]);
    }
    return MOVE_LEGAL;
}

int assessment_chance(const struct assessment *assessment, int score)
{
    return (int)lround(CHANCE_CERTAIN / (1 + exp(-(double)score / assessment->logit)));
}

/* The first seat's chance, and the mover's best move unless the game is over. */
static int look(struct ai *ai, const struct game *game, int64_t nodes, struct move *best)
{
    if (game_turn(game) == SEAT_NONE) {
        return game->result.end != GAME_GOAL ? CHANCE_CERTAIN / 2
                                             : (int)(game->result.winners & 1) * CHANCE_CERTAIN;
    }
    struct assessment assessment = ai_judge(ai, game, move_skip(), nodes);
    int chance = assessment_chance(&assessment, assessment.best_score);
    *best = assessment.best;
    return game_turn(game) == 0 ? chance : CHANCE_CERTAIN - chance;
}

/* A move is judged by the search of the position after it, which sees further than that before. */
bool review_duel(struct ai *ai, const struct played_duel *duel, int64_t nodes,
                 const atomic_bool *stop, struct reviewed_move *review)
{
    if (duel->count > REVIEW_FULL_PLIES) {
        nodes = nodes * REVIEW_FULL_PLIES / duel->count;
    }
    struct duel_replay replay;
    struct game *game = duel_replay_begin(&replay, duel->mode);
    ai_forget(ai);
    struct move best = {0};
    int first_seats = look(ai, game, nodes, &best);
    for (int ply = 0; ply < duel->count; ply++) {
        if (stop != NULL && *stop) {
            return false;
        }
        struct reviewed_move *reviewed = &review[ply];
        int seat = game_turn(game);
        *reviewed = (struct reviewed_move){
            best, seat, seat == 0 ? first_seats : CHANCE_CERTAIN - first_seats, 0};
        game_play(game, duel->moves[ply]);
        first_seats = look(ai, game, nodes, &best);
        int after = seat == 0 ? first_seats : CHANCE_CERTAIN - first_seats;
        if (after < reviewed->chance && !move_equal(duel->moves[ply], reviewed->best)) {
            reviewed->loss = reviewed->chance - after;
        }
    }
    return true;
}

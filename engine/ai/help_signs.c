#include "engine/ai/help_signs.h"

#include "engine/ai/duel_eval.h"
#include "engine/ai/splitmix.h"

enum {
    SCREEN_NODES = 3000,
    FULL_NODES = 60000,
    /* Where duel_suits does not, the lower levels use the top one's search, and a fair player can
     * follow it for a few plies. So only what it finds from this depth on is a sign. */
    BEAM_HARD_DEPTH = 5,
    BEAM_SCREEN_NODES = 15000,
    /* A move within this score of the best is as good. A step is about 100. */
    NEAR_SCORE = 50,
    MISTAKE_LOSS = 90,
    BLUNDER_LOSS = 200,
};

enum hardness {
    OBVIOUS,
    HARD_PAWN_MOVE,
    HARD_WALL,
    BEAM_OBVIOUS,
    BEAM_HARD,
    HARDNESS_COUNT,
};

enum quality {
    BEST,
    NEAR,
    INACCURATE,
    MISTAKE,
    BLUNDER,
    QUALITY_COUNT,
};

/* From the frequencies in wins of scripted players, smoothed. docs/benchmarks.md has the method. */
static const int SCREEN[HARDNESS_COUNT][QUALITY_COUNT] = {
    {10, 0, -45, -55, -60}, {10, 15, -20, -65, -90},   {60, 20, -40, -65, -140},
    {0, 0, 0, 0, 0},        {170, -50, -60, -60, -60},
};

static const int SAME_ENGINE[HARDNESS_COUNT][QUALITY_COUNT] = {
    {25, -10, -120, -160, -220}, {35, 5, -120, -160, -220},    {125, -10, -110, -180, -250},
    {0, 0, -20, -40, -60},       {110, -45, -130, -160, -200},
};

static const int ANY_ENGINE[HARDNESS_COUNT][QUALITY_COUNT] = {
    {18, -30, -50, -75, -90}, {12, 0, -15, -50, -140},   {55, 10, -15, -60, -120},
    {0, 0, -10, -20, -40},    {75, -20, -60, -80, -120},
};

static uint32_t key_of(const struct position *position)
{
    uint64_t key = splitmix_hash(position->walls.centres[HORIZONTAL]);
    key = splitmix_hash(key ^ position->walls.centres[VERTICAL]);
    return (uint32_t)splitmix_hash(key ^ position->seats[0].square ^
                                   (uint64_t)position->seats[1].square << 8);
}

static enum hardness hardness_of(const struct game *game, const struct assessment *assessment)
{
    if (!duel_suits(&game->position)) {
        return assessment->found_depth < BEAM_HARD_DEPTH ? BEAM_OBVIOUS : BEAM_HARD;
    }
    return assessment->found_depth == 1              ? OBVIOUS
           : assessment->best.kind == MOVE_KIND_PAWN ? HARD_PAWN_MOVE
                                                     : HARD_WALL;
}

static struct help_position classify(const struct game *game, const struct assessment *assessment,
                                     enum help_depth depth)
{
    int loss = assessment_chance(assessment, assessment->best_score) -
               assessment_chance(assessment, assessment->played_score);
    enum hardness hardness = hardness_of(game, assessment);
    enum quality quality = move_equal(assessment->played, assessment->best) ? BEST
                           : loss >= BLUNDER_LOSS                           ? BLUNDER
                           : loss >= MISTAKE_LOSS                           ? MISTAKE
                           : assessment->best_score - assessment->played_score > NEAR_SCORE
                               ? INACCURATE
                               : NEAR;
    return (struct help_position){
        .ply = game->ply,
        .move = assessment->played,
        .best = assessment->best,
        .key = key_of(&game->position),
        .loss = loss > 0 ? loss : 0,
        .is_hard = hardness != OBVIOUS && hardness != BEAM_OBVIOUS,
        .is_mistake = quality >= MISTAKE,
        .same_engine = depth == HELP_FULL ? SAME_ENGINE[hardness][quality] : 0,
        .any_engine = (depth == HELP_FULL ? ANY_ENGINE : SCREEN)[hardness][quality],
    };
}

static int64_t nodes_for(const struct game *game, enum help_depth depth)
{
    if (depth == HELP_FULL) {
        return FULL_NODES;
    }
    return duel_suits(&game->position) ? SCREEN_NODES : BEAM_SCREEN_NODES;
}

void help_signs_find(struct ai *ai, const struct played_duel *duel, int seat, enum help_depth depth,
                     const atomic_bool *stop, struct help_signs *signs)
{
    struct duel_replay replay;
    struct game *game = duel_replay_begin(&replay, duel->mode);
    ai_forget(ai);
    signs->count = 0;
    for (int ply = 0; ply < duel->count && ply < HELP_LAST_PLY && !(stop != NULL && *stop); ply++) {
        if (ply >= HELP_FIRST_PLY && game_turn(game) == seat &&
            position_walls_left(&game->position, seat) > 0 && signs->count < HELP_POSITIONS_MAX) {
            struct assessment assessment =
                ai_judge(ai, game, duel->moves[ply], nodes_for(game, depth));
            if (!duel_score_is_decided(assessment.best_score)) {
                signs->positions[signs->count++] = classify(game, &assessment, depth);
            }
        }
        game_play(game, duel->moves[ply]);
    }
}

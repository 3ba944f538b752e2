#include "engine/ai/duel_eval.h"

#include <assert.h>
#include <stdlib.h>

enum {
    STEPS_KINDS = 32,
    DETOUR_KINDS = 16,
    EXPOSURE_KINDS = 20,
    LEAD_MAX = 12,
    LEAD_KINDS = 2 * LEAD_MAX + 1,
    SUPPLY_KINDS = 3, /* no walls, one or two, more */
    APART_KINDS = 2 * BOARD_SIZE - 1,

    /* Where each group of inputs starts: first those of one pawn, which come twice. */
    AT_CUTTING = 0,
    AT_SQUARE = AT_CUTTING + BOARD_WALLS,
    AT_STEPS = AT_SQUARE + BOARD_SQUARES,
    AT_STOCK = AT_STEPS + STEPS_KINDS,
    AT_DETOUR = AT_STOCK + DUEL_STOCK + 1,
    AT_EXPOSURE = AT_DETOUR + DETOUR_KINDS,
    PAWN_INPUTS = AT_EXPOSURE + EXPOSURE_KINDS,

    AT_WALL = DUEL_SEATS * PAWN_INPUTS,
    AT_LEAD = AT_WALL + BOARD_WALLS,
    AT_STOCK_LEAD = AT_LEAD + SUPPLY_KINDS * SUPPLY_KINDS * LEAD_KINDS,
    AT_APART = AT_STOCK_LEAD + 2 * DUEL_STOCK + 1,
    AT_BIAS = AT_APART + 2 * APART_KINDS,

    STEP_WORTH = 60,
};

static_assert(AT_BIAS + 1 == NETWORK_INPUTS, "one input for each fact");

static const int STOCK_WORTH[DUEL_STOCK + 1] = {0,   170, 310, 430, 540, 640,
                                                730, 815, 895, 970, 1040};

static int within(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

static void add(struct network_facts *facts, int input)
{
    facts->active[facts->count++] = (uint16_t)input;
}

/* Returns how many. */
static int add_walls(struct network_facts *facts, int first, struct walls walls, bool flipped)
{
    int before = facts->count;
    for (enum orientation way = HORIZONTAL; way < ORIENTATIONS; way++) {
        uint64_t rest = flipped ? __builtin_bswap64(walls.centres[way]) : walls.centres[way];
        for (; rest != 0; rest &= rest - 1) {
            add(facts, first + board_wall(way, __builtin_ctzll(rest)));
        }
    }
    return facts->count - before;
}

static void add_pawn(struct network_facts *facts, const struct duel *duel, int seat,
                     const struct duel_route *route)
{
    bool flipped = duel->turn != 0;
    int first = seat == duel->turn ? 0 : PAWN_INPUTS;
    int rank = duel->square[seat] / BOARD_SIZE;
    int file = duel->square[seat] % BOARD_SIZE;
    int exposure = add_walls(facts, first + AT_CUTTING, route->cutting, flipped);
    add(facts, first + AT_SQUARE + (flipped ? BOARD_SIZE - 1 - rank : rank) * BOARD_SIZE + file);
    add(facts, first + AT_STEPS + within(route->steps, 0, STEPS_KINDS - 1));
    add(facts, first + AT_STOCK + duel->stock[seat]);
    add(facts, first + AT_DETOUR + within(route->detour, 0, DETOUR_KINDS - 1));
    add(facts, first + AT_EXPOSURE + within(exposure, 0, EXPOSURE_KINDS - 1));
}

static int supply_of(int stock)
{
    return (stock > 0) + (stock > 2);
}

void network_read(const struct duel *duel, const struct duel_survey *survey,
                  struct network_facts *facts)
{
    int ours = duel->stock[duel->turn];
    int theirs = duel->stock[!duel->turn];
    int lead = survey->routes[!duel->turn].steps - survey->routes[duel->turn].steps;
    int supply = supply_of(ours) * SUPPLY_KINDS + supply_of(theirs);
    int apart = abs(duel->square[0] / BOARD_SIZE - duel->square[1] / BOARD_SIZE) +
                abs(duel->square[0] % BOARD_SIZE - duel->square[1] % BOARD_SIZE);

    facts->count = 0;
    facts->phase = (ours + theirs) * NETWORK_PHASES / (WALLS_MAX + 1);
    facts->plain_score =
        STEP_WORTH * lead + STEP_WORTH / 2 + STOCK_WORTH[ours] - STOCK_WORTH[theirs];
    for (int seat = 0; seat < DUEL_SEATS; seat++) {
        add_pawn(facts, duel, seat, &survey->routes[seat]);
    }
    add_walls(facts, AT_WALL, duel->walls, duel->turn != 0);
    add(facts, AT_LEAD + supply * LEAD_KINDS + LEAD_MAX + within(lead, -LEAD_MAX, LEAD_MAX));
    add(facts, AT_STOCK_LEAD + DUEL_STOCK + ours - theirs);
    add(facts, AT_APART + 2 * apart + survey->may_meet);
    add(facts, AT_BIAS);
}

/* For the mover. */
static int network_score(const struct network *network, const struct network_facts *facts)
{
    int16_t sums[NETWORK_WIDTH] = {0};
    for (int i = 0; i < facts->count; i++) {
        const int16_t *weights = network->input[facts->active[i]];
#pragma GCC unroll 8
        for (int unit = 0; unit < NETWORK_WIDTH; unit++) {
            sums[unit] = (int16_t)(sums[unit] + weights[unit]);
        }
    }
    int total = 0;
    for (int unit = 0; unit < NETWORK_WIDTH; unit++) {
        int16_t activity = (int16_t)(sums[unit] > 0 ? sums[unit] : 0);
        total += activity * network->output[facts->phase][unit];
    }
    return within(facts->plain_score + total / NETWORK_ONE, -NETWORK_SCORE_MAX, NETWORK_SCORE_MAX);
}

const struct network network_trained = {
#include "engine/ai/network_weights.inc"
};

static int win_in(int plies, int loser_steps)
{
    return DUEL_SCORE_WON - plies * DUEL_SCORE_PLY +
           (loser_steps < DUEL_SCORE_PLY ? loser_steps : DUEL_SCORE_PLY - 1);
}

static bool is_safe(const struct duel_route *route)
{
    return (route->cutting.centres[HORIZONTAL] | route->cutting.centres[VERTICAL]) == 0;
}

int duel_score(const struct network *network, const struct duel *duel)
{
    struct duel_survey survey;
    duel_survey(duel, &survey);
    int mover = duel->turn;
    const struct duel_route *ours = &survey.routes[mover];
    const struct duel_route *theirs = &survey.routes[!mover];
    if (theirs->steps == 0) {
        return -win_in(0, ours->steps);
    }
    if (ours->steps <= 2 &&
        (duel_targets(&duel->passages, duel->square[mover], duel->square[!mover]) &
         duel_goals(mover)) != 0) {
        return win_in(1, theirs->steps);
    }

    /* Where the pawns may meet, a jump can make up a step. */
    int lead = theirs->steps - ours->steps;
    if (is_safe(ours) && lead >= survey.may_meet) {
        return win_in(2 * ours->steps - 1, theirs->steps);
    }
    if (is_safe(theirs) && lead < -survey.may_meet) {
        return -win_in(2 * theirs->steps, ours->steps);
    }
    struct network_facts facts;
    network_read(duel, &survey, &facts);
    return network_score(network, &facts);
}

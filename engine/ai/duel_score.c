#include "engine/ai/duel_score.h"

static int win_in(int plies, int loser_steps)
{
    return VERDICT_WON - plies * VERDICT_PLY +
           (loser_steps < VERDICT_PLY ? loser_steps : VERDICT_PLY - 1);
}

static bool is_safe(const struct duel_route *route)
{
    return (route->cutting.centres[HORIZONTAL] | route->cutting.centres[VERTICAL]) == 0;
}

int verdict_of(const struct network *network, const struct duel *duel)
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

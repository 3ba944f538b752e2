#include "engine/ai/candidates.h"

#include "engine/ai/path_cuts.h"

static const uint64_t WEST_CENTRES = UINT64_C(0x0101010101010101);
static const uint64_t EAST_CENTRES = UINT64_C(0x8080808080808080);

/* The centres, and their neighbours in line with a wall of that orientation. */
static uint64_t along(enum orientation way, uint64_t centres)
{
    return way == HORIZONTAL
               ? centres | (centres & ~EAST_CENTRES) << 1 | (centres & ~WEST_CENTRES) >> 1
               : centres | centres << CENTRES_SIZE | centres >> CENTRES_SIZE;
}

static uint64_t related(const struct duel *duel, const struct duel_survey *survey,
                        enum orientation way)
{
    uint64_t built = along(HORIZONTAL, duel->walls.centres[HORIZONTAL]) |
                     along(VERTICAL, duel->walls.centres[VERTICAL]);
    struct walls threats = survey->routes[duel->turn].cutting;
    return along(way, built | threats.centres[way]) | threats.centres[!way];
}

static int list_walls(const struct duel *duel, enum candidates_reach reach, uint8_t *out)
{
    struct duel_survey survey;
    duel_survey(duel, &survey);
    int count = 0;
    for (enum orientation way = HORIZONTAL; way < ORIENTATIONS; way++) {
        uint64_t rest = survey.routes[!duel->turn].cutting.centres[way];
        if (reach != CANDIDATES_CUTTING) {
            rest |= reach == CANDIDATES_ALL ? UINT64_MAX : related(duel, &survey, way);
        }
        for (rest &= survey.fitting.centres[way]; rest != 0; rest &= rest - 1) {
            int wall = board_wall(way, __builtin_ctzll(rest));
            if (!walls_have(survey.closing, wall) || !duel_seals(duel, wall)) {
                out[count++] = (uint8_t)wall;
            }
        }
    }
    return count;
}

int candidates_list(const struct duel *duel, enum candidates_reach reach,
                    uint8_t out[CANDIDATES_MAX])
{
    int count = 0;
    __uint128_t targets =
        duel_targets(&duel->passages, duel->square[duel->turn], duel->square[!duel->turn]);
    for (; targets != 0; targets &= targets - 1) {
        out[count++] = (uint8_t)(DUEL_PAWN + path_cuts_first_square(targets));
    }
    return duel->stock[duel->turn] > 0 ? count + list_walls(duel, reach, out + count) : count;
}

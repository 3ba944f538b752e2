#include "engine/visibility.h"

bool visibility_is_limited(const struct position *position)
{
    return position->mode == MODE_FOG;
}

struct position visibility_of(const struct position *position, int seat)
{
    struct position seen = *position;
    if (visibility_is_limited(position)) {
        seen.walls = seat != SEAT_NONE ? position->marked[seat] : (struct walls){0};
        for (int other = 0; other < SEATS_MAX; other++) {
            seen.marked[other] = other == seat ? seen.walls : (struct walls){0};
        }
    }
    return seen;
}

bool visibility_shows(const struct position *position, int seat, struct move move)
{
    return !visibility_is_limited(position) || move.kind != MOVE_KIND_WALL ||
           (seat != SEAT_NONE && walls_have(position->marked[seat], move.at));
}

enum move_refusal visibility_check(const struct game *game, struct move move)
{
    enum move_refusal truth = game_check(game, move);
    if (!visibility_is_limited(&game->position) || truth == MOVE_LEGAL ||
        truth == MOVE_NOT_PLAYING) {
        return truth;
    }
    struct position seen = visibility_of(&game->position, game->position.turn);
    enum move_refusal seeming = position_check(&seen, move);
    return seeming == MOVE_LEGAL ? MOVE_WALL_BLOCKED : seeming;
}

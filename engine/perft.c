#include "engine/perft.h"

#include <assert.h>

uint64_t perft_count(const struct position *position, int depth)
{
    assert(depth >= 0 && depth <= PERFT_DEPTH_MAX);
    if (depth == 0) {
        return 1;
    }
    if (position_arrived(position) != SEAT_NONE) {
        return 0;
    }
    if (depth == 1) {
        return (uint64_t)position_count_moves(position);
    }
    struct move moves[MOVES_MAX];
    int count = position_legal_moves(position, moves);
    uint64_t total = 0;
    for (int i = 0; i < count; i++) {
        struct position next = *position;
        position_play(&next, moves[i]);
        total += perft_count(&next, depth - 1);
    }
    return total;
}

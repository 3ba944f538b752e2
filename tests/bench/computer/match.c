/* Plays one level of the computer against another, and prints the first one's score as JSON. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/unit/ai/arena.h"

static bool parse(const char *text, int min, int max, int *number)
{
    char *end = NULL;
    long value = strtol(text, &end, 10);
    *number = (int)value;
    return end != text && *end == '\0' && value >= min && value <= max;
}

int main(int argc, char **argv)
{
    struct arena arena = {.seed = 1};
    struct arena_player *players = arena.players;
    if (argc != 7 || !mode_parse(argv[1], &arena.mode) || !format_parse(argv[2], &arena.format) ||
        !variant_exists(arena.mode, arena.format) ||
        !parse(argv[3], AI_LEVEL_MIN, AI_LEVEL_MAX, &players[0].level) ||
        !parse(argv[4], arena.format == FORMAT_DUEL ? ARENA_TWO_PLY : AI_LEVEL_MIN, AI_LEVEL_MAX,
               &players[1].level) ||
        !parse(argv[5], 1, INT32_MAX, &arena.games) ||
        !parse(argv[6], 1, INT32_MAX, &players[0].ms)) {
        fputs("Usage: computer_match MODE FORMAT LEVEL LEVEL GAMES MS\n"
              "In a duel, a second level of 0 is a plain two-ply search.\n",
              stderr);
        return 2;
    }
    players[1].ms = players[0].ms;
    struct arena_score score = arena_play(&arena);
    printf("{\"wins\": %d, \"draws\": %d, \"losses\": %d, \"longest\": %d}\n", score.wins,
           score.draws, score.losses, score.longest);
    return 0;
}

/* Lets engine tests speak in notation. Each of these fails the test on text it cannot use. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "engine/game.h"

struct move script_move(const char *text);
void script_play(struct game *game, const char *moves);

/* A classic duel after `moves`, for game_free. */
struct game script_duel(const char *moves);

/* A start with a pawn on each edge, to try the rules that two pawns cannot reach. */
struct game script_four_pawns(void);

void script_assert_moves(const struct move *moves, int count, const char *expected);

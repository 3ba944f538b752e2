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

/* A game after `moves`, for game_free. The duel is classic. */
struct game script_game(enum mode mode, enum format format, const char *moves);
struct game script_duel(const char *moves);

/* These two set up a board by force. A placed pawn has no walls left, so its moves are few. */
void script_place(struct game *game, int seat, const char *square);
void script_build(struct game *game, const char *wall);

/* `code` is a refusal's, or "legal". */
void script_assert_verdict(const struct game *game, const char *move, const char *code);
void script_assert_legal(const struct game *game, const char *expected);
void script_assert_walls(const struct position *position, const char *expected);
void script_assert_moves(const struct move *moves, int count, const char *expected);

/* Whole games as people paste them: "1. e2 e8  2. E3, he6 1-0". */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "engine/game.h"
#include "engine/position.h"

/* A slice of the caller's text, which needs no terminator. */
struct notation_text {
    const char *bytes;
    size_t length;
};

/* Takes the next word off `text`, past any separators, move numbers and final result. False at the
 * end. The word may or may not be a move. */
bool notation_next(struct notation_text *text, struct notation_text *word);

/* Plays one word, unless it is refused. */
enum move_refusal notation_play_word(struct game *game, struct notation_text word);

/* Plays every move of `text`, or stops at the first one refused, which is number `game->ply`. */
enum move_refusal notation_play(struct game *game, const char *text, size_t length);

/* A position as ASCII text, with rank 9 on top and each pawn shown by its seat's number:
 *
 *     2  .   .   .   . | .   .   .   .   .
 *       -------        |
 *     1  .   .   .   . | 0   .   .   .   .
 *        a   b   c   d   e   f   g   h   i
 */

enum {
    DIAGRAM_SIZE = 768
};

/* Writes 18 lines, each ending in a newline, and a terminator. */
void diagram_draw(const struct position *position, char text[DIAGRAM_SIZE]);

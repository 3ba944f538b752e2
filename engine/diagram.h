/* A position as ASCII text, with rank 9 on top and each pawn shown by its seat's number:
 *
 *     2  .   .   .   . | .   .   .   .   .
 *       -------        |
 *     1  .   .   .   . | 0   .   .   .   .
 *        a   b   c   d   e   f   g   h   i
 */
#pragma once

#include "engine/position.h"

enum {
    DIAGRAM_SIZE = 768
};

/* Writes 18 lines, each ending in a newline, and a terminator. */
void diagram_draw(const struct position *position, char text[DIAGRAM_SIZE]);

/* The part of appeal.h that says who may lose and when, and when a match is void. */
#pragma once

#include "lobby/match/event.h"
#include "tests/sim/dossier.h"

/* Whether it ends the match or only puts the seat out. */
void appeal_forfeit(struct dossier *dossier, const struct node *node, int loser,
                    enum reason reason);

/* Of an ending that no move brought about. */
void appeal_ending(struct dossier *dossier, const struct node *node, const struct result *result);

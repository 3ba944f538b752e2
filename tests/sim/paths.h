/* Counts the rarer things that a match can do, so that a test can see that each was tried. */
#pragma once

#include "tests/sim/dossier.h"

/* `event` is stored, and the dossier has yet to follow it. */
void paths_count(const struct dossier *dossier, const struct event *event);

/* Counts the rarer things that a match can do, so that a test can see that each was tried. */
#pragma once

#include "tests/sim/checks/match_model.h"

/* `event` is stored, and the model has yet to follow it. */
void paths_count(const struct match_model *model, const struct event *event);

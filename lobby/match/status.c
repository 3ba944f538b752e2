#include "lobby/match/status.h"

#include <assert.h>

#include "engine/base/names.h"

#define TO(status) (1U << STATUS_##status)

static const unsigned STEPS[] = {
    [STATUS_OPEN] = TO(OPEN) | TO(READYING) | TO(CLOSED),
    [STATUS_READYING] = TO(OPEN) | TO(PLAYING) | TO(CLOSED),
    [STATUS_PLAYING] = TO(PLAYING) | TO(PAUSED) | TO(ENDED),
    [STATUS_PAUSED] = TO(PLAYING) | TO(PAUSED) | TO(ENDED),
    [STATUS_ENDED] = 0,
    [STATUS_CLOSED] = 0,
};

static const char *const NAMES[] = {
    [STATUS_OPEN] = "open",     [STATUS_READYING] = "readying", [STATUS_PLAYING] = "playing",
    [STATUS_PAUSED] = "paused", [STATUS_ENDED] = "ended",       [STATUS_CLOSED] = "closed",
};

void status_step(enum status *status, enum status next)
{
    assert(STEPS[*status] & 1U << next);
    *status = next;
}

bool status_is_lobby(enum status status)
{
    return status == STATUS_OPEN || status == STATUS_READYING;
}

bool status_is_in_play(enum status status)
{
    return status == STATUS_PLAYING || status == STATUS_PAUSED;
}

bool status_is_over(enum status status)
{
    return STEPS[status] == 0;
}

const char *status_name(enum status status)
{
    return NAMES[status];
}

bool status_parse(const char *name, enum status *status)
{
    int found = NAMES_FIND(NAMES, name);
    if (found >= 0) {
        *status = (enum status)found;
    }
    return found >= 0;
}

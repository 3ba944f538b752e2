/* The life cycle of a lobby and the match that it becomes. */
#pragma once

#include <stdbool.h>

enum status {
    STATUS_OPEN,
    STATUS_READYING,
    STATUS_PLAYING,
    STATUS_PAUSED,
    STATUS_ENDED,
    STATUS_CLOSED,
};

enum {
    STATUS_COUNT = STATUS_CLOSED + 1
};

/* Aborts on a step that the life cycle does not have. */
void status_step(enum status *status, enum status next);

bool status_is_lobby(enum status status);   /* open or readying */
bool status_is_in_play(enum status status); /* playing or paused */
bool status_is_over(enum status status);    /* ended or closed */

const char *status_name(enum status status);
bool status_parse(const char *name, enum status *status);

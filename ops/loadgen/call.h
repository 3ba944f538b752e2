/* REST calls to the server under load. */
#pragma once

#include <jansson.h>

#include "ops/loadgen/state.h"

/* POSTs `body`, which it takes, or GETs if that is NULL, with the player's token if there is one.
 * `on_reply` borrows the reply. Anything but success loses the player's match instead. */
__attribute__((format(printf, 4, 5))) void
player_call(struct player *player, json_t *body,
            void (*on_reply)(struct player *player, const json_t *reply), const char *path, ...);

/* Closes the sockets whose token has been ended, on whichever node that was done. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct api;

struct revocation {
    uint64_t sign_outs; /* hints so far */
    bool owed;          /* a check failed, and all sockets are to be checked again */
};

/* Asks the database about the tokens of this player's sockets, or with 0 about everyone's. */
void revocation_check(struct api *api, int64_t player_id);

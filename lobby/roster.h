/* A lobby's terms and who sits in it. Every change raises `version`, and is stored only over the
 * version that it was decided on. Eligibility is a separate question. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/refusal.h"
#include "lobby/status.h"
#include "lobby/terms.h"

enum {
    USERNAME_MIN = 3,
    USERNAME_SIZE = 21,
    LOBBY_CODE_LENGTH = 10,
    TIMESTAMP_SIZE = 25,
};

struct player {
    int64_t id;
    char username[USERNAME_SIZE];
};

struct roster {
    int64_t id;
    int32_t version;
    enum status status;
    struct terms terms;
    char code[LOBBY_CODE_LENGTH + 1]; /* "" unless private */
    char created_at[TIMESTAMP_SIZE];
    int count;
    struct player seats[SEATS_MAX];
};

bool username_valid(const char *name);

/* An empty lobby, for its first player to join. */
struct roster roster_new(int64_t id, const struct terms *terms);

/* Makes the lobby private, with a code drawn from `entropy`. */
void roster_lock(struct roster *roster, uint64_t entropy);

/* True for a public lobby, and for the right code in any letter case. `code` may be NULL. */
bool roster_admits(const struct roster *roster, const char *code);

/* SEAT_NONE if the player has none. */
int roster_seat_of(const struct roster *roster, int64_t player_id);

enum refusal roster_join(struct roster *roster, const struct player *player, const char *code);
enum refusal roster_leave(struct roster *roster, int64_t player_id);

/* Removes a set of seats, a bit each, in one change. */
void roster_unseat(struct roster *roster, unsigned seats);

/* Draws the seat order of a full lobby from `entropy`. */
void roster_shuffle(struct roster *roster, uint64_t entropy);

/* The players' ids, which are also their wallets', by seat. */
void roster_player_ids(const struct roster *roster, int64_t ids[SEATS_MAX]);

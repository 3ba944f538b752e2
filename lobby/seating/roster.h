/* A lobby's terms and who sits in it. Every change raises `version`, and is stored only over the
 * version that it was decided on. Eligibility is a separate question. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/match/refusal.h"
#include "lobby/match/status.h"
#include "lobby/match/terms.h"

enum {
    USERNAME_MIN = 3,
    USERNAME_SIZE = 21,
    LOBBY_CODE_LENGTH = 10,
    TIMESTAMP_SIZE = 25,
    COMPUTER_LEVELS = 5,
    HOST_SEAT = 0, /* of a lobby: whoever has sat in it longest */
};

struct player {
    int64_t id; /* for the computer, minus its level */
    char username[USERNAME_SIZE];
};

/* What brought a lobby's players together. */
enum origin {
    ORIGIN_LOBBY,
    ORIGIN_QUEUE,
    ORIGIN_ARENA,
    ORIGIN_REMATCH,
};

struct roster {
    int64_t id;
    int32_t version;
    enum status status;
    struct terms terms;
    char code[LOBBY_CODE_LENGTH + 1]; /* "" unless private */
    char created_at[TIMESTAMP_SIZE];
    enum origin origin;
    int64_t rematch_of; /* the match before, or 0 */
    bool rated;
    bool keeps_order; /* its seats are not drawn at the start */
    int count;
    struct player seats[SEATS_MAX];
};

/* Who sits down with the player who opens a free lobby. Zeroed, nobody does. */
struct company {
    bool one_device; /* the player takes every seat */
    int computers;
    int levels[SEATS_MAX - 1];
    bool chooses_seat; /* only if the computer has all the others */
    int seat;
};

static inline int player_computer_level(const struct player *player)
{
    return player->id < 0 ? (int)-player->id : 0;
}

bool username_valid(const char *name);

const char *origin_name(enum origin origin);
bool origin_parse(const char *name, enum origin *origin);

/* An empty lobby, for its first player to join. */
struct roster roster_new(int64_t id, const struct terms *terms);

/* Makes the lobby private, with a code drawn from `entropy`. */
void roster_make_private(struct roster *roster, uint64_t entropy);

/* Reads a code as people type it: in any letter case, and with spaces or dashes anywhere. */
bool lobby_code_parse(const char *text, char code[LOBBY_CODE_LENGTH + 1]);

/* True for a public lobby, and for the right code. `code` may be NULL. */
bool roster_admits(const struct roster *roster, const char *code);

/* The player's first seat, which stands for any others, or SEAT_NONE. */
int roster_seat_of(const struct roster *roster, int64_t player_id);

/* Sets of seats, a bit each: all of one player's, the computer's, and the first of each account,
 * which is where its socket sits. */
unsigned roster_seats_of(const struct roster *roster, int64_t player_id);
unsigned roster_computers(const struct roster *roster);
unsigned roster_accounts(const struct roster *roster);

/* Whether it is a private lobby for others to join. Its host is in HOST_SEAT. */
bool roster_is_invitation(const struct roster *roster);

/* The first change of a new lobby. */
void roster_open(struct roster *roster, const struct player *player, const struct company *company);

/* Likewise, for players whom the queue or an arena has matched. There is one for each seat. */
void roster_open_paired(struct roster *roster, enum origin origin, const struct player *players);

/* Likewise, for one of the players of `before`, who keeps the same company. The other accounts
 * come by roster_consent, and no code admits anyone else. */
void roster_reopen(struct roster *roster, const struct player *player, const struct roster *before);

/* Once a rematch is full, moves everyone up one seat from where they sat `before`: who moved first
 * now moves last, and partners stay partners. */
void roster_rotate(struct roster *roster, const int64_t before[SEATS_MAX]);

enum refusal roster_consent(struct roster *roster, const struct player *player);
enum refusal roster_join(struct roster *roster, const struct player *player, const char *code);
enum refusal roster_leave(struct roster *roster, int64_t player_id);

/* Removes the accounts at a set of seats, in one change. The computer leaves with the last, and a
 * lobby that was made for its players closes with the first. */
void roster_unseat(struct roster *roster, unsigned seats);

/* Draws the seat order of a full lobby from `entropy`, unless it keeps its order. */
void roster_shuffle(struct roster *roster, uint64_t entropy);

/* The players' ids, which are also their wallets', by seat. */
void roster_player_ids(const struct roster *roster, int64_t ids[SEATS_MAX]);

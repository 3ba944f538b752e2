/* Who is at a match, and how long the others have to come back. */
#pragma once

#include <stdint.h>

#include "lobby/match/match.h"

enum {
    /* If all go within this time of each other, the match pauses. So that nobody can go in answer,
     * an absence is kept from the others for as long. */
    PRESENCE_HIDDEN_MS = 2000,
    /* If all go within this time of each other and nobody comes back, the match is void. */
    PRESENCE_TOGETHER_MS = 5000,
};

/* Whether the seat is a person's, and still in. Nobody else's absence decides anything. */
bool presence_matters(const struct match *match, int seat);

/* The seat's player attached, or was heard. Like the next, it holds for all of their seats. */
void presence_arrive(struct match *match, int seat);

/* Their socket closed at `left_ms`, or has been silent since then. Only the first call counts. */
void presence_leave(struct match *match, int seat, int64_t left_ms);

/* Whether the others may know that the seat is away. */
bool presence_shows_away(const struct match *match, int seat, int64_t now_ms);

/* Whoever is away counts as having left at `now_ms`. */
void presence_restart(struct match *match, int64_t now_ms);

/* The seat whose time to come back runs out first, or SEAT_NONE if everyone is here. */
int presence_first_due(const struct match *match);

/* Whether nobody has been heard from since a pause that was our doing. */
bool presence_all_awaited(const struct match *match);

/* Whether a team's `seat` has an opponent who, like it, is not back from a pause that was our
 * doing, and whose time runs out at the same instant. */
bool presence_awaited_on_both_sides(const struct match *match, int seat);

/* When the last player left, if everyone is away and all went together. Otherwise NEVER_MS. */
int64_t presence_deserted_ms(const struct match *match);

/* How long the seat has left to come back, or -1 if no such time is running. */
int64_t presence_remaining_ms(const struct match *match, int seat, int64_t now_ms);

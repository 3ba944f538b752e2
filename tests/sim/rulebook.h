/* A match as the rules have it, worked out from its stored events: the board, who is in, what each
 * seat has seen, the banks and the payouts. Only the board's own rules come from engine/, and
 * nothing comes from lobby/ or ledger/. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/game.h"
#include "lobby/match/event.h"
#include "lobby/seating/roster.h"

struct rulebook {
    const struct roster *roster;
    struct game game;
    struct walls seen[SEATS_MAX];
    struct event *line; /* the moves that stand, and the eliminations between them */
    int length;
    int undos;

    int64_t banks_ms[SEATS_MAX]; /* the mover's as of the start of the turn */
    int64_t left_ms;             /* of the turn, as of the last event */
    bool paused;
};

/* `roster` must outlive it. */
void rulebook_open(struct rulebook *book, const struct roster *roster);
void rulebook_close(struct rulebook *book);

/* Takes the next event. False if the rules do not allow it. */
bool rulebook_follow(struct rulebook *book, const struct event *event);

bool rulebook_has_banks(const struct rulebook *book);
bool rulebook_is_computer(const struct rulebook *book, int seat);

/* The first seat of whoever holds `seat`, under which their comings and goings are kept. */
int rulebook_chair(const struct rulebook *book, int seat);

/* Whether `seat` is the chair of a person who has a seat that is still in. */
bool rulebook_is_person_in(const struct rulebook *book, int seat);

bool rulebook_has_computer_in(const struct rulebook *book);

/* The time for a whole turn of `seat`. */
int64_t rulebook_turn_ms(const struct rulebook *book, int seat);

/* What `result` pays to `seat`. */
int64_t rulebook_payout(const struct rulebook *book, const struct result *result, int seat);

/* A match as the rules have it, worked out from its stored events: the board, who is in, what each
 * seat has seen, the banks and the payouts. Only the board's own rules come from engine/, and
 * nothing comes from lobby/ or ledger/. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/game.h"
#include "lobby/match/event.h"
#include "lobby/seating/roster.h"

struct model_rules {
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
void rules_open(struct model_rules *rules, const struct roster *roster);
void rules_close(struct model_rules *rules);

/* Takes the next event. False if the rules do not allow it. */
bool rules_follow(struct model_rules *rules, const struct event *event);

bool rules_has_banks(const struct model_rules *rules);
bool rules_is_computer(const struct model_rules *rules, int seat);

/* The first seat of whoever holds `seat`, under which their comings and goings are kept. */
int rules_first_seat(const struct model_rules *rules, int seat);

/* Whether `seat` is the chair of a person who has a seat that is still in. */
bool rules_is_person_in(const struct model_rules *rules, int seat);

bool rules_has_computer_in(const struct model_rules *rules);

/* The time for a whole turn of `seat`. */
int64_t rules_turn_ms(const struct model_rules *rules, int seat);

/* What `result` pays to `seat`. */
int64_t rules_payout(const struct model_rules *rules, const struct result *result, int seat);

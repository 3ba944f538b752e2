/* What really happened to one match, as the simulator saw it from outside the runtime: what reached
 * the owner and when, what was done to the owner, and what the store was sent. Times are true. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "tests/sim/checks/model_rules.h"
#include "tests/sim/store/memory_db.h"

struct node;
struct world;

/* A pause may be written this long after the faults that it is for. */
enum {
    PAUSE_DELAY_MAX_MS = 15000
};

/* Fails the run, in this match, unless `holds`. */
#define REQUIRE(model, holds, check, ...) \
    CHECK((model)->world, (holds), (check), (model)->row->roster.id, __VA_ARGS__)

struct seat_model {
    int64_t heard_ms;      /* the last byte to reach the owner on the socket that holds the seat */
    int64_t closed_ms;     /* when that socket's close did, or NEVER_MS */
    int64_t returned_ms;   /* the latest end of an absence */
    int64_t lapsed_ms;     /* the latest end of an absence, or of two seconds without a byte */
    int64_t overdue_ms;    /* the furthest past their deadline since the last event; may be < 0 */
    int64_t stored_due_ms; /* their deadline, if they came back only during a handover; or 0 */
    int64_t missed_ms;     /* that deadline */

    /* After our fault, which lasts until the first, they may stay away until the second. */
    int64_t excused_from_ms;
    int64_t excused_until_ms;
    int64_t earned_ms; /* the time to return that the latest outage gives by itself */
    bool awaited; /* perhaps not yet back from a pause, so another need not give them it all anew */
    int resignations;    /* read, and not yet used */
    int64_t resigned_ms; /* when the first of them arrived */
};

struct match_model {
    struct world *world;
    struct match_row *row;
    int64_t opened_ms;
    struct model_rules rules;
    uint32_t announced_seq;
    bool ended;

    /* Ownership, as last looked at. */
    int64_t owner;
    int32_t epoch;
    int64_t lost_ms; /* when the last owner died or began to hand over, or NEVER_MS */
    int64_t adopted_ms;

    /* The write that the owner is trying to commit. */
    uint32_t sending_seq;
    int32_t sending_epoch;
    int64_t sending_ms;

    /* The last stored event. */
    int64_t sent_ms;
    int64_t answered_ms; /* when the owner learnt that it was stored, or NEVER_MS */
    int64_t kept_ms;     /* what was left of its turn when an incident began, or 0 */
    bool interrupted;    /* an incident has touched the turn that it began */
    struct move move;    /* the first of which the next holds */
    bool move_in_time;   /* a legal move reached the owner by the deadline */
    bool move_stands;    /* and was read with no incident in sight */
    bool move_possible;  /* one was read before the sockets had been read through the deadline */
    bool move_too_late;  /* one was read, but none such */

    /* Of the legal moves and the undos since: when the first arrived, and when the last was read.
     */
    int64_t first_command_ms;
    int64_t last_command_ms;
    int64_t least_credit_ms; /* for the network, over those moves */
    int64_t most_credit_ms;
    int undos_asked; /* over the whole match */

    /* The computer, if it is to move. */
    bool owed_answer;     /* its latest request is open, or was until the deadline */
    bool has_answer;      /* a legal one has been read */
    struct walls blocked; /* those that were not */

    bool refreshed; /* this turn has started afresh */
    int pauses;
    int mass_disconnects;
    int disconnect_pauses;
    int awaitings_left;
    int64_t must_void_ms; /* the end of an outage past the limit, or NEVER_MS */
    bool resumed_late;

    bool all_dropped; /* all its people may have dropped together, and it has not paused since */
    bool crashed;     /* its last owner did not hand it over */

    struct seat_model seats[SEATS_MAX]; /* by rules_first_seat */
};

void model_open(struct world *world, struct match_row *row);
void model_free(struct match_model *model);

struct match_model *model_of(const struct world *world, int64_t match_id);

/* Whether `node` owns the match, and `seq` is its last stored event. */
bool model_is_current(const struct match_model *model, const struct node *node, uint32_t seq);

/* Whether the last stored event set a turn's clock running. */
bool model_is_running(const struct match_model *model);

/* When that turn ends, or NEVER_MS if this owner has not announced one. */
int64_t model_turn_deadline_ms(const struct match_model *model);

/* How long after that a move may be let in, at most: a bank is not charged for the network. */
int64_t model_most_grace_ms(const struct match_model *model);

/* The earliest at which the seat may forfeit for being away. */
int64_t model_absence_deadline_ms(const struct match_model *model, int seat);

/* Notes how long the seat has been away by `at_ms`, before anything changes its deadline. */
void model_note_absence(struct match_model *model, int seat, int64_t at_ms);

/* Whether no fault has come near the last stored event, or since. */
bool model_was_undisturbed(const struct match_model *model);

/* Whether an intervention of this kind for the match began by `from_ms` and lasted beyond
 * `until_ms`. */
bool model_had_intervention(const struct match_model *model, enum intervention_kind kind,
                            int64_t from_ms, int64_t until_ms);

/* Keeps each dossier up to date with what players did and what was done to them. When an owner
 * decides an event, appeal.h holds it against that. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/runtime/store.h"
#include "tests/sim/dossier.h"
#include "tests/sim/socket.h"

/* A packet has reached the machine, which is not to say that the loop has read it. */
void fairness_arrived(struct socket *socket, enum up_kind kind);
void fairness_seated(struct socket *socket);
void fairness_move_read(struct socket *socket, const struct up *move, int64_t arrived_ms);
void fairness_resignation_read(struct socket *socket, int64_t arrived_ms);
void fairness_undo_read(struct socket *socket, int64_t arrived_ms);
void fairness_thought(struct node *node, int64_t match_id, uint32_t seq, struct move move);

void fairness_sent(struct node *node, const struct write *write);
/* `mover` was to move before it. */
void fairness_stored(struct dossier *dossier, const struct event *event, int mover);
void fairness_answered(struct node *node, const struct write *write);

/* A fault of any size begins at the node. An incident is one that it is bound to notice. */
void fairness_fault(struct node *node, int64_t until_ms, bool is_incident);

/* All of the node's sockets are about to drop. */
void fairness_mass_drop(struct node *node);

/* The runtime has declared an incident, whether or not it had to. */
void fairness_reported(struct node *node);

void fairness_adopted(struct dossier *dossier);

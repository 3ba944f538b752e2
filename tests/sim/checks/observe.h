/* Keeps each model up to date with what players did and what was done to them. When an owner
 * decides an event, check_deadlines.h checks it against that. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "lobby/runtime/store.h"
#include "tests/sim/checks/match_model.h"
#include "tests/sim/world/socket.h"

/* A packet has reached the machine, which is not to say that the loop has read it. */
void observe_arrived(struct socket *socket, enum up_kind kind);
void observe_seated(struct socket *socket);
void observe_move_read(struct socket *socket, const struct up *move, int64_t arrived_ms);
void observe_resignation_read(struct socket *socket, int64_t arrived_ms);
void observe_undo_read(struct socket *socket, int64_t arrived_ms);
void observe_ai_reply(struct node *node, int64_t match_id, uint32_t seq, struct move move);

void observe_sent(struct node *node, const struct write *write);
/* `mover` was to move before it. */
void observe_stored(struct match_model *model, const struct event *event, int mover);
void observe_answered(struct node *node, const struct write *write);

/* A fault of any size begins at the node. An incident is one that it is bound to notice. */
void observe_fault(struct node *node, int64_t until_ms, bool is_incident);

/* All of the node's sockets are about to drop. */
void observe_mass_disconnect(struct node *node);

/* The runtime has declared an incident, whether or not it had to. */
void observe_reported(struct node *node);

void observe_adopted(struct match_model *model);

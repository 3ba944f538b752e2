/* Checks on what is stored and what is said: money, order, fencing, announcements and replay. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/position.h"
#include "lobby/runtime/store.h"
#include "lobby/runtime/transport.h"

struct node;
struct socket;
struct world;

/* The store has judged a write of `node`'s. `epoch_then` is the match's, when the store began. */
void audit_written(struct node *node, const struct write *write, bool is_new, int32_t epoch_then);

/* Once for a notice, and once for each socket of it. */
void audit_announced(struct node *node, const struct outgoing *outgoing);
void audit_shown(struct socket *socket, const struct outgoing *outgoing);

bool audit_same_position(const struct position *a, const struct position *b);

/* Whether every match is over, and no node has anything in memory. */
bool audit_is_drained(const struct world *world);

/* At the end of a run: it has drained, and every pot is empty. */
void audit_close(struct world *world);

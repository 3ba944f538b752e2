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
void check_written(struct node *node, const struct write *write, bool is_new, int32_t epoch_then);

/* Once for a message, and once for each socket of it. */
void check_announced(struct node *node, const struct outgoing *outgoing);
void check_shown(struct socket *socket, const struct outgoing *outgoing);

bool same_position(const struct position *a, const struct position *b);

/* Whether every match is over, and no node has anything in memory. */
bool is_drained(const struct world *world);

/* While players still want matches, one starts this often, whatever the faults. */
enum {
    START_GAP_MAX_MS = 2 * 3600 * 1000
};
void check_progress(struct world *world);

/* At the end of a run: it has drained, and every pot is empty. */
void check_end_of_run(struct world *world);

/* Checks on who runs what: a dead node's matches are adopted in time, and a healthy node's stay. */
#pragma once

struct node;
struct world;

/* An adoption or a retirement has run in the store. */
void ownership_changed(struct world *world);

/* The node is about to die, or to hand over. */
void ownership_dying(struct node *node);
void ownership_leaving(struct node *node);

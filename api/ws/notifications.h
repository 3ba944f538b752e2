/* What other nodes, and this one, announce through PostgreSQL: a word, a space and the rest. Any
 * of them may be missed. */
#pragma once

#include <stdbool.h>

struct api;

/* False if `payload` starts with no word of ours. */
bool notifications_hear(struct api *api, const char *payload);

/* Some may have been missed. */
void notifications_missed(struct api *api);

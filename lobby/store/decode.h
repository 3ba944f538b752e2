/* Reads the JSON that the schema's `match_record` and `player_status` give. */
#pragma once

#include <stdbool.h>

#include "lobby/runtime/store.h"

/* NULL text gives a record that is not found. Release with record_free. */
struct match_record record_decode(const char *text);
/* The same, for a text with only `events` and `last_event_ago_ms`. */
struct match_record record_decode_events(const char *text);
/* Adds the players' statuses from a list by seat, unless `text` is NULL. */
void record_decode_statuses(const char *text, struct match_record *record);

void record_free(struct match_record *record);

bool player_status_decode(const char *text, struct player_status *player_status);

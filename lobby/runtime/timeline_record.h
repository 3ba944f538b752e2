/* Makes the notes of an open table, and hands them to the observer. */
#pragma once

#include <stdint.h>

#include "lobby/runtime/live_match.h"
#include "lobby/runtime/note.h"
#include "lobby/runtime/runtime.h"

/* Fills in who, when, and the state of the match and of the seat's socket. */
void timeline_record_seat(const struct table *table, int seat, struct note note);

/* Only a seated player's moves and resignations are noted. The table need not be open. */
void timeline_record_refusal(const struct table *table, const struct match_request *request,
                             const char *code);

/* Once the event has been applied. */
void timeline_record_event(const struct table *table, const struct event *event, int64_t delay_ms);

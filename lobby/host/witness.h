/* Makes the notes of an open table, and hands them to the observer. */
#pragma once

#include <stdint.h>

#include "lobby/host/host.h"
#include "lobby/host/note.h"
#include "lobby/host/table.h"

/* Fills in who, when, and the state of the match and of the seat's socket. */
void witness_seat(const struct table *table, int seat, struct note note);

/* Only a seated player's moves and resignations are noted. The table need not be open. */
void witness_refusal(const struct table *table, const struct request *request, const char *code);

/* Once the event has been applied. */
void witness_event(const struct table *table, const struct event *event, int64_t delay_ms);

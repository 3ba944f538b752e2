/* A note as the database takes it. */
#pragma once

#include <stdint.h>

#include <jansson.h>

#include "lobby/runtime/note.h"

const char *note_kind_name(enum note_kind kind);

/* {at_ms, seq, facts}. Adding `epoch_ms` to the note's time gives Unix time. */
json_t *note_json(const struct note *note, int64_t epoch_ms);

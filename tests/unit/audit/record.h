/* Rows of a match's record, for tests to write out in full. Times are in milliseconds. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define EVENT(seq, ms, rest) "\n(" #seq "," #ms "000," rest ")"
#define MOVED(seq, ms, turn, left, seat, ply, used, move) \
    EVENT(seq, ms, "moved," #turn "," #left "," #seat "," #ply "," #used "," #move ",,,,,,")
#define PAUSED(seq, ms, left, cause) EVENT(seq, ms, "paused,0," #left ",,,,," #cause ",0,,,,")
#define RESUMED(seq, ms, left) EVENT(seq, ms, "resumed,0," #left ",,,,,,,,,,")
#define ENDED(seq, ms, outcome, reason, winners) \
    EVENT(seq, ms, "ended,,,,,,,,,," #outcome "," #reason ",{" winners "}")

/* Replays a record, and expects its `error`, or with "" none. */
void record_expect(const char *transcript, const char *error);
void record_expect_paid(const char *transcript, const char *settlement, const char *error);

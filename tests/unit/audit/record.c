#include "tests/unit/audit/record.h"

#include "lobby/audit/replay.h"

void record_expect_paid(const char *transcript, const char *settlement, const char *flaw)
{
    struct replay replay;
    bool sound = replay_run(&replay, transcript, settlement);
    match_free(&replay.match);
    assert_string_equal(replay.flaw, flaw);
    assert_int_equal(sound, flaw[0] == '\0');
}

void record_expect(const char *transcript, const char *flaw)
{
    record_expect_paid(transcript, NULL, flaw);
}

#include "tests/unit/audit/record.h"

#include "lobby/audit/replay.h"

void record_expect_paid(const char *transcript, const char *settlement, const char *error)
{
    struct replay replay;
    bool valid = replay_run(&replay, transcript, settlement);
    match_free(&replay.match);
    assert_string_equal(replay.error, error);
    assert_int_equal(valid, error[0] == '\0');
}

void record_expect(const char *transcript, const char *error)
{
    record_expect_paid(transcript, NULL, error);
}

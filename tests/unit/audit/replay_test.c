/* The replay's rules, on records written out in full. A turn is 90 s. */
#include <stdlib.h>
#include <string.h>

#include "lobby/audit/receipt.h"
#include "lobby/audit/replay.h"
#include "tests/unit/audit/record.h"

#define TERMS(stake)                                                           \
    "(7,2030-01-31T12:00:00+00:00,\"{1,2}\"," #stake ",800,classic,duel,turn," \
    "2,1,90000,60000,20000,1000,15000,120000,600000)\n"
#define STARTED "(1,0,started,0,90000,,,,,,,,,,)"
#define FREE TERMS(0) STARTED
#define STAKED TERMS(500) STARTED

#define SETTLED(kind, first, second)                                                 \
    "(9," #kind ",close:7,7,2030-01-31T12:01:00+00:00,,,)\n(1,escrow,7," first ")\n" \
    "(2,escrow,7," second ")"

static void moves_are_legal_and_in_turn(void **state)
{
    (void)state;
    record_expect(FREE MOVED(2, 1000, 1, 90000, 0, 0, 990, e2), "");
    record_expect(FREE MOVED(3, 1000, 1, 90000, 0, 0, 990, e2), "event 2 is missing");
    record_expect(FREE MOVED(2, 1000, 0, 90000, 1, 0, 990, e8),
                  "event 2 is ply 0 by seat 1, but ply 0 by seat 0 was due");
    record_expect(FREE MOVED(2, 1000, 1, 90000, 0, 0, 990, e3),
                  "event 2 is the illegal move e3 (unreachable)");
    record_expect(FREE MOVED(2, 1000, 0, 90000, 0, 0, 990, e2),
                  "event 2 gives the turn to seat 0, not 1");
    record_expect(FREE PAUSED(2, 1, 90000, crash) MOVED(3, 1000, 1, 90000, 0, 0, 990, e2),
                  "event 3 is `moved`, which cannot come here");
    record_expect(TERMS(0), "event 1 is missing");
}

static void moves_keep_to_the_clock(void **state)
{
    (void)state;
    record_expect(FREE MOVED(2, 95000, 1, 90000, 0, 0, 90000, e2), "");
    record_expect(FREE MOVED(2, 95000, 1, 90000, 0, 0, 90001, e2),
                  "event 2 took 90001 ms, but the turn allowed 90000");
    record_expect(FREE MOVED(2, 1000, 1, 90000, 0, 0, 1252, e2),
                  "event 2 took 1252 ms, but only 1000 passed");
    record_expect(FREE MOVED(2, 1000, 1, 500, 0, 0, 990, e2),
                  "event 2 leaves 500 ms on the clock, where the rules give 90000");
    record_expect(FREE ENDED(2, -300, win, resigned, "0"),
                  "event 2 is dated 300 ms before the last");
}

static void a_timeout_is_the_movers_and_never_early(void **state)
{
    (void)state;
    record_expect(FREE ENDED(2, 89661, win, timeout, "1"), "");
    record_expect(FREE ENDED(2, 89660, win, timeout, "1"),
                  "event 2 is a timeout after 89660 ms, but the turn allowed 90000");
    record_expect(FREE ENDED(2, 90000, win, timeout, "0"),
                  "event 2 is a timeout, but the loser's clock was not running");
    record_expect(FREE PAUSED(2, 1, 90000, crash) ENDED(3, 200000, win, timeout, "1"),
                  "event 3 is a timeout, but the loser's clock was not running");
}

static void a_turn_starts_afresh_once(void **state)
{
    (void)state;
#define REFRESHED FREE PAUSED(2, 5000, 90000, crash) RESUMED(3, 10000, 90000)
    record_expect(REFRESHED PAUSED(4, 40000, 60000, stall) RESUMED(5, 50000, 60000), "");
    record_expect(REFRESHED PAUSED(4, 99000, 10000, stall), "");
    record_expect(REFRESHED PAUSED(4, 99000, 1000, stall),
                  "event 4 leaves 1000 ms on the clock, where the rules give 10000");
    record_expect(REFRESHED PAUSED(4, 40000, 60000, stall) PAUSED(5, 50000, 90000, crash),
                  "event 5 leaves 90000 ms on the clock, where the rules give 60000");
    record_expect(FREE PAUSED(2, 5000, 85000, crash),
                  "event 2 leaves 85000 ms on the clock, where the rules give 90000");
    record_expect(FREE PAUSED(2, 5000, 20000, handover),
                  "event 2 leaves 20000 ms on the clock, where the rules give 84745");
    record_expect(FREE PAUSED(2, 5000, 85000, handover) RESUMED(3, 6000, 90000),
                  "event 3 leaves 90000 ms on the clock, where the rules give 85000");
}

static void an_ending_needs_its_grounds(void **state)
{
    (void)state;
    record_expect(FREE ENDED(2, 1, void, incident, ""), "");
    record_expect(FREE ENDED(2, 1, win, goal, "0"),
                  "event 2 is a win by goal, which the moves do not bear out");
    record_expect(FREE ENDED(2, 1, draw, repetition, ""),
                  "event 2 is a draw by repetition, which the moves do not bear out");
    record_expect(FREE ENDED(2, 1, void, resigned, ""),
                  "event 2 is a void by resigned, which the moves do not bear out");
    record_expect(FREE ENDED(2, 1, win, resigned, "0") ENDED(3, 2, win, resigned, "1"),
                  "event 3 is `ended`, which cannot come here");
}

#define WON STAKED ENDED(2, 1, win, resigned, "1")
#define PAID SETTLED(payout, "wallet,2,920", "fees,,80")

static void the_result_decides_the_payment(void **state)
{
    (void)state;
    record_expect_paid(WON, PAID, "");
    record_expect_paid(STAKED ENDED(2, 1, void, abandoned, ""),
                       SETTLED(refund, "wallet,1,500", "wallet,2,500"), "");
    record_expect_paid(WON, SETTLED(payout, "wallet,1,920", "fees,,80"),
                       "p_1 was paid 920, but the result gives 0");
    record_expect_paid(WON, SETTLED(payout, "wallet,2,920", "wallet,3,80"),
                       "the fee was 0, but the result gives 80");
    record_expect_paid(WON, PAID "\n(3,house,,wallet,3,5)",
                       "the settlement also moves 5 elsewhere");
    record_expect_paid(WON, SETTLED(refund, "wallet,2,920", "fees,,80"),
                       "the result calls for a payout");
    record_expect_paid(WON, NULL, "it has ended, but has no settlement that can be read");
    record_expect_paid(STAKED, PAID, "it is settled, but nothing was due");
}

/* The sanitizers and the engine's assertions are the judges of the rest. */
static void no_damage_to_a_record_is_fatal(void **state)
{
    (void)state;
    static const char WHOLE[] = STAKED PAUSED(2, 5, 90000, crash) RESUMED(3, 6, 90000)
        MOVED(4, 1000, 1, 90000, 0, 0, 990, e2) ENDED(5, 2000, win, resigned, "1");
    static const char DAMAGE[] = "09-,\"(){}\n\\x\xff";
    for (size_t at = 0; at < strlen(WHOLE); at++) {
        for (size_t i = 0; i < sizeof DAMAGE; i++) {
            char *record = strdup(WHOLE);
            record[at] = DAMAGE[i];
            struct replay replay;
            bool valid = replay_run(&replay, record, PAID);
            assert_int_equal(valid, replay.error[0] == '\0');
            assert_false(valid && DAMAGE[i] == '\0');
            match_free(&replay.match);
            free(record);
        }
    }
}

static void a_receipt_gives_its_record_back(void **state)
{
    (void)state;
    const char *records[] = {
        [RECORD_MATCH] = FREE EVENT(2, 5, "paused,0,89995,,,,,handover,0,\"{0,9,0,0}\",,,")
            ENDED(3, 6, void, incident, ""),
        [RECORD_TRANSACTION] = PAID,
    };
    for (enum record_kind kind = RECORD_MATCH; kind <= RECORD_TRANSACTION; kind++) {
        json_t *object = receipt_rows_read(kind, records[kind]);
        char *record = receipt_rows_write(kind, object);
        assert_string_equal(record, records[kind]);
        free(record);
        json_decref(object);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_are_legal_and_in_turn),
        cmocka_unit_test(moves_keep_to_the_clock),
        cmocka_unit_test(a_timeout_is_the_movers_and_never_early),
        cmocka_unit_test(a_turn_starts_afresh_once),
        cmocka_unit_test(an_ending_needs_its_grounds),
        cmocka_unit_test(the_result_decides_the_payment),
        cmocka_unit_test(no_damage_to_a_record_is_fatal),
        cmocka_unit_test(a_receipt_gives_its_record_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

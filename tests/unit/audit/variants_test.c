/* The replay beyond the classic duel: modes, four seats, banks and undo. */
#include "tests/unit/audit/record.h"

#define GAME(players, seats, stake, variant, first_ms)                                  \
    "(7,2030-01-31T12:00:00+00:00,\"{" players "}\"," #stake ",800," variant "," #seats \
    ",1,90000,60000,20000,1000,15000,120000,600000)\n(1,0,started,0," #first_ms ",,,,,,,,,,)"
#define DUEL(mode) GAME("1,2", 2, 0, #mode ",duel,turn", 90000)
#define FOUR(stake) GAME("1,2,3,4", 4, stake, "classic,four,turn", 90000)
#define TEAMS(stake) GAME("1,2,3,4", 4, stake, "classic,teams,turn", 90000)
#define BANK(players) GAME(players, 2, 0, "classic,duel,3m", 180000)

#define OUT(seq, ms, turn, left, seat, reason) \
    EVENT(seq, ms, "eliminated," #turn "," #left "," #seat ",,,,,,,," #reason ",")
#define UNDONE(seq, ms, turn, left, ply, used) \
    EVENT(seq, ms, "undone," #turn "," #left ",," #ply "," #used ",,,,,,,")
#define FORFEITED(seq, ms, seat, reason, winners) \
    EVENT(seq, ms, "ended,,," #seat ",,,,,,,win," #reason ",\"{" winners "}\"")

#define CLOSED(kind) "(9," #kind ",close:7,7,2030-01-31T12:01:00+00:00,,,)"
#define TO(player, amount) "\n(" #player ",escrow,7,wallet," #player "," #amount ")"
#define FEE(amount) "\n(5,escrow,7,fees,," #amount ")"

static void moves_are_judged_by_the_matchs_mode(void **state)
{
    (void)state;
#define WALLED(mode) DUEL(mode) MOVED(2, 1, 1, 90000, 0, 0, 0, a1h)
    record_expect(WALLED(hammer) MOVED(3, 2, 0, 90000, 1, 1, 0, xa1h), "");
    record_expect(WALLED(flag) MOVED(3, 2, 0, 90000, 1, 1, 0, xa1h),
                  "event 3 is the illegal move xa1h (wrong_mode)");
    record_expect(WALLED(fog) MOVED(3, 2, 0, 90000, 1, 1, 0, a1v),
                  "event 3 is the illegal move a1v (wall_crosses)");
}

static void impossible_terms_are_refused(void **state)
{
    (void)state;
    static const char *const records[] = {
        GAME("1,2,3,4", 4, 0, "fog,teams,turn", 90000),
        GAME("1,2", 2, 0, "classic,four,turn", 90000),
        GAME("1,-3", 2, 500, "classic,duel,turn", 90000),
        GAME("1,1", 2, 500, "classic,duel,turn", 90000),
        GAME("1,-6", 2, 0, "classic,duel,turn", 90000),
    };
    for (size_t i = 0; i < sizeof records / sizeof *records; i++) {
        record_expect(records[i], "its terms cannot be read");
    }
}

static void a_bank_is_what_its_moves_have_left(void **state)
{
    (void)state;
#define SPENT BANK("1,2") MOVED(2, 100000, 1, 180000, 0, 0, 100000, e2)
#define BACK SPENT MOVED(3, 100000, 0, 80000, 1, 1, 0, e8)
    record_expect(BACK ENDED(4, 180000, win, timeout, "1"), "");
    record_expect(BACK PAUSED(4, 150000, 80000, crash), "");
    record_expect(BACK PAUSED(4, 150000, 180000, crash),
                  "event 4 leaves 180000 ms on the clock, where the rules give 80000");
    record_expect(SPENT MOVED(3, 100000, 0, 70000, 1, 1, 0, e8),
                  "event 3 leaves 70000 ms on the clock, where the rules give 80000");
    record_expect(BANK("1,2") ENDED(2, 90000, win, timeout, "1"),
                  "event 2 is a timeout after 90000 ms, but the turn allowed 180000");
    record_expect(GAME("1,2", 2, 500, "classic,duel,3m", 180000),
                  "event 1 leaves 180000 ms on the clock, where the rules give 90000");
}

static void a_team_wins_and_is_paid_together(void **state)
{
    (void)state;
#define TEAM_WON TEAMS(99) FORFEITED(2, 1, 3, resigned, "0,2")
    record_expect_paid(TEAM_WON, CLOSED(payout) TO(1, 183) TO(3, 182) FEE(31), "");
    record_expect_paid(TEAM_WON, CLOSED(payout) TO(1, 182) TO(3, 183) FEE(31),
                       "p_1 was paid 182, but the result gives 183");
    static const char *const forged[] = {
        TEAMS(0) FORFEITED(2, 1, 3, resigned, "0"),
        TEAMS(0) FORFEITED(2, 1, 3, resigned, "0,1"),
        TEAMS(0) FORFEITED(2, 1, 2, resigned, "0,2"),
    };
    for (size_t i = 0; i < sizeof forged / sizeof *forged; i++) {
        record_expect(forged[i], "event 2 is a win by resigned, which the moves do not bear out");
    }
    record_expect(TEAMS(0) FORFEITED(2, 90000, 0, timeout, "1,3"), "");
    record_expect(TEAMS(0) FORFEITED(2, 90000, 2, timeout, "1,3"),
                  "event 2 is a timeout, but the loser's clock was not running");
    record_expect(TEAMS(0) OUT(2, 1, 0, 90000, 1, resigned),
                  "event 2 is `eliminated`, which cannot come here");
}

static void an_elimination_needs_its_grounds(void **state)
{
    (void)state;
    record_expect(FOUR(0) OUT(2, 90000, 1, 90000, 0, timeout), "");
    record_expect(FOUR(0) OUT(2, 80000, 1, 90000, 0, timeout),
                  "event 2 is a timeout after 80000 ms, but the turn allowed 90000");
    record_expect(FOUR(0) OUT(2, 90000, 0, 0, 2, timeout),
                  "event 2 is a timeout, but the loser's clock was not running");
    record_expect(FOUR(0) OUT(2, 1, 0, 90000, 2, incident),
                  "event 2 puts a seat out by incident, which cannot be");
    record_expect(FOUR(0) OUT(2, 1, 0, 90000, 2, resigned) OUT(3, 2, 0, 90000, 2, resigned),
                  "event 3 is `eliminated`, which cannot come here");
    record_expect(DUEL(classic) OUT(2, 1, 0, 90000, 1, resigned),
                  "event 2 is `eliminated`, which cannot come here");
}

static void an_elimination_keeps_to_the_turn_and_its_clock(void **state)
{
    (void)state;
    record_expect(FOUR(0) OUT(2, 30000, 0, 60000, 2, resigned), "");
    record_expect(FOUR(0) OUT(2, 30000, 0, 5000, 2, resigned),
                  "event 2 leaves 5000 ms on the clock, where the rules give 59720");
    record_expect(FOUR(0) OUT(2, 30000, 1, 60000, 0, resigned),
                  "event 2 leaves 60000 ms on the clock, where the rules give 90000");
    record_expect(FOUR(0) OUT(2, 30000, 2, 90000, 0, resigned),
                  "event 2 gives the turn to seat 2, not 1");
#define HELD FOUR(0) PAUSED(2, 1, 90000, crash)
    record_expect(HELD OUT(3, 130000, 0, 90000, 2, abandoned) RESUMED(4, 131000, 90000), "");
    record_expect(HELD OUT(3, 30000, 0, 60000, 2, resigned),
                  "event 3 leaves 60000 ms on the clock, where the rules give 90000");
}

static void only_the_last_one_left_wins_by_forfeit(void **state)
{
    (void)state;
#define TWO_LEFT FOUR(500) OUT(2, 1, 0, 90000, 1, resigned) OUT(3, 2, 0, 90000, 2, resigned)
    record_expect_paid(TWO_LEFT FORFEITED(4, 3, 0, resigned, "3"),
                       CLOSED(payout) TO(4, 1840) FEE(160), "");
    record_expect(TWO_LEFT FORFEITED(4, 3, 0, resigned, "1"),
                  "event 4 is a win by resigned, which the moves do not bear out");
    record_expect(FOUR(0) FORFEITED(2, 1, 0, resigned, "1,2,3"),
                  "event 2 is a win by resigned, which the moves do not bear out");
    record_expect(GAME("1,-2,-2,-5", 4, 0, "classic,four,turn", 90000)
                      FORFEITED(2, 1, 0, resigned, "1,2,3"),
                  "");
}

static void a_void_refunds_nobody_who_is_out(void **state)
{
    (void)state;
#define VOIDED FOUR(500) OUT(2, 1, 0, 90000, 1, resigned) ENDED(3, 2, void, incident, "")
    record_expect_paid(VOIDED, CLOSED(refund) TO(1, 654) TO(3, 653) TO(4, 653) FEE(40), "");
    record_expect_paid(VOIDED, CLOSED(refund) TO(1, 500) TO(2, 500) TO(3, 500) TO(4, 500),
                       "p_1 was paid 500, but the result gives 654");
}

static void undo_is_a_lone_players_and_gives_no_time_back(void **state)
{
    (void)state;
#define ANSWERED(players) \
    BANK(players)         \
    MOVED(2, 10000, 1, 180000, 0, 0, 10000, e2) MOVED(3, 10000, 0, 170000, 1, 1, 0, e8)
    record_expect(ANSWERED("1,-3") UNDONE(4, 30000, 0, 150000, 0, 20000)
                      MOVED(5, 31000, 1, 180000, 0, 0, 1000, d1)
                          MOVED(6, 31000, 0, 149000, 1, 1, 0, e8),
                  "");
    record_expect(ANSWERED("1,1") UNDONE(4, 30000, 1, 180000, 1, 20000), "");
    record_expect(ANSWERED("1,-3") UNDONE(4, 30000, 0, 180000, 0, 20000),
                  "event 4 leaves 180000 ms on the clock, where the rules give 150000");
    record_expect(ANSWERED("1,-3") UNDONE(4, 30000, 1, 180000, 1, 20000),
                  "event 4 is `undone`, which cannot come here");
    record_expect(ANSWERED("1,2") UNDONE(4, 30000, 0, 150000, 0, 20000),
                  "event 4 is `undone`, which cannot come here");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moves_are_judged_by_the_matchs_mode),
        cmocka_unit_test(impossible_terms_are_refused),
        cmocka_unit_test(a_bank_is_what_its_moves_have_left),
        cmocka_unit_test(a_team_wins_and_is_paid_together),
        cmocka_unit_test(an_elimination_needs_its_grounds),
        cmocka_unit_test(an_elimination_keeps_to_the_turn_and_its_clock),
        cmocka_unit_test(only_the_last_one_left_wins_by_forfeit),
        cmocka_unit_test(a_void_refunds_nobody_who_is_out),
        cmocka_unit_test(undo_is_a_lone_players_and_gives_no_time_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

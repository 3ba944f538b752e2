#include "tests/sim/world/totals.h"

#include <inttypes.h>
#include <string.h>

const char *fault_name(enum fault_kind kind)
{
    static const char *const NAMES[FAULT_COUNT] = {
        [FAULT_CRASH] = "crash",
        [FAULT_HANDOVER] = "handover",
        [FAULT_BUSY] = "busy loop",
        [FAULT_FREEZE] = "freeze",
        [FAULT_FREEZE_PAST_LEASE] = "freeze past the lease",
        [FAULT_OUTAGE_SHORT] = "short database outage",
        [FAULT_OUTAGE] = "database outage",
        [FAULT_OUTAGE_PAST_VOID] = "outage past the void limit",
        [FAULT_HANG] = "database hang",
        [FAULT_CUT_OFF] = "one node cut off",
        [FAULT_ONE_POOL] = "one pool alone",
        [FAULT_UNKNOWN_COMMITS] = "unknown commits",
        [FAULT_LOCKED_WALLETS] = "locked wallets",
        [FAULT_MASS_CLOSE] = "mass drop by close",
        [FAULT_MASS_SILENCE] = "mass drop by silence",
        [FAULT_DECLARED] = "incident by hand",
        [FAULT_VOIDED] = "void by hand",
    };
    return NAMES[kind];
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const NAMES[VERDICT_COUNT] = {
        [VERDICT_COMMITTED] = "committed", [VERDICT_FENCED] = "fenced",
        [VERDICT_STALE] = "stale",         [VERDICT_BUSY] = "busy",
        [VERDICT_REJECTED] = "rejected",
    };
    return NAMES[verdict];
}

void totals_add(struct totals *sum, const struct totals *more)
{
    int64_t a[sizeof *sum / sizeof(int64_t)];
    int64_t b[sizeof *sum / sizeof(int64_t)];
    memcpy(a, sum, sizeof a);
    memcpy(b, more, sizeof b);
    for (size_t i = 0; i < sizeof a / sizeof a[0]; i++) {
        a[i] += b[i];
    }
    memcpy(sum, a, sizeof a);
}

static void line(FILE *out, const char *group, const char *name, int64_t count)
{
    fprintf(out, "%-8s %-38s %12" PRId64 "\n", group, name, count);
}

static void print_games(const struct totals *totals, FILE *out)
{
    static const char *const PATHS[PATH_COUNT] = {
        [PATH_SMASH] = "smashes",
        [PATH_SHIFT] = "shifts",
        [PATH_UNDO] = "undos",
        [PATH_ONE_DEVICE] = "games on one device",
        [PATH_COMPUTER] = "games with the computer",
        [PATH_COMPUTER_AND_PEOPLE] = "and with several people",
        [PATH_COMPUTER_BLOCKED] = "computer's walls blocked in fog",
        [PATH_COMPUTER_MOOT] = "computer's answers that were moot",
        [PATH_COMPUTER_TIMED_OUT] = "computer's timeouts",
        [PATH_COMPUTERS_WIN_TOGETHER] = "computers left to win together",
        [PATH_STAKED_BANK_RAN_OUT] = "staked banks that ran out",
        [PATH_OUT_BY_TIMEOUT] = "out by timeout",
        [PATH_OUT_OF_TURN_RESIGNED] = "out by resigning out of turn",
        [PATH_OUT_OF_TURN_ABSENT] = "out by absence out of turn",
        [PATH_OUT_IN_A_PAUSE] = "out during a pause",
        [PATH_HOST_AWAITED] = "guests told to wait for the host",
        [PATH_ALL_CLOSED] = "all closed together",
        [PATH_ENDING_CARRIED] = "ending carried over",
        [PATH_OUT_AND_PLAYING_ELSEWHERE] = "out, and seated elsewhere by the end",
        [PATH_UNEVEN_TEAM_SPLIT] = "team prizes with a unit left over",
        [PATH_DRAW_WITH_SEATS_OUT] = "staked draws with seats out",
        [PATH_VOID_WITH_SEATS_OUT] = "staked voids with seats out",
    };
    for (enum format format = 0; format < (int)FORMAT_COUNT; format++) {
        for (enum mode mode = 0; mode < (int)MODE_COUNT; mode++) {
            const int64_t *counts = totals->variants[mode][format];
            if (variant_exists(mode, format)) {
                line(out, format_name(format), mode_name(mode), counts[0] + counts[1]);
            }
        }
    }
    for (int clock = 0; clock < CLOCKS_COUNT; clock++) {
        line(out, "free", clock_kind_name((enum clock_kind)clock), totals->clocks[clock][0]);
        line(out, "staked", clock_kind_name((enum clock_kind)clock), totals->clocks[clock][1]);
    }
    for (int path = 0; path < PATH_COUNT; path++) {
        line(out, "play", PATHS[path], totals->paths[path]);
    }
}

void totals_print(const struct totals *totals, FILE *out)
{
    line(out, "run", "seeds", totals->seeds);
    line(out, "run", "matches", totals->matches);
    line(out, "run", "moves", totals->moves);
    line(out, "run", "virtual hours", totals->virtual_ms / 3600000);
    print_games(totals, out);
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        for (int reason = 0; reason < REASON_COUNT; reason++) {
            if (totals->endings[outcome][reason] > 0) {
                line(out, outcome_name((enum outcome)outcome), reason_name((enum reason)reason),
                     totals->endings[outcome][reason]);
            }
        }
    }
    for (int kind = 0; kind < FAULT_COUNT; kind++) {
        line(out, "fault", fault_name((enum fault_kind)kind), totals->faults[kind]);
    }
    for (int cause = 0; cause < CAUSE_COUNT; cause++) {
        line(out, "pause", cause_name((enum cause)cause), totals->pauses[cause]);
    }
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        line(out, "write", verdict_name((enum verdict)verdict), totals->writes[verdict]);
    }
    line(out, "write", "committed already", totals->repeated_writes);
    line(out, "write", "landed after its node was retired", totals->landings_after_retirement);
    line(out, "call", "unanswered", totals->unanswered_calls);
    line(out, "call", "landed late", totals->late_landings);
    line(out, "other", "adoptions", totals->adoptions);
    line(out, "other", "deaths held to the 10 s limit", totals->timed_adoptions);
    line(out, "other", "living nodes retired", totals->live_nodes_retired);
    line(out, "other", "mass drops that had to be noticed", totals->judged_mass_disconnects);
    line(out, "other", "unseatings", totals->unseatings);
    line(out, "other", "redirects", totals->redirects);
    line(out, "other", "refusals", totals->refusals);
}

#include "lobby/seating/ready_check.h"

#include "engine/base/instant.h"

static void unseat(struct unseating *unseating, int seat, const char *code)
{
    unseating->seats |= 1U << seat;
    unseating->codes[seat] = code;
}

struct ready_check ready_begin(const struct terms *terms, bool excused, int64_t now_ms)
{
    return (struct ready_check){.deadline_ms = now_ms + terms->timing.ready_ms, .excused = excused};
}

bool ready_lacks_host(const struct match *match)
{
    return roster_is_invitation(&match->roster) && !match->presence[HOST_SEAT].connected;
}

struct ready_check ready_await_host(void)
{
    return (struct ready_check){.deadline_ms = LONG_AGO_MS, .awaits_host = true};
}

bool ready_confirm(struct ready_check *check, int seat, int64_t now_ms)
{
    if (now_ms > check->deadline_ms) {
        return false;
    }
    check->confirmed |= 1U << seat;
    return true;
}

void ready_measure(struct ready_check *check, const struct terms *terms, int seat,
                   const struct heartbeat *heartbeat, int64_t now_ms)
{
    if (now_ms <= check->deadline_ms &&
        heartbeat_passes(heartbeat, terms->timing.rtt_max_ms, now_ms)) {
        check->passed |= check->confirmed & 1U << seat;
    }
}

void ready_revoke(struct ready_check *check, int seat)
{
    check->passed &= ~(1U << seat);
}

bool ready_all_passed(const struct ready_check *check, const struct roster *roster)
{
    return check->passed == roster_accounts(roster);
}

struct unseating ready_failures(const struct ready_check *check, const struct roster *roster)
{
    struct unseating unseating = {.strike = !check->excused};
    for (int seat = 0; seat < roster->count; seat++) {
        if (roster_accounts(roster) & ~check->passed & 1U << seat) {
            unseat(&unseating, seat,
                   check->confirmed & 1U << seat ? "connection_not_ready" : "not_ready");
        }
    }
    return unseating;
}

struct unseating ready_ineligible(const struct roster *roster, const struct policy *policy,
                                  const struct player_status *player_statuses)
{
    struct unseating unseating = {0};
    for (int seat = 0; seat < roster->count; seat++) {
        struct eligibility_query query = {.policy = policy,
                                          .player_status = &player_statuses[seat],
                                          .stake = roster->terms.stake,
                                          .starting = roster->id,
                                          .rated = roster->rated};
        unsigned reasons = roster_accounts(roster) & 1U << seat ? eligibility_check(&query) : 0;
        if (reasons != 0) {
            unseat(&unseating, seat, ineligible_main_code(reasons));
        }
    }
    return unseating;
}

int64_t ready_seat_kept_until_ms(const struct match *match, int seat, int64_t invite_ms)
{
    const struct roster *roster = &match->roster;
    int64_t deadline_ms = match->presence[seat].deadline_ms;
    bool waits = deadline_ms != NEVER_MS && seat == HOST_SEAT && roster_is_invitation(roster);
    return waits ? deadline_ms + max_ms(0, invite_ms - roster->terms.timing.reconnect_ms)
                 : deadline_ms;
}

struct unseating ready_absentees(const struct match *match, int64_t invite_ms, int64_t at_ms)
{
    struct unseating unseating = {0};
    for (int seat = 0; seat < match->roster.count; seat++) {
        if (roster_accounts(&match->roster) & 1U << seat &&
            at_ms > ready_seat_kept_until_ms(match, seat, invite_ms)) {
            unseat(&unseating, seat, "abandoned");
        }
    }
    return unseating;
}

#include "lobby/seating/eligibility.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "engine/base/names.h"
#include "ledger/money/amount.h"
#include "ledger/money/settlement.h"

static const char *const NAMES[BUDGET_COUNT] = {
    [BUDGET_STAKE] = "stake",
    [BUDGET_LOSS_DAY] = "loss_day",
    [BUDGET_LOSS_WEEK] = "loss_week",
    [BUDGET_LOSS_MONTH] = "loss_month",
    [BUDGET_DEPOSIT_DAY] = "deposit_day",
    [BUDGET_DEPOSIT_WEEK] = "deposit_week",
    [BUDGET_DEPOSIT_MONTH] = "deposit_month",
};

/* The most that can be staked and lost, or deposited, within every budget. INT64_MAX if there is
 * none. */
static int64_t budgets_left(const struct eligibility_query *query)
{
    const struct budget *budgets = query->player_status->budgets;
    int64_t least = INT64_MAX;
    int end = query->is_deposit ? BUDGET_COUNT : BUDGET_DEPOSIT_DAY;
    for (int kind = query->is_deposit ? BUDGET_DEPOSIT_DAY : BUDGET_STAKE; kind < end; kind++) {
        int64_t left = 0;
        if (budgets[kind].set &&
            !__builtin_sub_overflow(budgets[kind].limit, budgets[kind].used, &left) &&
            left < least) {
            least = left > 0 ? left : 0;
        }
    }
    return least;
}

const char *budget_kind_name(enum budget_kind kind)
{
    return NAMES[kind];
}

int budget_kind_named(const char *name)
{
    return NAMES_FIND(NAMES, name);
}

static bool lacks_funds(const struct eligibility_query *query)
{
    return query->player_status->available < query->stake;
}

static bool stake_out_of_range(const struct eligibility_query *query)
{
    return query->stake < query->policy->stake_min || query->stake > query->policy->stake_max;
}

static bool seated_elsewhere(const struct eligibility_query *query)
{
    int64_t engaged = query->player_status->match_id;
    return query->player_status->queued || (engaged != 0 && engaged != query->starting);
}

/* Asked before the start, because a payout that did not fit could never be booked. */
static bool might_not_fit(const struct eligibility_query *query)
{
    if (query->is_deposit) {
        return query->stake > query->player_status->headroom;
    }
    int64_t most = 0;
    return !lacks_funds(query) && (!amount_multiply(query->stake, POT_SEATS_MAX - 1, &most) ||
                                   !amount_add(query->player_status->available, most, &most));
}

static int64_t wait_left_ms(const struct player_status *status)
{
    if (status->strikes < STRIKES_MAX ||
        status->strike_ages_ms[STRIKES_MAX - 1] - status->strike_ages_ms[0] > STRIKE_WINDOW_MS) {
        return 0;
    }
    return STRIKE_WAIT_MS - status->strike_ages_ms[0];
}

static bool must_wait(const struct eligibility_query *query)
{
    return wait_left_ms(query->player_status) > 0;
}

static bool unverified(const struct eligibility_query *query)
{
    return query->player_status->region[0] == '\0';
}

/* The age that applies at `place`, which may be "", or -1 if staking is not allowed there. */
static int age_at(const struct policy *policy, const char *place)
{
    if (place[0] == '\0') {
        return 0;
    }
    return policy->anywhere ? policy->min_age
                            : regions_age(&policy->regions, place, policy->min_age);
}

/* Where the player lives and where they are both have a say. */
static int age_needed(const struct eligibility_query *query)
{
    int home = age_at(query->policy, query->player_status->region);
    int here = age_at(query->policy, query->player_status->location);
    home = home < 0 ? query->policy->min_age : home;
    return home > here ? home : here;
}

static bool underage(const struct eligibility_query *query)
{
    return !unverified(query) && query->player_status->age < age_needed(query);
}

/* A seat or a ticket may have been taken at a node that asked for no location. */
static bool unlocated(const struct eligibility_query *query)
{
    const struct player_status *status = query->player_status;
    bool engaged = status->match_id != 0 || status->queued;
    return strcmp(status->location, REGION_UNKNOWN) == 0 ||
           (query->policy->needs_location && engaged && status->location[0] == '\0');
}

static bool region_blocked(const struct eligibility_query *query)
{
    const struct policy *policy = query->policy;
    return unlocated(query) || (!policy->anywhere && policy->regions.count == 0) ||
           age_at(policy, query->player_status->region) < 0 ||
           age_at(policy, query->player_status->location) < 0;
}

static bool terms_not_accepted(const struct eligibility_query *query)
{
    return strcmp(query->player_status->terms_version, query->policy->terms_version) != 0;
}

static bool excluded(const struct eligibility_query *query)
{
    return query->player_status->excluded_ms > 0;
}

static bool cooling_off(const struct eligibility_query *query)
{
    return query->player_status->cooling_ms > 0;
}

static bool suspended(const struct eligibility_query *query)
{
    return query->player_status->suspended ||
           (query->stake != 0 && query->player_status->charged_back);
}

static bool over_budget(const struct eligibility_query *query)
{
    return query->stake > budgets_left(query);
}

bool pair_cap_reached(const struct policy *policy, int64_t stake, int64_t games_today)
{
    return stake > 0 && policy->pair_cap > 0 && games_today >= policy->pair_cap;
}

static bool opponent_blocked(const struct eligibility_query *query)
{
    const struct player_status *status = query->player_status;
    return status->blocked || (status->same_person && (query->stake != 0 || query->rated)) ||
           pair_cap_reached(query->policy, query->stake, status->pair_games);
}

static bool staking_paused(const struct eligibility_query *query)
{
    return query->player_status->staking_paused;
}

static bool signed_out(const struct eligibility_query *query)
{
    return query->player_status->signed_out;
}

enum trait {
    FOR_STAKES = 1, /* does not apply to a free game */
    PERSONAL = 2,   /* is not told to other players */
};

static const struct {
    const char *code;
    bool (*applies)(const struct eligibility_query *query);
    unsigned traits;
    const char *detail; /* NULL if it has figures in it */
} REASONS[INELIGIBLE_COUNT] = {
    [INELIGIBLE_FUNDS] = {"insufficient_funds", lacks_funds, FOR_STAKES, NULL},
    [INELIGIBLE_STAKE_RANGE] = {"stake_out_of_range", stake_out_of_range, FOR_STAKES, NULL},
    [INELIGIBLE_SEATED] = {"already_seated", seated_elsewhere, 0,
                           "You hold a seat or a queue ticket. Give it up, or finish your match."},
    [INELIGIBLE_UNVERIFIED] = {"unverified", unverified, FOR_STAKES | PERSONAL,
                               "Verify your identity to play for money. Free games are open."},
    [INELIGIBLE_UNDERAGE] = {"underage", underage, FOR_STAKES | PERSONAL, NULL},
    [INELIGIBLE_REGION] = {"region_blocked", region_blocked, FOR_STAKES | PERSONAL,
                           "Staking is not offered where you live or where you are now. "
                           "Free games are open."},
    [INELIGIBLE_TERMS] = {"terms_not_accepted", terms_not_accepted, 0, NULL},
    [INELIGIBLE_EXCLUDED] = {"self_excluded", excluded, PERSONAL, NULL},
    [INELIGIBLE_COOLING] = {"cooling_off", cooling_off, PERSONAL, NULL},
    [INELIGIBLE_SUSPENDED] = {"suspended", suspended, PERSONAL,
                              "Your account is suspended. Contact support."},
    [INELIGIBLE_BUDGET] = {"over_budget", over_budget, FOR_STAKES | PERSONAL, NULL},
    /* One wording for all, so that it does not tell a player that they were blocked. */
    [INELIGIBLE_OPPONENT] = {"opponent_blocked", opponent_blocked, 0,
                             "You cannot play this opponent now. Choose another lobby."},
    [INELIGIBLE_PAUSED] = {"staking_paused", staking_paused, FOR_STAKES,
                           "Staked play is paused for everyone. Try later, or play a free game."},
    [INELIGIBLE_BALANCE_LIMIT] = {"balance_limit", might_not_fit, FOR_STAKES,
                                  "A win could take your balance past the most that a wallet "
                                  "holds. Choose a lower stake."},
    [INELIGIBLE_READY_WAIT] = {"ready_check_wait", must_wait, 0, NULL},
    [INELIGIBLE_SIGNED_OUT] = {"signed_out", signed_out, PERSONAL,
                               "You have signed out. Sign in again."},
};

/* The rest are about a seat or a stake, and do not stop a deposit. */
static const unsigned DEPOSIT_REASONS =
    1U << INELIGIBLE_UNVERIFIED | 1U << INELIGIBLE_UNDERAGE | 1U << INELIGIBLE_REGION |
    1U << INELIGIBLE_TERMS | 1U << INELIGIBLE_EXCLUDED | 1U << INELIGIBLE_COOLING |
    1U << INELIGIBLE_SUSPENDED | 1U << INELIGIBLE_BUDGET | 1U << INELIGIBLE_BALANCE_LIMIT;

unsigned eligibility_check(const struct eligibility_query *query)
{
    unsigned reasons = 0;
    for (int reason = 0; reason < INELIGIBLE_COUNT; reason++) {
        bool asked = query->is_deposit
                         ? DEPOSIT_REASONS >> reason & 1U
                         : query->stake != 0 || !(REASONS[reason].traits & FOR_STAKES);
        if (asked && REASONS[reason].applies(query)) {
            reasons |= 1U << reason;
        }
    }
    return reasons;
}

const char *ineligible_code(enum ineligible reason)
{
    return REASONS[reason].code;
}

const char *ineligible_main_code(unsigned reasons)
{
    for (int reason = 0; reason < INELIGIBLE_COUNT; reason++) {
        if (reasons & 1U << reason && REASONS[reason].traits & PERSONAL) {
            return REASONS[reason].code;
        }
    }
    return REASONS[__builtin_ctz(reasons)].code;
}

const char *ineligible_public_code(const char *code)
{
    for (int reason = 0; reason < INELIGIBLE_COUNT; reason++) {
        if (REASONS[reason].traits & PERSONAL && strcmp(REASONS[reason].code, code) == 0) {
            return "not_eligible";
        }
    }
    return code;
}

static int64_t rounded_up(int64_t ms, int64_t unit_ms)
{
    return (ms + unit_ms - 1) / unit_ms;
}

static const char *format_amount(char text[CURRENCY_DECIMAL_SIZE], int64_t amount, int decimals)
{
    char digits[CURRENCY_DECIMAL_SIZE];
    (void)snprintf(digits, sizeof digits, "%" PRId64, amount);
    return currency_format(text, digits, decimals);
}

#define MONEY(amount) format_amount((char[CURRENCY_DECIMAL_SIZE]){0}, amount, policy->decimals)
#define SAY(...) (void)snprintf(detail, INELIGIBLE_DETAIL_SIZE, __VA_ARGS__)

void ineligible_detail(enum ineligible reason, const struct eligibility_query *query,
                       char detail[INELIGIBLE_DETAIL_SIZE])
{
    enum {
        SECOND_MS = 1000,
        HOUR_MS = 3600 * SECOND_MS,
        DAY_MS = 24 * HOUR_MS
    };
    const struct player_status *status = query->player_status;
    const struct policy *policy = query->policy;
    switch (reason) {
    case INELIGIBLE_FUNDS:
        SAY("You have %s available and the stake is %s. Choose a lower stake, or a free game.",
            MONEY(status->available), MONEY(query->stake));
        break;
    case INELIGIBLE_STAKE_RANGE:
        SAY("Choose a stake from %s to %s, or 0 for a free game.", MONEY(policy->stake_min),
            MONEY(policy->stake_max));
        break;
    case INELIGIBLE_UNDERAGE:
        SAY("You must be %d to play for money. Free games are open.", age_needed(query));
        break;
    case INELIGIBLE_REGION:
        SAY("%s", unlocated(query)
                      ? "We cannot tell where you are, so you cannot stake. Try another "
                        "network, or contact support. Free games are open."
                      : REASONS[reason].detail);
        break;
    case INELIGIBLE_TERMS:
        SAY("Read and accept version %s of the terms.", policy->terms_version);
        break;
    case INELIGIBLE_EXCLUDED:
        SAY("You have excluded yourself. That ends in %" PRId64 " d, and cannot be shortened.",
            rounded_up(status->excluded_ms, DAY_MS));
        break;
    case INELIGIBLE_COOLING:
        SAY("You are cooling off. That ends in %" PRId64 " h, and cannot be shortened.",
            rounded_up(status->cooling_ms, HOUR_MS));
        break;
    case INELIGIBLE_BUDGET:
        SAY(query->is_deposit ? "Your own budgets allow a deposit of %s at most just now."
                              : "Your own budgets allow a stake of %s at most just now. Choose a "
                                "lower stake, or a free game.",
            MONEY(budgets_left(query)));
        break;
    case INELIGIBLE_BALANCE_LIMIT:
        SAY("%s", query->is_deposit
                      ? "That is more than your wallet can hold. Choose a lower amount."
                      : REASONS[reason].detail);
        break;
    case INELIGIBLE_READY_WAIT:
        SAY("You missed %d ready checks in a short time. Try again in %" PRId64 " s.", STRIKES_MAX,
            rounded_up(wait_left_ms(status), SECOND_MS));
        break;
    default:
        SAY("%s", REASONS[reason].detail);
        break;
    }
}

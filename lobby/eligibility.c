#include "lobby/eligibility.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>

#include "ledger/amount.h"
#include "ledger/settlement.h"

static bool lacks_funds(const struct application *application)
{
    return application->standing->available < application->stake;
}

static bool stake_out_of_range(const struct application *application)
{
    return application->stake != 0 && (application->stake < application->policy->stake_min ||
                                       application->stake > application->policy->stake_max);
}

static bool seated_elsewhere(const struct application *application)
{
    int64_t engaged = application->standing->match_id;
    return engaged != 0 && engaged != application->starting;
}

/* Asked before the start, because a payout that did not fit could never be booked. */
static bool win_might_not_fit(const struct application *application)
{
    int64_t most = 0;
    return !lacks_funds(application) &&
           (!amount_multiply(application->stake, POT_SEATS_MAX - 1, &most) ||
            !amount_add(application->standing->available, most, &most));
}

static int64_t wait_left_ms(const struct standing *standing)
{
    if (standing->strikes < STRIKES_MAX ||
        standing->strike_ages_ms[STRIKES_MAX - 1] - standing->strike_ages_ms[0] >
            STRIKE_WINDOW_MS) {
        return 0;
    }
    return STRIKE_WAIT_MS - standing->strike_ages_ms[0];
}

static bool must_wait(const struct application *application)
{
    return wait_left_ms(application->standing) > 0;
}

static const struct {
    const char *code;
    bool (*applies)(const struct application *application);
} REASONS[INELIGIBLE_COUNT] = {
    [INELIGIBLE_FUNDS] = {"insufficient_funds", lacks_funds},
    [INELIGIBLE_STAKE_RANGE] = {"stake_out_of_range", stake_out_of_range},
    [INELIGIBLE_SEATED] = {"already_seated", seated_elsewhere},
    [INELIGIBLE_BALANCE_LIMIT] = {"balance_limit", win_might_not_fit},
    [INELIGIBLE_READY_WAIT] = {"ready_check_wait", must_wait},
};

unsigned eligibility_check(const struct application *application)
{
    unsigned reasons = 0;
    for (int reason = 0; reason < INELIGIBLE_COUNT; reason++) {
        if (REASONS[reason].applies(application)) {
            reasons |= 1U << reason;
        }
    }
    return reasons;
}

const char *ineligible_code(enum ineligible reason)
{
    return REASONS[reason].code;
}

#define SAY(...) (void)snprintf(detail, INELIGIBLE_DETAIL_SIZE, __VA_ARGS__)

void ineligible_detail(enum ineligible reason, const struct application *application,
                       char detail[INELIGIBLE_DETAIL_SIZE])
{
    switch (reason) {
    case INELIGIBLE_FUNDS:
        SAY("You have %" PRId64 " available and the stake is %" PRId64
            ". Choose a lower stake, or a free game.",
            application->standing->available, application->stake);
        break;
    case INELIGIBLE_STAKE_RANGE:
        SAY("Choose a stake from %" PRId64 " to %" PRId64 ", or 0 for a free game.",
            application->policy->stake_min, application->policy->stake_max);
        break;
    case INELIGIBLE_SEATED:
        SAY("You already hold a seat. Leave that lobby or finish that match first.");
        break;
    case INELIGIBLE_BALANCE_LIMIT:
        SAY("A win could take your balance past the most that a wallet holds. "
            "Choose a lower stake.");
        break;
    case INELIGIBLE_READY_WAIT:
        SAY("You missed %d ready checks in a short time. Try again in %" PRId64 " s.", STRIKES_MAX,
            (wait_left_ms(application->standing) + 999) / 1000);
        break;
    case INELIGIBLE_COUNT:
        break;
    }
}

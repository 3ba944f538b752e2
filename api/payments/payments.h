/* The routes that move money in and out, and what their handlers depend on. */
#pragma once

#include <stdint.h>

#include "api/rest/request.h"
#include "lobby/seating/eligibility.h"

/* What makes a withdrawal wait for approval. */
struct withdrawal_review {
    int64_t large;
    int64_t recent_days;
};

struct payment_deps {
    const char *currency;
    struct withdrawal_review review;
    const char *ages; /* from payment_ages_json */
    /* A signed event was refused. `subject` is its payout or reference, or empty. */
    void (*on_event_refused)(void *context, const char *type, const char *subject,
                             const char *code);
    void *context;
};

extern const struct route WALLET_ROUTES[];
extern const struct route PROVIDER_ROUTES[];
extern const struct route APPROVAL_ROUTES[];
extern const struct route SANDBOX_CASHIER_ROUTES[];

/* Books the event that is the request's `body`, and replies. Its sender is trusted. */
void provider_event_take(struct rest_request *request);

/* The age to stake at in each allowed region, or at `*`, as the payments' SQL takes it. The caller
 * frees it. */
char *payment_ages_json(const struct policy *policy);

#include "lobby/runtime/lease.h"

#include "engine/base/instant.h"

enum {
    RETRY_MS = 100
};

void lease_init(struct lease *lease, const struct runtime_options *options, lease_reply_fn on_reply,
                void *context)
{
    *lease = (struct lease){
        .options = options,
        .on_reply = on_reply,
        .context = context,
        /* Chosen here, so that registering is safe to repeat. Small enough for any JSON reader. */
        .node = (int64_t)(options_random(options) >> 12) + 1,
        .next_renewal_ms = LONG_AGO_MS,
        .renewed_ms = LONG_AGO_MS,
        .unanswered_ms = NEVER_MS,
        .contact_ms = NEVER_MS,
    };
}

void lease_restart(struct lease *lease)
{
    lease_init(lease, lease->options, lease->on_reply, lease->context);
}

void lease_stop(struct lease *lease)
{
    lease->stopped = true;
}

bool lease_is_held(const struct lease *lease)
{
    return options_now_ms(lease->options) < lease->renewed_ms + lease->options->lease_ms;
}

bool lease_may_retire_others(const struct lease *lease)
{
    return lease->answered_ms - lease->contact_ms >= lease->options->lease_ms;
}

bool lease_was_sent_after(const struct lease *lease, int64_t at_ms)
{
    return lease->sent_ms > at_ms;
}

void lease_hurry(struct lease *lease, int64_t after_ms)
{
    bool failing = !lease->renewing && lease->unanswered_ms != NEVER_MS;
    if (!lease_was_sent_after(lease, after_ms) && !failing) {
        lease->next_renewal_ms = min_ms(lease->next_renewal_ms, after_ms + 1);
    }
}

static void extend(struct lease *lease, int64_t now_ms)
{
    if (lease->renewed_ms == LONG_AGO_MS) {
        options_report(lease->options,
                       (struct report){.kind = REPORT_REGISTERED, .value = lease->node});
    }
    bool unbroken = now_ms - lease->renewed_ms <= lease->options->lease_ms / 2;
    lease->contact_ms = unbroken ? min_ms(lease->contact_ms, now_ms) : now_ms;
    lease->renewed_ms = lease->sent_ms;
    lease->answered_ms = now_ms;
    lease->unanswered_ms = NEVER_MS;
}

static void on_renewed(void *context, bool ok, const struct lease_reply *reply)
{
    struct lease *lease = context;
    int64_t now_ms = options_now_ms(lease->options);
    lease->renewing = false;
    if (lease->stopped) {
        return;
    }
    if (!ok) {
        lease->contact_ms = NEVER_MS;
        lease->next_renewal_ms = now_ms + RETRY_MS;
        return;
    }
    if (reply->held) {
        extend(lease, now_ms);
    }
    lease->on_reply(lease->context, reply);
}

void lease_step(struct lease *lease)
{
    const struct runtime_options *options = lease->options;
    int64_t now_ms = options_now_ms(options);
    if (now_ms < lease_next_wake_ms(lease)) {
        return;
    }
    lease->renewing = true;
    lease->sent_ms = now_ms;
    lease->unanswered_ms = min_ms(lease->unanswered_ms, now_ms);
    lease->next_renewal_ms = now_ms + min_ms(LEASE_RENEW_EVERY_MS, options->lease_ms / 5);

    struct lease_request request = {lease->node, options->socket_url, options->lease_ms};
    options->store->renew(options->store, &request, on_renewed, lease);
}

int64_t lease_next_wake_ms(const struct lease *lease)
{
    return lease->renewing || lease->stopped ? NEVER_MS : lease->next_renewal_ms;
}

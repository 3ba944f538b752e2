#include "lobby/link.h"

#include "lobby/instant.h"

struct link link_new(int64_t now_ms)
{
    return (struct link){.heard_ms = now_ms, .pinged_ms = LONG_AGO_MS, .unanswered_ms = NEVER_MS};
}

void link_heard(struct link *link, int64_t now_ms)
{
    link->heard_ms = now_ms;
    link->unanswered_ms = NEVER_MS;
}

void link_pinged(struct link *link, int32_t n, int64_t now_ms)
{
    uint32_t slot = link->pings++ % LINK_PENDING_MAX;
    link->pending[slot].sent_ms = now_ms;
    link->pending[slot].n = n;
    link->pending[slot].awaited = true;
    link->pinged_ms = now_ms;
    link->unanswered_ms = min_ms(link->unanswered_ms, now_ms);
}

int64_t link_ponged(struct link *link, int64_t n, int64_t now_ms)
{
    for (int i = 0; i < LINK_PENDING_MAX; i++) {
        if (link->pending[i].awaited && link->pending[i].n == n) {
            link->pending[i].awaited = false;
            uint32_t slot = link->pongs++ % LINK_SAMPLES;
            link->samples[slot].answered_ms = now_ms;
            link->samples[slot].rtt_ms = now_ms - link->pending[i].sent_ms;
            return link->samples[slot].rtt_ms;
        }
    }
    return -1;
}

bool link_passes(const struct link *link, int64_t rtt_max_ms, int64_t now_ms)
{
    if (link->pongs < LINK_SAMPLES) {
        return false;
    }
    int quick = 0;
    for (int i = 0; i < LINK_SAMPLES; i++) {
        if (now_ms - link->samples[i].answered_ms > LINK_SAMPLE_LIFE_MS) {
            return false;
        }
        quick += link->samples[i].rtt_ms <= rtt_max_ms;
    }
    /* The median is within the limit exactly when most samples are. */
    return quick > LINK_SAMPLES / 2;
}

int64_t link_next_ping_ms(const struct link *link, int64_t silence_ms)
{
    return link->pinged_ms + max_ms(1, min_ms(LINK_PING_EVERY_MS, silence_ms / 3));
}

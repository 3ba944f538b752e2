#include "ops/server/sealing.h"

#include <stdio.h>

enum {
    ANSWER_MS = 30000
};

/* The other pools tell of an outage every second. */
#define TROUBLE_QUIET_NS UINT64_C(60000000000)

bool sealing_load_keys(struct sealing *sealing, const struct settings *settings,
                       char error[NET_ERROR_BYTES])
{
    struct pg_error cause = {""};
    bool loaded = keyring_load(&sealing->keys, settings->signing_key, settings->public_key, &cause);
    (void)snprintf(error, NET_ERROR_BYTES, "%.*s", NET_ERROR_BYTES - 1, loaded ? "" : cause.text);
    return loaded;
}

static void log_refusal(void *context, const char *why)
{
    const struct sealing *sealing = context;
    log_write(sealing->log, LOG_LEVEL_ERROR, "refusing to seal; run `barricade ledger audit`",
              LOG_TEXT("why", why));
}

static void log_trouble(void *context, const char *pool_name, const char *message)
{
    struct sealing *sealing = context;
    if (uv_hrtime() >= sealing->quiet_until_ns) {
        log_write(sealing->log, LOG_LEVEL_WARN, "database trouble", LOG_TEXT("pool", pool_name),
                  LOG_TEXT("error", message));
        sealing->quiet_until_ns = uv_hrtime() + TROUBLE_QUIET_NS;
    }
}

static void offer_to_seal(uv_timer_t *timer)
{
    sealer_offer(timer->data);
}

void sealing_start(struct sealing *sealing, uv_loop_t *loop, const struct settings *settings,
                   struct log *log)
{
    if (!sealing->keys.signs) {
        log_write(log, LOG_LEVEL_WARN,
                  "there is no signing key, so this node seals nothing and gives no receipts; set "
                  "--signing-key");
        return;
    }
    struct pg_pool_options options = {
        .url = settings->database_url,
        .name = "seal",
        .connections = 1,
        .queue_max = 1,
        .wait_ms = ANSWER_MS,
        .answer_ms = ANSWER_MS,
        .needs_durability = !settings->sandbox,
        .on_trouble = log_trouble,
        .context = sealing,
    };
    sealing->log = log;
    sealing->sealer = (struct sealer){.pool = pg_pool_open(loop, &options),
                                      .keys = &sealing->keys,
                                      .on_refusal = log_refusal,
                                      .context = sealing};
    uv_timer_init(loop, &sealing->timer);
    sealing->timer.data = &sealing->sealer;
    uv_timer_start(&sealing->timer, offer_to_seal, 0, SEALER_EVERY_MS);
}

static void on_closed(void *context)
{
    struct sealer *sealer = context;
    sealer->pool = NULL;
}

void sealing_close(struct sealing *sealing)
{
    if (sealing->keys.signs) {
        uv_close((uv_handle_t *)&sealing->timer, NULL);
        pg_pool_close(sealing->sealer.pool, on_closed, &sealing->sealer);
    }
}

void sealing_free(struct sealing *sealing)
{
    keyring_free(&sealing->keys);
}

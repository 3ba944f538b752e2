#include "lobby/host/loader.h"

#include <assert.h>

#include "engine/base/instant.h"
#include "lobby/host/inbox.h"
#include "lobby/host/state.h"

void loader_init(struct loader *loader)
{
    *loader = (struct loader){.next_load_ms = LONG_AGO_MS, .next_survey_ms = LONG_AGO_MS};
    TAILQ_INIT(&loader->urgent);
    TAILQ_INIT(&loader->others);
}

static struct load_queue *queue_of(const struct table *table)
{
    struct loader *loader = &table->host->loader;
    return table->load_queued_urgent ? &loader->urgent : &loader->others;
}

void loader_request(struct table *table)
{
    if (table->load_queued && table->load_queued_urgent == table->load_is_urgent) {
        return;
    }
    if (table->load_queued) {
        TAILQ_REMOVE(queue_of(table), table, load_queue);
    }
    table->load_queued = true;
    table->load_queued_urgent = table->load_is_urgent;
    TAILQ_INSERT_TAIL(queue_of(table), table, load_queue);
}

static void on_loaded(void *context, bool ok, const struct record *records)
{
    struct host *host = context;
    struct loader *loader = &host->loader;
    for (size_t i = 0; i < loader->in_flight; i++) {
        struct table *table = table_find(host, loader->batch[i]);
        assert(table != NULL);
        table->load_sent = false;
        if (ok) {
            table_loaded(table, &records[i]);
        } else {
            loader_request(table);
        }
    }
    loader->in_flight = 0;
    if (!ok) {
        loader->next_load_ms = host_now_ms(host) + LOADER_RETRY_MS;
    }
}

static void fill_batch(struct loader *loader, struct load_queue *queue, size_t most)
{
    while (loader->in_flight < most && !TAILQ_EMPTY(queue)) {
        struct table *table = TAILQ_FIRST(queue);
        TAILQ_REMOVE(queue, table, load_queue);
        table->load_queued = false;
        table->load_sent = true;
        inbox_note_load_sent(table);
        loader->batch[loader->in_flight++] = table->id;
    }
}

static void send_load(struct host *host)
{
    struct loader *loader = &host->loader;
    fill_batch(loader, &loader->others, 1);
    fill_batch(loader, &loader->urgent, LOADER_BATCH_MAX);
    struct store *store = host->options.store;
    store->load(store, loader->batch, loader->in_flight, on_loaded, host);
}

static void on_surveyed(void *context, bool ok, const struct holding *held, size_t count)
{
    struct host *host = context;
    host->loader.surveying = false;
    if (!ok) {
        host->loader.next_survey_ms = host_now_ms(host) + LOADER_RETRY_MS;
    }
    for (size_t i = 0; i < count; i++) {
        table_hint(host, held[i].match_id, held[i].version);
    }
    /* A lobby that has closed is not listed, so ask after every lobby that we hold. */
    for (struct table *table = host->tables; ok && table != NULL; table = table->hh.next) {
        if (table->open && status_is_lobby(table->match.roster.status)) {
            loader_request(table);
        }
    }
}

static int64_t next_load_ms(const struct loader *loader)
{
    bool idle = TAILQ_EMPTY(&loader->urgent) && TAILQ_EMPTY(&loader->others);
    return loader->in_flight > 0 || idle ? NEVER_MS : loader->next_load_ms;
}

static int64_t next_survey_ms(const struct loader *loader)
{
    return loader->surveying ? NEVER_MS : loader->next_survey_ms;
}

void loader_step(struct host *host)
{
    struct loader *loader = &host->loader;
    int64_t now_ms = host_now_ms(host);
    if (now_ms < loader_next_wake_ms(host)) {
        return;
    }
    if (now_ms >= next_load_ms(loader)) {
        send_load(host);
    }
    if (now_ms >= next_survey_ms(loader)) {
        loader->surveying = true;
        loader->next_survey_ms = now_ms + LOADER_SURVEY_EVERY_MS;
        host->options.store->survey(host->options.store, host->lease.node, on_surveyed, host);
    }
}

int64_t loader_next_wake_ms(const struct host *host)
{
    /* Reads that a troubled database cannot finish would only pile up in it. */
    if (host->watch.database_away) {
        return NEVER_MS;
    }
    return min_ms(next_load_ms(&host->loader), next_survey_ms(&host->loader));
}

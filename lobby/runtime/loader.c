#include "lobby/runtime/loader.h"

#include <assert.h>

#include "engine/base/instant.h"
#include "lobby/runtime/request_queue.h"
#include "lobby/runtime/state.h"

void loader_init(struct loader *loader)
{
    *loader = (struct loader){.next_load_ms = LONG_AGO_MS, .next_survey_ms = LONG_AGO_MS};
    TAILQ_INIT(&loader->urgent);
    TAILQ_INIT(&loader->others);
}

static struct load_queue *queue_of(const struct table *table)
{
    struct loader *loader = &table->runtime->loader;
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

static void on_loaded(void *context, bool ok, const struct match_record *records)
{
    struct runtime *runtime = context;
    struct loader *loader = &runtime->loader;
    for (size_t i = 0; i < loader->in_flight; i++) {
        struct table *table = table_find(runtime, loader->batch[i]);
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
        loader->next_load_ms = runtime_now_ms(runtime) + LOADER_RETRY_MS;
    }
}

static void fill_batch(struct loader *loader, struct load_queue *queue, size_t most)
{
    while (loader->in_flight < most && !TAILQ_EMPTY(queue)) {
        struct table *table = TAILQ_FIRST(queue);
        TAILQ_REMOVE(queue, table, load_queue);
        table->load_queued = false;
        table->load_sent = true;
        request_queue_note_load_sent(table);
        loader->batch[loader->in_flight++] = table->id;
    }
}

static void send_load(struct runtime *runtime)
{
    struct loader *loader = &runtime->loader;
    fill_batch(loader, &loader->others, 1);
    fill_batch(loader, &loader->urgent, LOADER_BATCH_MAX);
    struct store *store = runtime->options.store;
    store->load(store, loader->batch, loader->in_flight, on_loaded, runtime);
}

static void on_surveyed(void *context, bool ok, const struct owned_match *held, size_t count)
{
    struct runtime *runtime = context;
    runtime->loader.surveying = false;
    if (!ok) {
        runtime->loader.next_survey_ms = runtime_now_ms(runtime) + LOADER_RETRY_MS;
    }
    for (size_t i = 0; i < count; i++) {
        table_hint(runtime, held[i].match_id, held[i].version);
    }
    /* A lobby that has closed is not listed, so ask after every lobby that we hold. */
    for (struct table *table = runtime->tables; ok && table != NULL; table = table->hh.next) {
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

void loader_step(struct runtime *runtime)
{
    struct loader *loader = &runtime->loader;
    int64_t now_ms = runtime_now_ms(runtime);
    if (now_ms < loader_next_wake_ms(runtime)) {
        return;
    }
    if (now_ms >= next_load_ms(loader)) {
        send_load(runtime);
    }
    if (now_ms >= next_survey_ms(loader)) {
        loader->surveying = true;
        loader->next_survey_ms = now_ms + LOADER_SURVEY_EVERY_MS;
        runtime->options.store->survey(runtime->options.store, runtime->lease.node, on_surveyed,
                                       runtime);
    }
}

int64_t loader_next_wake_ms(const struct runtime *runtime)
{
    /* Reads that a troubled database cannot finish would only pile up in it. */
    if (runtime->watch.database_away) {
        return NEVER_MS;
    }
    return min_ms(next_load_ms(&runtime->loader), next_survey_ms(&runtime->loader));
}

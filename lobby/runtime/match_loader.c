#include "lobby/runtime/match_loader.h"

#include "engine/base/batch_window.h"
#include "engine/base/instant.h"

enum {
    RETRY_MS = 200,
    LIST_EVERY_MS = 60000,
};

void match_loader_init(struct match_loader *loader, const struct runtime_options *options,
                       struct match_loader_callbacks callbacks)
{
    *loader = (struct match_loader){
        .options = options,
        .callbacks = callbacks,
        .next_load_ms = LONG_AGO_MS,
        .next_list_ms = LONG_AGO_MS,
    };
    TAILQ_INIT(&loader->urgent);
    TAILQ_INIT(&loader->others);
}

static struct match_load_queue *queue_of(struct match_loader *loader, const struct match_load *load)
{
    return load->queued_as_urgent ? &loader->urgent : &loader->others;
}

void match_loader_add(struct match_loader *loader, struct match_load *load)
{
    if (load->queued && load->queued_as_urgent == load->urgent) {
        return;
    }
    if (load->queued) {
        TAILQ_REMOVE(queue_of(loader, load), load, link);
    }
    load->queued = true;
    load->queued_as_urgent = load->urgent;
    TAILQ_INSERT_TAIL(queue_of(loader, load), load, link);
}

void match_loader_list_soon(struct match_loader *loader)
{
    loader->next_list_ms = LONG_AGO_MS;
}

static void on_loaded(void *context, bool ok, const struct match_record *records)
{
    struct match_loader *loader = context;
    for (size_t i = 0; i < loader->in_flight; i++) {
        loader->callbacks.on_loaded(loader->callbacks.context, loader->batch[i],
                                    ok ? &records[i] : NULL);
    }
    loader->in_flight = 0;
    if (!ok) {
        loader->next_load_ms = options_now_ms(loader->options) + RETRY_MS;
    }
}

static void fill_batch(struct match_loader *loader, struct match_load_queue *queue, size_t most)
{
    while (loader->in_flight < most && !TAILQ_EMPTY(queue)) {
        struct match_load *load = TAILQ_FIRST(queue);
        TAILQ_REMOVE(queue, load, link);
        load->queued = false;
        loader->batch[loader->in_flight] = load;
        loader->queries[loader->in_flight++] = loader->callbacks.on_sent(load);
    }
}

static void on_listed(void *context, bool ok, const struct owned_match *owned, size_t count)
{
    struct match_loader *loader = context;
    loader->listing = false;
    if (ok) {
        loader->callbacks.on_listed(loader->callbacks.context, owned, count);
    } else {
        loader->next_list_ms = options_now_ms(loader->options) + RETRY_MS;
    }
}

static bool has_waiting(const struct match_loader *loader)
{
    return !TAILQ_EMPTY(&loader->urgent) || !TAILQ_EMPTY(&loader->others);
}

static int64_t next_load_ms(const struct match_loader *loader)
{
    return loader->in_flight > 0 || !has_waiting(loader) ? NEVER_MS : loader->next_load_ms;
}

static int64_t next_list_ms(const struct match_loader *loader)
{
    return loader->listing ? NEVER_MS : loader->next_list_ms;
}

void match_loader_step(struct match_loader *loader, int64_t node)
{
    struct store *store = loader->options->store;
    int64_t now_ms = options_now_ms(loader->options);
    if (now_ms >= next_load_ms(loader)) {
        fill_batch(loader, &loader->others, 1);
        fill_batch(loader, &loader->urgent, MATCH_LOADER_BATCH_MAX);
        if (!has_waiting(loader)) {
            loader->next_load_ms =
                now_ms + match_window_ms(loader->options->commit_window_ms, loader->in_flight);
        }
        store->load(store, loader->queries, loader->in_flight, on_loaded, loader);
    }
    if (now_ms >= next_list_ms(loader)) {
        loader->listing = true;
        loader->next_list_ms = now_ms + LIST_EVERY_MS;
        store->list_owned(store, node, on_listed, loader);
    }
}

int64_t match_loader_next_wake_ms(const struct match_loader *loader)
{
    return min_ms(next_load_ms(loader), next_list_ms(loader));
}

/* Reads the records that tables ask for, in batches, and now and then lists all that this node
 * owns, in case a hint was lost. A table has at most one read under way, and outlives it.
 *
 * Anyone can ask after any match, however long. So a batch takes only one of those, and they wait
 * apart from the matches that are ours or that their own players ask after. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

enum {
    LOADER_BATCH_MAX = 64,
    LOADER_RETRY_MS = 200,
    LOADER_SURVEY_EVERY_MS = 60000,
};

struct runtime;
struct table;

TAILQ_HEAD(load_queue, table);

struct loader {
    struct load_queue urgent;
    struct load_queue others;
    int64_t batch[LOADER_BATCH_MAX];
    size_t in_flight;
    int64_t next_load_ms;
    int64_t next_survey_ms;
    bool surveying;
};

void loader_init(struct loader *loader);

/* table_loaded will get a record that is read after this call. */
void loader_request(struct table *table);

void loader_step(struct runtime *runtime);
int64_t loader_next_wake_ms(const struct runtime *runtime);

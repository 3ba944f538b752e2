/* A call travels to the database, runs there unless a fault intervenes, and its answer travels
 * back to wait until the node reads it. One that lands late is a copy that nobody waits for. */
#include "tests/sim/store/fake_store.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/memory.h"
#include "tests/sim/checks/check_invariants.h"
#include "tests/sim/checks/check_ownership.h"
#include "tests/sim/checks/observe.h"
#include "tests/sim/store/memory_db.h"
#include "tests/sim/world/world.h"

static_assert(offsetof(struct fake_store, store) == 0, "the store is cast back");

enum call_kind {
    CALL_WRITE,
    CALL_LOAD,
    CALL_RENEW,
    CALL_ADOPT,
    CALL_SURVEY,
    CALL_RETIRE,
};

struct item {
    struct write write;
    int32_t epoch_read; /* 0 until it is read */
};

struct call {
    struct task task;
    struct fake_store *fake_store;
    enum call_kind kind;
    enum pool pool;
    int life; /* the node's, when it called */
    int64_t sent_ms;
    union store_callback done;
    void *context;

    size_t count;
    struct write *const *writes; /* the caller's; `items` are copies that can outlive them */
    struct item *items;
    struct match_query *queries;
    struct match_record *records; /* each holds its id until it is read */
    struct lease_request request;
    struct overdue_node overdue;

    bool ok;
    struct lease_reply lease;
    struct owned_matches owned_matches;
    bool others_alive;
};

static void call_free(void *subject)
{
    struct call *call = subject;
    for (size_t i = 0; call->records != NULL && i < call->count; i++) {
        free((void *)call->records[i].events);
    }
    free(call->records);
    free(call->queries);
    free(call->items);
    free(call->owned_matches.held);
    free((void *)call->lease.interventions);
    free(call);
}

static void schedule(struct call *call, void (*run)(void *subject), int64_t at_ms)
{
    struct virtual_clock *clock = &call->fake_store->world->clock;
    call->task = (struct task){.run = run, .drop = call_free, .subject = call};
    virtual_clock_schedule(clock, &call->task, at_ms);
}

static int64_t after_latency_ms(struct world *world)
{
    return world_now_ms(world) + rng_between(&world->rng, 0, world->spec.database_latency_ms);
}

static void read_epochs(struct call *call)
{
    for (size_t i = 0; call->items != NULL && i < call->count; i++) {
        struct item *item = &call->items[i];
        const struct match_row *row = db_match(&call->fake_store->world->db, item->write.match_id);
        if (item->epoch_read == 0 && row != NULL) {
            item->epoch_read = row->epoch;
        }
    }
}

static void run_writes(struct call *call)
{
    struct world *world = call->fake_store->world;
    read_epochs(call);
    for (size_t i = 0; i < call->count; i++) {
        struct item *item = &call->items[i];
        struct commit commit = call->pool == POOL_MOVES
                                   ? db_append(&world->db, &item->write, item->epoch_read)
                                   : db_transact(&world->db, &item->write);
        item->write.verdict = commit.verdict;
        if (call->fake_store->node != NULL) {
            check_written(call->fake_store->node, &item->write, commit.is_new, item->epoch_read);
        }
    }
}

static void land_late_writes(struct world *world)
{
    for (int i = 0; i < world->spec.nodes * POOL_COUNT; i++) {
        struct task *late_write =
            world->nodes[i / POOL_COUNT].fake_store.late_writes[i % POOL_COUNT];
        if (late_write != NULL) {
            int64_t delay_ms = rng_between(&world->rng, 0, 4 * world->spec.database_latency_ms);
            virtual_clock_schedule(&world->clock, late_write, world_now_ms(world) + delay_ms);
        }
    }
}

static void run(struct call *call)
{
    struct world *world = call->fake_store->world;
    struct memory_db *db = &world->db;
    switch (call->kind) {
    case CALL_WRITE:
        run_writes(call);
        return;
    case CALL_LOAD:
        for (size_t i = 0; i < call->count; i++) {
            call->records[i] = db_query(db, call->queries[i]);
        }
        return;
    case CALL_RENEW:
        call->lease = db_renew_lease(db, &call->request);
        return;
    case CALL_SURVEY:
        call->owned_matches = db_list_owned(db, call->request.node);
        return;
    case CALL_ADOPT:
        call->owned_matches = db_adopt(db, call->request.node, call->overdue);
        break;
    case CALL_RETIRE:
        call->others_alive = db_retire(db, call->request.node, true);
        break;
    }
    if (call->fake_store->node != NULL) {
        ownership_changed(world);
    }
    if (call->owned_matches.count > 0) {
        world_notify(world, 0);
        land_late_writes(world);
    }
}

static void complete(void *subject)
{
    struct call *call = subject;
    switch (call->kind) {
    case CALL_WRITE:
        for (size_t i = 0; call->ok && i < call->count; i++) {
            call->writes[i]->verdict = call->items[i].write.verdict;
            if (call->fake_store->node != NULL) {
                observe_answered(call->fake_store->node, call->writes[i]);
            }
        }
        call->done.written(call->context, call->ok);
        break;
    case CALL_LOAD:
        call->done.loaded(call->context, call->ok, call->ok ? call->records : NULL);
        break;
    case CALL_RENEW:
        call->done.renewed(call->context, call->ok, call->ok ? &call->lease : NULL);
        break;
    case CALL_ADOPT:
    case CALL_SURVEY:
        call->done.listed(call->context, call->ok, call->owned_matches.held,
                          call->ok ? call->owned_matches.count : 0);
        break;
    case CALL_RETIRE:
        call->done.retired(call->context, call->ok, call->ok && call->others_alive);
        break;
    }
    call_free(call);
}

static void come_back(void *subject)
{
    struct call *call = subject;
    call->task.run = complete;
    if (call->fake_store->node != NULL) {
        node_post(call->fake_store->node, call->life, &call->task);
    } else {
        complete(call);
    }
}

static void land(void *subject)
{
    struct call *call = subject;
    if (call->fake_store->late_writes[call->pool] == &call->task) {
        call->fake_store->late_writes[call->pool] = NULL;
    }
    call->fake_store->world->totals.late_landings++;
    run(call);
    call_free(call);
}

static void land_later(const struct call *call, int64_t at_ms, bool reads_epochs_now)
{
    if (call->kind == CALL_LOAD || call->kind == CALL_SURVEY) {
        return;
    }
    struct call *copy = memory_zeroed(1, sizeof *copy);
    *copy = *call;
    if (call->items != NULL) {
        copy->items = memory_zeroed(call->count, sizeof *copy->items);
        for (size_t i = 0; i < call->count; i++) {
            copy->items[i] = call->items[i];
        }
    }
    if (reads_epochs_now && call->pool == POOL_MOVES) {
        read_epochs(copy);
    }
    if (call->kind == CALL_WRITE) {
        call->fake_store->late_writes[call->pool] = &copy->task;
    }
    schedule(copy, land, at_ms);
}

static void flake(struct call *call)
{
    struct world *world = call->fake_store->world;
    int fate = rng_below(&world->rng, 5);
    if (fate == 0) {
        int64_t most_ms = rng_one_in(&world->rng, 2) ? 300 : FAKE_STORE_LATE_MAX_MS;
        int64_t at_ms = world_now_ms(world) + rng_between(&world->rng, 1, most_ms);
        land_later(call, at_ms, rng_one_in(&world->rng, 2));
    } else if (fate > 1) {
        run(call);
        call->ok = fate > 2;
    }
}

static void arrive(void *subject)
{
    struct call *call = subject;
    struct world *world = call->fake_store->world;
    const int64_t *until_ms = call->fake_store->fault_until_ms[call->pool];
    int64_t answer_ms = after_latency_ms(world);
    switch (fake_store_fault(call->fake_store, call->pool)) {
    case POOL_FAULT_DOWN:
        break;
    case POOL_FAULT_HUNG:
        if (until_ms[POOL_FAULT_HUNG] < call->sent_ms + FAKE_STORE_ANSWER_MS) {
            schedule(call, arrive, until_ms[POOL_FAULT_HUNG]);
            return;
        }
        if (rng_one_in(&world->rng, 2)) {
            land_later(call, until_ms[POOL_FAULT_HUNG] + rng_below(&world->rng, 200), false);
        }
        answer_ms = call->sent_ms + FAKE_STORE_ANSWER_MS;
        break;
    case POOL_FAULT_REPLY_LOST:
        run(call);
        break;
    case POOL_FAULT_LATE:
        land_later(call, until_ms[POOL_FAULT_LATE], true);
        break;
    case POOL_FAULT_FLAKY:
        flake(call);
        break;
    case POOL_FAULT_COUNT:
        run(call);
        call->ok = true;
        break;
    }
    if (call->kind == CALL_WRITE && call->fake_store->mid_commit != NULL) {
        virtual_clock_schedule(&world->clock, call->fake_store->mid_commit, world_now_ms(world));
        call->fake_store->mid_commit = NULL;
    }
    world->totals.unanswered_calls += !call->ok;
    schedule(call, come_back, answer_ms);
}

static struct call *send_call(struct store *store, enum call_kind kind, enum pool pool,
                              void *context)
{
    struct fake_store *fake_store = (struct fake_store *)store;
    struct call *call = memory_zeroed(1, sizeof *call);
    call->fake_store = fake_store;
    call->kind = kind;
    call->pool = pool;
    call->life = fake_store->node != NULL ? fake_store->node->life : 0;
    call->sent_ms = world_now_ms(fake_store->world);
    call->context = context;
    schedule(call, arrive, after_latency_ms(fake_store->world));
    return call;
}

static void send_writes(struct call *call, struct write *const *writes, size_t count,
                        store_written_fn done)
{
    call->done.written = done;
    call->writes = writes;
    call->count = count;
    call->items = memory_zeroed(count, sizeof *call->items);
    for (size_t i = 0; i < count; i++) {
        call->items[i].write = *writes[i];
        if (call->fake_store->node != NULL) {
            observe_sent(call->fake_store->node, writes[i]);
        }
    }
}

static void append(struct store *store, struct write *const *writes, size_t count,
                   store_written_fn done, void *context)
{
    send_writes(send_call(store, CALL_WRITE, POOL_MOVES, context), writes, count, done);
}

static void transact(struct store *store, struct write *const *writes, size_t count,
                     store_written_fn done, void *context)
{
    send_writes(send_call(store, CALL_WRITE, POOL_MONEY, context), writes, count, done);
}

static void load(struct store *store, const struct match_query *queries, size_t count,
                 store_loaded_fn done, void *context)
{
    struct call *call = send_call(store, CALL_LOAD, POOL_RECORDS, context);
    call->done.loaded = done;
    call->count = count;
    call->records = memory_zeroed(count, sizeof *call->records);
    call->queries = memory_copy(queries, count * sizeof *queries);
}

static void renew(struct store *store, const struct lease_request *request, store_renewed_fn done,
                  void *context)
{
    struct call *call = send_call(store, CALL_RENEW, POOL_LEASE, context);
    call->done.renewed = done;
    call->request = *request;
}

static void adopt(struct store *store, int64_t node, struct overdue_node overdue,
                  store_listed_fn done, void *context)
{
    struct call *call = send_call(store, CALL_ADOPT, POOL_RECORDS, context);
    call->done.listed = done;
    call->request.node = node;
    call->overdue = overdue;
}

static void list_owned(struct store *store, int64_t node, store_listed_fn done, void *context)
{
    struct call *call = send_call(store, CALL_SURVEY, POOL_RECORDS, context);
    call->done.listed = done;
    call->request.node = node;
}

static void retire(struct store *store, int64_t node, store_retired_fn done, void *context)
{
    struct call *call = send_call(store, CALL_RETIRE, POOL_LEASE, context);
    call->done.retired = done;
    call->request.node = node;
}

void fake_store_init(struct fake_store *fake_store, struct world *world, struct node *node)
{
    *fake_store = (struct fake_store){
        .store = {append, transact, load, renew, adopt, list_owned, retire},
        .world = world,
        .node = node,
    };
}

enum pool_fault fake_store_fault(const struct fake_store *fake_store, enum pool pool)
{
    int pool_fault = 0;
    while (pool_fault < POOL_FAULT_COUNT &&
           fake_store->fault_until_ms[pool][pool_fault] <= world_now_ms(fake_store->world)) {
        pool_fault++;
    }
    return (enum pool_fault)pool_fault;
}

/* A call travels to the tables, runs there unless an ailment intervenes, and its answer travels
 * back to wait until the node reads it. One that lands late is a copy that nobody waits for. */
#include "tests/sim/wire.h"

#include <assert.h>
#include <stdlib.h>

#include "engine/base/memory.h"
#include "tests/sim/audit.h"
#include "tests/sim/commits.h"
#include "tests/sim/fairness.h"
#include "tests/sim/leases.h"
#include "tests/sim/ownership.h"
#include "tests/sim/world.h"

static_assert(offsetof(struct wire, store) == 0, "the store is cast back");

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
    struct wire *wire;
    enum call_kind kind;
    enum pool pool;
    int life; /* the node's, when it called */
    int64_t sent_ms;
    union store_callback done;
    void *context;

    size_t count;
    struct write *const *writes; /* the caller's; `items` are copies that can outlive them */
    struct item *items;
    struct match_record *records; /* each holds its id until it is read */
    struct lease_request request;
    struct overdue_node overdue;

    bool ok;
    struct lease_reply lease;
    struct holdings holdings;
    bool others_alive;
};

static void call_free(void *subject)
{
    struct call *call = subject;
    for (size_t i = 0; call->records != NULL && i < call->count; i++) {
        free((void *)call->records[i].events);
    }
    free(call->records);
    free(call->items);
    free(call->holdings.held);
    free((void *)call->lease.interventions);
    free(call);
}

static void book(struct call *call, void (*run)(void *subject), int64_t at_ms)
{
    struct timeline *timeline = &call->wire->world->timeline;
    call->task = (struct task){.run = run, .drop = call_free, .subject = call};
    timeline_book(timeline, &call->task, at_ms);
}

static int64_t after_latency_ms(struct world *world)
{
    return world_now_ms(world) + dice_between(&world->dice, 0, world->plan.database_latency_ms);
}

static void read_epochs(struct call *call)
{
    for (size_t i = 0; call->items != NULL && i < call->count; i++) {
        struct item *item = &call->items[i];
        const struct match_row *row =
            tables_match(&call->wire->world->tables, item->write.match_id);
        if (item->epoch_read == 0 && row != NULL) {
            item->epoch_read = row->epoch;
        }
    }
}

static void run_writes(struct call *call)
{
    struct world *world = call->wire->world;
    read_epochs(call);
    for (size_t i = 0; i < call->count; i++) {
        struct item *item = &call->items[i];
        struct commit commit = call->pool == POOL_MOVES
                                   ? commits_append(&world->tables, &item->write, item->epoch_read)
                                   : commits_transact(&world->tables, &item->write);
        item->write.verdict = commit.verdict;
        if (call->wire->node != NULL) {
            audit_written(call->wire->node, &item->write, commit.is_new, item->epoch_read);
        }
    }
}

static void release_stragglers(struct world *world)
{
    for (int i = 0; i < world->plan.nodes * POOL_COUNT; i++) {
        struct task *straggler = world->nodes[i / POOL_COUNT].wire.stragglers[i % POOL_COUNT];
        if (straggler != NULL) {
            int64_t delay_ms = dice_between(&world->dice, 0, 4 * world->plan.database_latency_ms);
            timeline_book(&world->timeline, straggler, world_now_ms(world) + delay_ms);
        }
    }
}

static void run(struct call *call)
{
    struct world *world = call->wire->world;
    struct tables *tables = &world->tables;
    switch (call->kind) {
    case CALL_WRITE:
        run_writes(call);
        return;
    case CALL_LOAD:
        for (size_t i = 0; i < call->count; i++) {
            call->records[i] = tables_load(tables, call->records[i].roster.id);
        }
        return;
    case CALL_RENEW:
        call->lease = leases_renew(tables, &call->request);
        return;
    case CALL_SURVEY:
        call->holdings = leases_survey(tables, call->request.node);
        return;
    case CALL_ADOPT:
        call->holdings = leases_adopt(tables, call->request.node, call->overdue);
        break;
    case CALL_RETIRE:
        call->others_alive = leases_retire(tables, call->request.node, true);
        break;
    }
    if (call->wire->node != NULL) {
        ownership_changed(world);
    }
    if (call->holdings.count > 0) {
        world_hint(world, 0);
        release_stragglers(world);
    }
}

static void complete(void *subject)
{
    struct call *call = subject;
    switch (call->kind) {
    case CALL_WRITE:
        for (size_t i = 0; call->ok && i < call->count; i++) {
            call->writes[i]->verdict = call->items[i].write.verdict;
            if (call->wire->node != NULL) {
                fairness_answered(call->wire->node, call->writes[i]);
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
        call->done.listed(call->context, call->ok, call->holdings.held,
                          call->ok ? call->holdings.count : 0);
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
    if (call->wire->node != NULL) {
        node_post(call->wire->node, call->life, &call->task);
    } else {
        complete(call);
    }
}

static void land(void *subject)
{
    struct call *call = subject;
    if (call->wire->stragglers[call->pool] == &call->task) {
        call->wire->stragglers[call->pool] = NULL;
    }
    call->wire->world->totals.late_landings++;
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
        call->wire->stragglers[call->pool] = &copy->task;
    }
    book(copy, land, at_ms);
}

static void flake(struct call *call)
{
    struct world *world = call->wire->world;
    int fate = dice_below(&world->dice, 5);
    if (fate == 0) {
        int64_t most_ms = dice_one_in(&world->dice, 2) ? 300 : WIRE_LATE_MAX_MS;
        int64_t at_ms = world_now_ms(world) + dice_between(&world->dice, 1, most_ms);
        land_later(call, at_ms, dice_one_in(&world->dice, 2));
    } else if (fate > 1) {
        run(call);
        call->ok = fate > 2;
    }
}

static void arrive(void *subject)
{
    struct call *call = subject;
    struct world *world = call->wire->world;
    const int64_t *until_ms = call->wire->ailing_until_ms[call->pool];
    int64_t answer_ms = after_latency_ms(world);
    switch (wire_ailment(call->wire, call->pool)) {
    case AILMENT_DOWN:
        break;
    case AILMENT_HUNG:
        if (until_ms[AILMENT_HUNG] < call->sent_ms + WIRE_ANSWER_MS) {
            book(call, arrive, until_ms[AILMENT_HUNG]);
            return;
        }
        if (dice_one_in(&world->dice, 2)) {
            land_later(call, until_ms[AILMENT_HUNG] + dice_below(&world->dice, 200), false);
        }
        answer_ms = call->sent_ms + WIRE_ANSWER_MS;
        break;
    case AILMENT_REPLY_LOST:
        run(call);
        break;
    case AILMENT_LATE:
        land_later(call, until_ms[AILMENT_LATE], true);
        break;
    case AILMENT_FLAKY:
        flake(call);
        break;
    case AILMENT_COUNT:
        run(call);
        call->ok = true;
        break;
    }
    if (call->kind == CALL_WRITE && call->wire->ambush != NULL) {
        timeline_book(&world->timeline, call->wire->ambush, world_now_ms(world));
        call->wire->ambush = NULL;
    }
    world->totals.unanswered_calls += !call->ok;
    book(call, come_back, answer_ms);
}

static struct call *send_call(struct store *store, enum call_kind kind, enum pool pool,
                              void *context)
{
    struct wire *wire = (struct wire *)store;
    struct call *call = memory_zeroed(1, sizeof *call);
    call->wire = wire;
    call->kind = kind;
    call->pool = pool;
    call->life = wire->node != NULL ? wire->node->life : 0;
    call->sent_ms = world_now_ms(wire->world);
    call->context = context;
    book(call, arrive, after_latency_ms(wire->world));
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
        if (call->wire->node != NULL) {
            fairness_sent(call->wire->node, writes[i]);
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

static void load(struct store *store, const int64_t *ids, size_t count, store_loaded_fn done,
                 void *context)
{
    struct call *call = send_call(store, CALL_LOAD, POOL_RECORDS, context);
    call->done.loaded = done;
    call->count = count;
    call->records = memory_zeroed(count, sizeof *call->records);
    for (size_t i = 0; i < count; i++) {
        call->records[i].roster.id = ids[i];
    }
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

void wire_init(struct wire *wire, struct world *world, struct node *node)
{
    *wire = (struct wire){
        .store = {append, transact, load, renew, adopt, list_owned, retire},
        .world = world,
        .node = node,
    };
}

enum ailment wire_ailment(const struct wire *wire, enum pool pool)
{
    int ailment = 0;
    while (ailment < AILMENT_COUNT &&
           wire->ailing_until_ms[pool][ailment] <= world_now_ms(wire->world)) {
        ailment++;
    }
    return (enum ailment)ailment;
}

#include "ops/server/overview_writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "api/net/buffer.h"
#include "api/net/clock.h"
#include "engine/base/instant.h"
#include "engine/base/memory.h"
#include "ledger/pg/call.h"
#include "lobby/match/event.h"
#include "lobby/runtime/runtime.h"

/* What a node did over `span_ms`. A percentile is -1 if nothing was measured. */
struct sample {
    int64_t node;
    int64_t span_ms;
    int64_t playing;
    int64_t paused;
    int64_t moves;
    int64_t endings;
    int64_t cpu_ms;
    int64_t memory_bytes;
    int64_t move_p50_ms;
    int64_t move_p99_ms;
    int64_t commit_p99_ms;
    int64_t payout_p99_ms;
    int64_t timer_late_p99_ms;
    int64_t lag_p99_ms;
};

struct incident {
    int64_t node;
    int64_t serial; /* with the node, it makes storing safe to repeat */
    enum cause cause;
    int64_t began_ms;
    int64_t ended_ms; /* NEVER_MS while it lasts */
};

#define PERCENTILE(ms) ((ms) >= 0 ? PG_INT(ms) : NULL)

static void overview_store_sample(struct pg_call call, const struct sample *sample)
{
    PG_SEND(call,
            "insert into node_samples (node, span_ms, playing, paused, moves, endings, cpu_ms, "
            "memory_bytes, move_p50_ms, move_p99_ms, commit_p99_ms, payout_p99_ms, "
            "timer_late_p99_ms, lag_p99_ms) "
            "values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)",
            PG_INT(sample->node), PG_INT(sample->span_ms), PG_INT(sample->playing),
            PG_INT(sample->paused), PG_INT(sample->moves), PG_INT(sample->endings),
            PG_INT(sample->cpu_ms), PG_INT(sample->memory_bytes), PERCENTILE(sample->move_p50_ms),
            PERCENTILE(sample->move_p99_ms), PERCENTILE(sample->commit_p99_ms),
            PERCENTILE(sample->payout_p99_ms), PERCENTILE(sample->timer_late_p99_ms),
            PERCENTILE(sample->lag_p99_ms));
}

static void overview_store_incident(struct pg_call call, const struct incident *incident,
                                    int64_t now_ms)
{
    PG_SEND(call, "select record_incident($1, $2, $3, $4, $5)", PG_INT(incident->node),
            PG_INT(incident->serial), cause_name(incident->cause),
            PG_INT(now_ms - incident->began_ms),
            incident->ended_ms != NEVER_MS ? PG_INT(now_ms - incident->ended_ms) : NULL);
}

enum {
    /* ops_charts counts on two in each 10 s. */
    SAMPLE_EVERY_MS = 5000,
    /* Further incidents are only logged, until there is room. */
    INCIDENTS_KEPT_MAX = 32,
    INCIDENT_RETRY_MS = 500,
    ABSENCES_EVERY_MS = 1000,
};

/* At one moment. A sample is the difference between two. */
struct node_counters {
    int64_t at_ms;
    int64_t cpu_ms;
    struct runtime_stats stats;
    struct histogram lag_ms;
};

struct overview_writer {
    struct pg_pool *pool;
    const struct runtime *runtime;
    const struct histogram *lag_ms;

    uv_timer_t sample_timer;
    struct node_counters last;
    bool storing_sample;

    uv_timer_t absence_timer;
    struct buffer absences; /* as last sent */
    bool storing_absences;
    bool absences_failed;

    /* An incident is kept until the database has its end, since the database's absence may be the
     * incident. Oldest first; only the last can be unended. */
    struct incident kept[INCIDENTS_KEPT_MAX];
    size_t kept_count;
    int64_t serial;
    uv_timer_t incident_timer;
    bool storing_incident; /* kept[0] */
    bool storing_end;      /* and it had ended when it was sent */
};

static struct node_counters read_counters(const struct overview_writer *writer)
{
    struct timespec cpu = {0};
    (void)clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &cpu);
    return (struct node_counters){
        .at_ms = api_now_ms(),
        .cpu_ms = cpu.tv_sec * 1000 + cpu.tv_nsec / 1000000,
        .stats = *runtime_stats(writer->runtime),
        .lag_ms = *writer->lag_ms,
    };
}

static struct sample sample_between(const struct node_counters *from,
                                    const struct node_counters *to)
{
    const struct runtime_stats *was = &from->stats;
    const struct runtime_stats *is = &to->stats;
    return (struct sample){
        .span_ms = max_ms(1, min_ms(INT32_MAX, to->at_ms - from->at_ms)),
        .moves = (int64_t)(is->move_ms.count - was->move_ms.count),
        .endings = (int64_t)(is->payout_ms.count - was->payout_ms.count),
        .cpu_ms = min_ms(INT32_MAX, to->cpu_ms - from->cpu_ms),
        .move_p50_ms = histogram_percentile_since(&is->move_ms, &was->move_ms, 50),
        .move_p99_ms = histogram_percentile_since(&is->move_ms, &was->move_ms, 99),
        .commit_p99_ms =
            histogram_percentile_since(&is->moves.commit_ms, &was->moves.commit_ms, 99),
        .payout_p99_ms = histogram_percentile_since(&is->payout_ms, &was->payout_ms, 99),
        .timer_late_p99_ms =
            histogram_percentile_since(&is->timer_late_ms, &was->timer_late_ms, 99),
        .lag_p99_ms = histogram_percentile_since(&to->lag_ms, &from->lag_ms, 99),
    };
}

/* The pool logs a failure, which leaves a gap in the charts. */
static void on_sample_stored(void *context, const struct pg_reply *reply)
{
    (void)reply;
    struct overview_writer *writer = context;
    writer->storing_sample = false;
}

static void take_sample(uv_timer_t *timer)
{
    struct overview_writer *writer = timer->data;
    const struct runtime *runtime = writer->runtime;
    /* The next sample then covers this time too, so the latency of an outage is not lost. */
    if (writer->storing_sample || !runtime_is_ready(runtime)) {
        return;
    }
    struct node_counters now = read_counters(writer);
    struct sample sample = sample_between(&writer->last, &now);
    writer->last = now;

    struct runtime_gauges live = runtime_gauges(runtime);
    size_t memory_bytes = 0;
    (void)uv_resident_set_memory(&memory_bytes);
    sample.node = runtime_node(runtime);
    sample.playing = (int64_t)live.by_status[STATUS_PLAYING];
    sample.paused = (int64_t)live.by_status[STATUS_PAUSED];
    sample.memory_bytes = (int64_t)memory_bytes;
    writer->storing_sample = true;
    overview_store_sample((struct pg_call){writer->pool, on_sample_stored, writer, PG_NODE},
                          &sample);
}

static void add_absence(void *list, int64_t match_id, int seat, int64_t deadline_ms)
{
    struct buffer *text = list;
    buffer_printf(text, "%s[%" PRId64 ",%d,%" PRId64 "]", text->bytes > 0 ? "," : "", match_id,
                  seat, deadline_ms);
}

static void on_absences_stored(void *context, const struct pg_reply *reply)
{
    struct overview_writer *writer = context;
    writer->storing_absences = false;
    writer->absences_failed = reply->status != PG_OK;
}

/* The deadlines are on our own clock, so the list changes only when someone comes or goes. */
static void store_absences(uv_timer_t *timer)
{
    struct overview_writer *writer = timer->data;
    if (writer->storing_absences || !runtime_is_ready(writer->runtime)) {
        return;
    }
    struct buffer list = {0};
    runtime_visit_absences(writer->runtime, add_absence, &list);
    if (writer->absences_failed ||
        strcmp(buffer_text(&list), buffer_text(&writer->absences)) != 0) {
        writer->storing_absences = true;
        PG_SEND(((struct pg_call){writer->pool, on_absences_stored, writer, PG_NODE}),
                "select store_absences($1, $2, ('[' || $3 || ']')::json)",
                PG_INT(runtime_node(writer->runtime)), PG_INT(api_now_ms()), buffer_text(&list));
    }
    buffer_release(&writer->absences);
    writer->absences = list;
}

static void store_oldest_incident(uv_timer_t *timer);

/* A timer that is closing refuses to start. */
static void store_incident_in(struct overview_writer *writer, uint64_t delay_ms)
{
    (void)uv_timer_start(&writer->incident_timer, store_oldest_incident, delay_ms, 0);
}

static void on_incident_stored(void *context, const struct pg_reply *reply)
{
    struct overview_writer *writer = context;
    writer->storing_incident = false;
    if (reply->status == PG_UNAVAILABLE || reply->status == PG_OVERLOADED) {
        store_incident_in(writer, INCIDENT_RETRY_MS);
    } else if (writer->storing_end) {
        memmove(writer->kept, writer->kept + 1, --writer->kept_count * sizeof *writer->kept);
        store_incident_in(writer, 0);
    } else if (writer->kept[0].ended_ms != NEVER_MS) {
        store_incident_in(writer, 0);
    }
}

static void store_oldest_incident(uv_timer_t *timer)
{
    struct overview_writer *writer = timer->data;
    if (writer->storing_incident || writer->kept_count == 0) {
        return;
    }
    /* The times are sent as ages, which would be wrong by however long the statement waited. */
    if (runtime_database_is_away(writer->runtime)) {
        store_incident_in(writer, INCIDENT_RETRY_MS);
        return;
    }
    writer->storing_incident = true;
    writer->storing_end = writer->kept[0].ended_ms != NEVER_MS;
    overview_store_incident((struct pg_call){writer->pool, on_incident_stored, writer, PG_NODE},
                            &writer->kept[0], api_now_ms());
}

void overview_writer_report(struct overview_writer *writer, const struct report *report)
{
    if (report->kind != REPORT_INCIDENT_BEGAN && report->kind != REPORT_INCIDENT_ENDED) {
        return;
    }
    int64_t now_ms = api_now_ms();
    /* A beginning also ends the incident that it takes over from. */
    if (writer->kept_count > 0 && writer->kept[writer->kept_count - 1].ended_ms == NEVER_MS) {
        writer->kept[writer->kept_count - 1].ended_ms = now_ms;
    }
    if (report->kind == REPORT_INCIDENT_BEGAN && writer->kept_count < INCIDENTS_KEPT_MAX) {
        writer->kept[writer->kept_count++] = (struct incident){
            .node = runtime_node(writer->runtime),
            .serial = ++writer->serial,
            .cause = report->cause,
            .began_ms = now_ms - report->value,
            .ended_ms = NEVER_MS,
        };
    }
    store_incident_in(writer, 0);
}

struct overview_writer *overview_writer_start(uv_loop_t *loop, struct pg_pool *pool,
                                              const struct runtime *runtime,
                                              const struct histogram *lag_ms)
{
    struct overview_writer *writer = memory_zeroed(1, sizeof *writer);
    *writer = (struct overview_writer){.pool = pool, .runtime = runtime, .lag_ms = lag_ms};
    writer->last = read_counters(writer);
    uv_timer_init(loop, &writer->sample_timer);
    uv_timer_init(loop, &writer->incident_timer);
    uv_timer_init(loop, &writer->absence_timer);
    writer->sample_timer.data = writer;
    writer->absence_timer.data = writer;
    writer->incident_timer.data = writer;
    uv_timer_start(&writer->sample_timer, take_sample, SAMPLE_EVERY_MS, SAMPLE_EVERY_MS);
    uv_timer_start(&writer->absence_timer, store_absences, ABSENCES_EVERY_MS, ABSENCES_EVERY_MS);
    return writer;
}

void overview_writer_close(struct overview_writer *writer)
{
    uv_close((uv_handle_t *)&writer->sample_timer, NULL);
    uv_close((uv_handle_t *)&writer->incident_timer, NULL);
    uv_close((uv_handle_t *)&writer->absence_timer, NULL);
}

void overview_writer_free(struct overview_writer *writer)
{
    buffer_release(&writer->absences);
    free(writer);
}

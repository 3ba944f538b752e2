#include "ops/server/metrics.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>

#include "engine/base/memory.h"
#include "lobby/runtime/runtime.h"
#include "ops/server/prometheus.h"
#include "ops/server/version.h"

/* The database's gauges, which are the same on every node, in the order of the columns of
 * read_gauges(). They are read in the background, so that a scrape never waits for PostgreSQL. */
static const struct {
    const char *name;
    const char *help;
} GAUGES[] = {
    {"barricade_cluster_nodes", "Nodes that hold a lease."},
    {"barricade_cluster_ownerless_matches", "Lobbies and matches that wait to be adopted."},
    {"barricade_cluster_unsettled_matches", "Matches whose stakes are in escrow."},
    {"barricade_cluster_oldest_unsettled_match_age_seconds",
     "Time since the oldest of those matches started."},
    {"barricade_cluster_longest_match_silence_seconds",
     "The longest that one of those matches has gone without an event."},
    {"barricade_cluster_escrow_minor_units", "Money held in escrow."},
    {"barricade_cluster_fees_minor_units", "The balance of revenue:fees."},
    {"barricade_cluster_staking_paused", "1 while an operator has stopped staking."},
    {"barricade_cluster_unsealed_entries", "Transactions and matches that wait to be sealed."},
    {"barricade_cluster_oldest_unsealed_age_seconds", "The longest that one of them has waited."},
    {"barricade_cluster_outbox_orders", "Orders that the payment provider has not yet taken."},
    {"barricade_cluster_oldest_order_age_seconds", "The longest that one of them has waited."},
    {"barricade_cluster_last_audit_timestamp_seconds", "When the last audit ended, or 0."},
    {"barricade_cluster_last_audit_findings", "What the last audit found."},
    {"barricade_cluster_waiting_tickets", "Players who wait for an opponent."},
    {"barricade_cluster_job_delay_seconds", "The longest that a background job is overdue."},
    {"barricade_cluster_surplus_minor_units", "Cash and bank, less all that is owed to players."},
    {"barricade_cluster_refused_events",
     "Refused payment events that finance has yet to deal with."},
    {"barricade_cluster_oldest_held_withdrawal_age_seconds",
     "Time since the oldest held withdrawal was asked for."},
    {"barricade_cluster_oldest_unknown_outcome_age_seconds",
     "The longest that an approved order has had no outcome."},
    {"barricade_cluster_oldest_unscreened_age_seconds",
     "The longest that a staked win has waited to be screened for an engine."},
};

enum {
    GAUGE_COUNT = sizeof GAUGES / sizeof GAUGES[0],
    GAUGES_EVERY_MS = 15000,
    GAUGES_APART_MS = 1000, /* however often the node is scraped */
};

struct metrics {
    struct metrics_sources sources;
    int64_t started_unix_ms;

    /* The rest is for GAUGES. */
    uv_timer_t timer;
    bool reading;
    uint64_t asked_ms;
    bool fresh; /* the last read succeeded */
    int64_t values[GAUGE_COUNT];
    bool known[GAUGE_COUNT];
};

static void counter(struct prometheus *out, const char *name, uint64_t count, const char *help)
{
    prometheus_counter(out, name, help);
    prometheus_count(out, NULL, count);
}

static void gauge(struct prometheus *out, const char *name, int64_t value, const char *help)
{
    prometheus_gauge(out, name, help);
    prometheus_value(out, NULL, value);
}

static void histogram(struct prometheus *out, const char *name, const struct histogram *values,
                      const char *help)
{
    prometheus_histogram(out, name, help);
    prometheus_buckets(out, NULL, values);
}

static void write_state(struct prometheus *out, const struct runtime *runtime)
{
    struct runtime_gauges live = runtime_gauges(runtime);
    prometheus_gauge(out, "barricade_matches", "Lobbies and matches that this node runs.");
    for (enum status status = 0; status < STATUS_ENDED; status++) {
        prometheus_count(out, LABEL("state", status_name(status)), live.by_status[status]);
    }
    gauge(out, "barricade_oldest_unsettled_result_age_seconds", live.oldest_unsettled_ms,
          "The longest that a decided result has been waiting for its commit.");
    gauge(out, "barricade_ready", runtime_is_ready(runtime), "1 while /readyz passes.");
    gauge(out, "barricade_database_up", !runtime_database_is_away(runtime),
          "0 while the database has been silent for long enough to pause play.");
    gauge(out, "barricade_incident_active", live.in_incident,
          "1 while an incident pauses matches on this node.");
}

static void write_outcomes(struct prometheus *out, const struct runtime_stats *stats)
{
    counter(out, "barricade_match_starts_total", stats->starts, "Matches started.");
    prometheus_counter(out, "barricade_match_endings_total", "Matches ended.");
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        for (int reason = 0; reason < REASON_COUNT; reason++) {
            prometheus_count(out,
                             LABELS("outcome", outcome_name((enum outcome)outcome), "reason",
                                    reason_name((enum reason)reason)),
                             stats->endings[outcome][reason]);
        }
    }
    prometheus_counter(out, "barricade_match_pauses_total", "Stored pauses of matches.");
    for (int cause = 0; cause < CAUSE_COUNT; cause++) {
        prometheus_count(out, LABEL("cause", cause_name((enum cause)cause)), stats->pauses[cause]);
    }
    prometheus_counter(out, "barricade_incidents_total", "Incidents that this node took part in.");
    /* A node does not live to count its crash, and a disconnect is one match's. */
    for (enum cause cause = CAUSE_DATABASE; cause_restarts_turn(cause); cause++) {
        prometheus_count(out, LABEL("cause", cause_name(cause)), stats->incidents[cause]);
    }
    counter(out, "barricade_disconnects_total", stats->disconnects,
            "Seats in play whose socket closed or fell silent.");
}

static void write_timing(struct prometheus *out, const struct runtime_stats *stats)
{
    histogram(out, "barricade_turn_duration_seconds", &stats->turn_used_ms,
              "Time that players used for a move.");
    histogram(out, "barricade_timer_lateness_seconds", &stats->timer_late_ms,
              "How long after its time a timer of a match fired.");
    histogram(out, "barricade_move_duration_seconds", &stats->move_ms,
              "From the receipt of a move to its announcement.");
    histogram(out, "barricade_settlement_duration_seconds", &stats->payout_ms,
              "From the last move, resignation or deadline to the committed payout.");
    histogram(out, "barricade_round_trip_seconds", &stats->round_trip_ms,
              "From a ping of a seated player to its pong.");

    prometheus_histogram(out, "barricade_commit_duration_seconds", "From a batch to its answer.");
    prometheus_buckets(out, LABEL("lane", "moves"), &stats->moves.commit_ms);
    prometheus_buckets(out, LABEL("lane", "money"), &stats->money.commit_ms);
    prometheus_histogram(out, "barricade_commit_batch_writes", "Writes that one commit carried.");
    prometheus_buckets(out, LABEL("lane", "moves"), &stats->moves.batch_size);
    prometheus_buckets(out, LABEL("lane", "money"), &stats->money.batch_size);
}

static void write_refusals(struct prometheus *out, const char *transport,
                           const struct refusal_counts *refusals)
{
    for (size_t i = 0; i < refusals->length; i++) {
        prometheus_count(out, LABELS("transport", transport, "code", refusals->codes[i].code),
                         refusals->codes[i].count);
    }
}

static void write_requests(struct prometheus *out, const struct api *api)
{
    struct http_stats stats = *api_http_stats(api);
    /* An alert on a rise would miss the first of a series that began at 1. */
    refusals_add(&stats.http_refusals, "internal", 0);
    refusals_add(&stats.http_refusals, "busy", 0);
    refusals_add(&stats.http_refusals, "bad_signature", 0);
    http_stats_add_net(&stats, net_server_counters(api_server(api)));

    prometheus_counter(out, "barricade_http_responses_total", "REST replies, by class of status.");
    prometheus_count(out, LABEL("class", "2xx"), stats.replies[2]);
    prometheus_count(out, LABEL("class", "4xx"), stats.replies[4]);
    prometheus_count(out, LABEL("class", "5xx"), stats.replies[5]);
    histogram(out, "barricade_http_request_duration_seconds", &stats.reply_ms,
              "From a whole request to the start of its reply.");
    prometheus_counter(out, "barricade_refusals_total", "Requests and socket messages refused.");
    write_refusals(out, "http", &stats.http_refusals);
    write_refusals(out, "socket", &stats.socket_refusals);
}

static void write_sockets(struct prometheus *out, const struct net_server *server)
{
    const struct net_counters *net = net_server_counters(server);
    prometheus_gauge(out, "barricade_connections", "Open connections of the public listener.");
    prometheus_count(out, LABEL("kind", "http"), net->connections - net->websockets);
    prometheus_count(out, LABEL("kind", "socket"), net->websockets - net->protected_websockets);
    prometheus_count(out, LABEL("kind", "seated_socket"), net->protected_websockets);
    gauge(out, "barricade_max_connections", (int64_t)net_server_limits(server)->connections,
          "How many there may be.");
    counter(out, "barricade_connections_accepted_total", net->accepted, "Connections accepted.");

    prometheus_counter(out, "barricade_connections_cut_total", "Connections that we cut short.");
    prometheus_count(out, LABEL("reason", "full"), net->refused);
    prometheus_count(out, LABEL("reason", "evicted"), net->evicted_http + net->evicted_websockets);
    prometheus_count(out, LABEL("reason", "timeout"), net->timeouts);
    prometheus_count(out, LABEL("reason", "bad_frame"), net->bad_frames);
    prometheus_count(out, LABEL("reason", "slow_reader"), net->slow_readers);
    prometheus_count(out, LABEL("reason", "tls"), net->tls_failures);

    prometheus_counter(out, "barricade_socket_messages_total", "WebSocket messages.");
    prometheus_count(out, LABEL("direction", "in"), net->messages_in);
    prometheus_count(out, LABEL("direction", "out"), net->messages_out);
    prometheus_counter(out, "barricade_network_bytes_total", "Bytes through the public listener.");
    prometheus_count(out, LABEL("direction", "in"), net->bytes_in);
    prometheus_count(out, LABEL("direction", "out"), net->bytes_out);
}

static void write_ai(struct prometheus *out, const struct ai_pool *pool)
{
    prometheus_counter(out, "barricade_computer_moves_total", "Moves that the computer chose.");
    prometheus_count(out, LABEL("by", "search"), pool->searched);
    prometheus_count(out, LABEL("by", "glance"), pool->glanced);
    histogram(out, "barricade_computer_move_duration_seconds", &pool->answer_ms,
              "From the start of the computer's turn to its choice.");
    gauge(out, "barricade_computer_queued_moves", pool->waiting,
          "Turns of the computer that wait for a thread.");
}

static int64_t ms_of(struct timeval time)
{
    return time.tv_sec * 1000 + time.tv_usec / 1000;
}

static void write_process(struct prometheus *out, const struct metrics *metrics)
{
    const struct settings *settings = metrics->sources.settings;
    prometheus_gauge(out, "barricade_info", "The build, and the kind of money in the books.");
    char labels[LABELS_SIZE];
    prometheus_labels(
        labels, "%s,%s",
        LABELS("currency", settings->currency, "money", settings->sandbox ? "play" : "real"),
        LABELS("version", barricade_version, "commit", barricade_commit));
    prometheus_value(out, labels, 1);
    histogram(out, "barricade_event_loop_lag_seconds", metrics->sources.lag_ms,
              "For each turn of the loop, the longest that input can have gone unread.");
    counter(out, "barricade_log_lines_dropped_total", log_dropped(metrics->sources.log),
            "Lines lost because the reader of the log fell behind.");

    gauge(out, "process_start_time_seconds", metrics->started_unix_ms, "When the node started.");
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) == 0) {
        counter(out, "process_cpu_seconds_total",
                (uint64_t)(ms_of(usage.ru_utime) + ms_of(usage.ru_stime)),
                "User and system CPU time.");
    }
    size_t resident = 0;
    if (uv_resident_set_memory(&resident) == 0) {
        gauge(out, "process_resident_memory_bytes", (int64_t)resident, "Resident memory.");
    }
}

static void on_gauges_read(void *context, const struct pg_reply *reply)
{
    struct metrics *metrics = context;
    metrics->reading = false;
    metrics->fresh = reply->status == PG_OK;
    for (int i = 0; i < GAUGE_COUNT; i++) {
        metrics->known[i] = metrics->fresh && pg_text(reply->rows, 0, i) != NULL;
        metrics->values[i] = metrics->known[i] ? pg_int(reply->rows, 0, i) : 0;
    }
}

static void read_gauges(uv_timer_t *timer)
{
    struct metrics *metrics = timer->data;
    if (!metrics->reading) {
        metrics->reading = true;
        metrics->asked_ms = uv_now(timer->loop);
        pg_pool_query(metrics->sources.pool, "select * from read_gauges()", NULL, 0, on_gauges_read,
                      metrics);
    }
}

/* Writes the last reading, and starts the next. A node whose read failed shows none, or its old
 * values would hide those of the other nodes from max(). */
static void write_cluster(struct prometheus *out, struct metrics *metrics)
{
    prometheus_gauge(out, "barricade_gauges_fresh",
                     "1 if this node's last read of the barricade_cluster_ gauges succeeded.");
    prometheus_value(out, NULL, metrics->fresh);
    for (int i = 0; i < GAUGE_COUNT; i++) {
        if (metrics->known[i]) {
            prometheus_gauge(out, GAUGES[i].name, GAUGES[i].help);
            prometheus_value(out, NULL, metrics->values[i]);
        }
    }
    if (uv_now(metrics->timer.loop) >= metrics->asked_ms + GAUGES_APART_MS) {
        uv_timer_start(&metrics->timer, read_gauges, 0, GAUGES_EVERY_MS);
    }
}

void metrics_write(struct metrics *metrics, struct buffer *text)
{
    const struct metrics_sources *sources = &metrics->sources;
    struct prometheus out = {.text = text};
    write_state(&out, sources->runtime);
    write_outcomes(&out, runtime_stats(sources->runtime));
    write_timing(&out, runtime_stats(sources->runtime));
    write_requests(&out, sources->api);
    write_sockets(&out, api_server(sources->api));
    write_ai(&out, sources->ai_pool);
    write_process(&out, metrics);
    write_cluster(&out, metrics);
}

struct metrics *metrics_start(uv_loop_t *loop, const struct metrics_sources *sources)
{
    struct metrics *metrics = memory_zeroed(1, sizeof *metrics);
    metrics->sources = *sources;
    metrics->started_unix_ms = (int64_t)time(NULL) * 1000;
    uv_timer_init(loop, &metrics->timer);
    metrics->timer.data = metrics;
    uv_timer_start(&metrics->timer, read_gauges, 0, GAUGES_EVERY_MS);
    return metrics;
}

void metrics_close(struct metrics *metrics)
{
    uv_close((uv_handle_t *)&metrics->timer, NULL);
}

void metrics_free(struct metrics *metrics)
{
    free(metrics);
}

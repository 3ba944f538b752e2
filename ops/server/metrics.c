#include "ops/server/metrics.h"

#include <sys/resource.h>

#include "lobby/runtime/stats.h"
#include "ops/server/node.h"
#include "ops/server/prometheus.h"
#include "ops/server/version.h"

static void counter(struct prometheus *out, const char *name, uint64_t count, const char *help)
{
    expose_counter(out, name, help);
    expose_count(out, NULL, count);
}

static void gauge(struct prometheus *out, const char *name, int64_t value, const char *help)
{
    expose_gauge(out, name, help);
    expose_value(out, NULL, value);
}

static void histogram(struct prometheus *out, const char *name, const struct histogram *values,
                      const char *help)
{
    expose_histogram(out, name, help);
    expose_buckets(out, NULL, values);
}

static void write_state(struct prometheus *out, const struct runtime *runtime)
{
    struct runtime_gauges live = runtime_gauges(runtime);
    expose_gauge(out, "barricade_matches", "Lobbies and matches that this node runs.");
    for (enum status status = 0; status < STATUS_ENDED; status++) {
        expose_count(out, LABEL("state", status_name(status)), live.by_status[status]);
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
    expose_counter(out, "barricade_match_endings_total", "Matches ended.");
    for (int outcome = 0; outcome < OUTCOME_COUNT; outcome++) {
        for (int reason = 0; reason < REASON_COUNT; reason++) {
            expose_count(out,
                         LABELS("outcome", outcome_name((enum outcome)outcome), "reason",
                                reason_name((enum reason)reason)),
                         stats->endings[outcome][reason]);
        }
    }
    expose_counter(out, "barricade_match_pauses_total", "Stored pauses of matches.");
    for (int cause = 0; cause < CAUSE_COUNT; cause++) {
        expose_count(out, LABEL("cause", cause_name((enum cause)cause)), stats->pauses[cause]);
    }
    expose_counter(out, "barricade_incidents_total", "Incidents that this node took part in.");
    /* A node does not live to count its crash, and a disconnect is one match's. */
    for (enum cause cause = CAUSE_DATABASE; cause_restarts_turn(cause); cause++) {
        expose_count(out, LABEL("cause", cause_name(cause)), stats->incidents[cause]);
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

    expose_histogram(out, "barricade_commit_duration_seconds", "From a batch to its answer.");
    expose_buckets(out, LABEL("lane", "moves"), &stats->moves.commit_ms);
    expose_buckets(out, LABEL("lane", "money"), &stats->money.commit_ms);
    expose_histogram(out, "barricade_commit_batch_writes", "Writes that one commit carried.");
    expose_buckets(out, LABEL("lane", "moves"), &stats->moves.batch_size);
    expose_buckets(out, LABEL("lane", "money"), &stats->money.batch_size);
}

static void write_refusals(struct prometheus *out, const char *transport,
                           const struct refusal_counts *refusals)
{
    for (size_t i = 0; i < refusals->length; i++) {
        expose_count(out, LABELS("transport", transport, "code", refusals->codes[i].code),
                     refusals->codes[i].count);
    }
}

static void write_traffic(struct prometheus *out, const struct api *api)
{
    struct http_stats traffic = *api_http_stats(api);
    /* An alert on a rise would miss the first of a series that began at 1. */
    refusals_add(&traffic.http_refusals, "internal", 0);
    refusals_add(&traffic.http_refusals, "busy", 0);
    http_stats_add_net(&traffic, net_server_counters(api_server(api)));

    expose_counter(out, "barricade_http_responses_total", "REST replies, by class of status.");
    expose_count(out, LABEL("class", "2xx"), traffic.replies[2]);
    expose_count(out, LABEL("class", "4xx"), traffic.replies[4]);
    expose_count(out, LABEL("class", "5xx"), traffic.replies[5]);
    histogram(out, "barricade_http_request_duration_seconds", &traffic.reply_ms,
              "From a whole request to the start of its reply.");
    expose_counter(out, "barricade_refusals_total", "Requests and socket messages refused.");
    write_refusals(out, "http", &traffic.http_refusals);
    write_refusals(out, "socket", &traffic.socket_refusals);
}

static void write_sockets(struct prometheus *out, const struct net_server *server)
{
    const struct net_counters *net = net_server_counters(server);
    expose_gauge(out, "barricade_connections", "Open connections of the public listener.");
    expose_count(out, LABEL("kind", "http"), net->connections - net->websockets);
    expose_count(out, LABEL("kind", "socket"), net->websockets - net->protected_websockets);
    expose_count(out, LABEL("kind", "seated_socket"), net->protected_websockets);
    gauge(out, "barricade_max_connections", (int64_t)net_server_limits(server)->connections,
          "How many there may be.");
    counter(out, "barricade_connections_accepted_total", net->accepted, "Connections accepted.");

    expose_counter(out, "barricade_connections_cut_total", "Connections that we cut short.");
    expose_count(out, LABEL("reason", "full"), net->refused);
    expose_count(out, LABEL("reason", "evicted"), net->evicted_http + net->evicted_websockets);
    expose_count(out, LABEL("reason", "timeout"), net->timeouts);
    expose_count(out, LABEL("reason", "bad_frame"), net->bad_frames);
    expose_count(out, LABEL("reason", "slow_reader"), net->slow_readers);
    expose_count(out, LABEL("reason", "tls"), net->tls_failures);

    expose_counter(out, "barricade_socket_messages_total", "WebSocket messages.");
    expose_count(out, LABEL("direction", "in"), net->messages_in);
    expose_count(out, LABEL("direction", "out"), net->messages_out);
    expose_counter(out, "barricade_network_bytes_total", "Bytes through the public listener.");
    expose_count(out, LABEL("direction", "in"), net->bytes_in);
    expose_count(out, LABEL("direction", "out"), net->bytes_out);
}

static void write_thinking(struct prometheus *out, const struct ai_pool *thinking)
{
    expose_counter(out, "barricade_computer_moves_total", "Moves that the computer chose.");
    expose_count(out, LABEL("by", "search"), thinking->searched);
    expose_count(out, LABEL("by", "glance"), thinking->glanced);
    histogram(out, "barricade_computer_move_duration_seconds", &thinking->answer_ms,
              "From the start of the computer's turn to its choice.");
    gauge(out, "barricade_computer_queued_moves", thinking->waiting,
          "Turns of the computer that wait for a thread.");
}

static int64_t ms_of(struct timeval time)
{
    return time.tv_sec * 1000 + time.tv_usec / 1000;
}

static void write_process(struct prometheus *out, const struct node *node)
{
    const struct settings *settings = node->settings;
    expose_gauge(out, "barricade_info", "The build, and the kind of money in the books.");
    char labels[LABELS_SIZE];
    expose_labels(
        labels, "%s,%s",
        LABELS("currency", settings->currency, "money", settings->sandbox ? "play" : "real"),
        LABELS("version", barricade_version, "commit", barricade_commit));
    expose_value(out, labels, 1);
    histogram(out, "barricade_event_loop_lag_seconds", &node->pump.lag_ms,
              "For each turn of the loop, the longest that input can have gone unread.");
    counter(out, "barricade_log_lines_dropped_total", log_dropped(node->log),
            "Lines lost because the reader of the log fell behind.");

    gauge(out, "process_start_time_seconds", node->started_unix_ms, "When the node started.");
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

void metrics_write(struct node *node, struct buffer *text)
{
    struct prometheus out = {.text = text};
    write_state(&out, node->runtime);
    write_outcomes(&out, runtime_stats(node->runtime));
    write_timing(&out, runtime_stats(node->runtime));
    write_traffic(&out, node->api);
    write_sockets(&out, api_server(node->api));
    write_thinking(&out, &node->thinking);
    write_process(&out, node);
    gauges_expose(&node->gauges, &out);
}

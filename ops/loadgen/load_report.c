#include "ops/loadgen/load_report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include <jansson.h>

#include "api/net/buffer.h"

void samples_add(struct samples *samples, int64_t duration_ns)
{
    buffer_append(&samples->values, &duration_ns, sizeof duration_ns);
}

struct spread {
    size_t count;
    double min_ms, p50_ms, p90_ms, p99_ms, max_ms; /* 0 if there are none */
};

static int compare(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* By nearest rank. */
static double percentile_ms(const int64_t *sorted, size_t count, size_t percent)
{
    size_t rank = (count * percent + 99) / 100;
    return (double)sorted[rank > 0 ? rank - 1 : 0] / 1e6;
}

static struct spread samples_spread(struct samples *samples)
{
    int64_t *values = (void *)samples->values.data;
    size_t count = samples->values.bytes / sizeof *values;
    if (count == 0) {
        return (struct spread){0};
    }
    qsort(values, count, sizeof *values, compare);
    return (struct spread){
        .count = count,
        .min_ms = percentile_ms(values, count, 0),
        .p50_ms = percentile_ms(values, count, 50),
        .p90_ms = percentile_ms(values, count, 90),
        .p99_ms = percentile_ms(values, count, 99),
        .max_ms = percentile_ms(values, count, 100),
    };
}

void samples_free(struct samples *samples)
{
    buffer_release(&samples->values);
}

enum {
    STARTS_PER_LINE = 100
};

static const struct {
    const char *name;
    const char *news;
} PHASES[] = {
    [PHASE_SIGNING_IN] = {"enrolling", "Signing the players in"},
    [PHASE_SEATING] = {"seating", "Starting the matches"},
    [PHASE_WARMING] = {"warming", "Warming up"},
    [PHASE_MEASURING] = {"measuring", "Measuring"},
    [PHASE_DRAINING] = {"draining", "Waiting for the last answers"},
    [PHASE_ENDING] = {"ending", "Ending the matches"},
};

struct load_results {
    struct spread latency, send_lag, seating, expiry;
    double window_s, rate;
    double deadlines_ms; /* from the first deadline to the last */
    double all_paid_ms;  /* from the first deadline to the last payout */
    int64_t unanswered, errors;
};

void report_phase(const struct load *load)
{
    if (load->plan->json) {
        printf("{\"phase\":\"%s\"}\n", PHASES[load->phase].name);
        (void)fflush(stdout);
    } else {
        (void)fprintf(stderr, "%s\n", PHASES[load->phase].news);
    }
}

void report_started(const struct load *load)
{
    if (load->plan->json && load->phase == PHASE_SEATING &&
        load->stats.started % STARTS_PER_LINE == 0) {
        printf("{\"phase\":\"seating\",\"started\":%d}\n", load->stats.started);
        (void)fflush(stdout);
    }
}

static struct load_results sum_up(struct load *load)
{
    struct load_stats *stats = &load->stats;
    struct load_results results = {
        .latency = samples_spread(&stats->latency),
        .send_lag = samples_spread(&stats->send_lag),
        .seating = samples_spread(&stats->seating),
        .expiry = samples_spread(&stats->expiry),
        .window_s = (double)load->window_ns / 1e9,
        .deadlines_ms = (double)(stats->last_deadline_ns - stats->first_deadline_ns) / 1e6,
        .all_paid_ms = (double)(stats->last_expired_ns - stats->first_deadline_ns) / 1e6,
    };
    results.rate = (double)stats->told_in_window / results.window_s;
    results.unanswered = stats->offered - (int64_t)results.latency.count;
    results.errors =
        results.unanswered + stats->refusals + stats->lost_matches + stats->early_timeouts;
    return results;
}

static json_t *spread_json(struct spread spread)
{
    return json_pack("{s:I, s:f, s:f, s:f, s:f, s:f}", "count", (json_int_t)spread.count, "min",
                     spread.min_ms, "p50", spread.p50_ms, "p90", spread.p90_ms, "p99",
                     spread.p99_ms, "max", spread.max_ms);
}

static void print_json(const struct load *load, const struct load_results *results)
{
    const struct load_stats *stats = &load->stats;
    json_t *moves =
        json_pack("{s:I, s:I, s:I}", "offered", (json_int_t)stats->offered, "walls",
                  (json_int_t)stats->walls, "told_in_window", (json_int_t)stats->told_in_window);
    json_t *errors =
        json_pack("{s:I, s:i, s:i, s:i}", "unanswered", (json_int_t)results->unanswered, "refusals",
                  stats->refusals, "lost_matches", stats->lost_matches, "early_timeouts",
                  stats->early_timeouts);
    json_t *json =
        json_pack("{s:s, s:i, s:i, s:f, s:f, s:o, s:o, s:o, s:o, s:o, s:f, s:f, s:i, s:o}", "phase",
                  "done", "matches", load->plan->matches, "offered_rate", load->plan->rate,
                  "achieved_rate", results->rate, "window_s", results->window_s, "moves", moves,
                  "latency_ms", spread_json(results->latency), "send_lag_ms",
                  spread_json(results->send_lag), "seating_ms", spread_json(results->seating),
                  "expiry_ms", spread_json(results->expiry), "deadlines_ms", results->deadlines_ms,
                  "all_paid_ms", results->all_paid_ms, "pauses", stats->pauses, "errors", errors);
    json_object_set_new(json, "started", json_integer(stats->started));
    json_dumpf(json, stdout, JSON_COMPACT | JSON_REAL_PRECISION(6));
    putchar('\n');
    json_decref(json);
}

static void print_spread(const char *name, struct spread spread)
{
    if (spread.count > 0) {
        printf("%-28s%9zu%9.2f%9.2f%9.2f%9.2f\n", name, spread.count, spread.p50_ms, spread.p90_ms,
               spread.p99_ms, spread.max_ms);
    }
}

static void print_text(const struct load *load, const struct load_results *results)
{
    const struct load_stats *stats = &load->stats;
    if (load->plan->whole > 0) {
        printf("%d whole matches in %.1f s: %.0f moves/s", stats->started, results->window_s,
               results->rate);
    } else {
        printf("%d matches for %.1f s: %d moves/s offered, %.0f achieved", load->plan->matches,
               results->window_s, load->plan->rate, results->rate);
    }
    printf("; %" PRId64 " of %" PRId64 " moves were walls\n\n", stats->walls, stats->offered);
    printf("%-28s%9s%9s%9s%9s%9s\n", "Milliseconds", "count", "p50", "p90", "p99", "max");
    print_spread("Move due to opponent told", results->latency);
    print_spread("  the generator's own lag", results->send_lag);
    print_spread("Lobby opened to started", results->seating);
    print_spread("Deadline to payout told", results->expiry);
    if (results->expiry.count > 0) {
        printf("\nThe deadlines fell within %.0f ms, and all were paid %.0f ms after the first\n",
               results->deadlines_ms, results->all_paid_ms);
    }
    printf("\nPauses: %d\nErrors: %" PRId64 " moves unanswered, %d refusals, %d matches lost, %d "
           "timeouts early\n",
           stats->pauses, results->unanswered, stats->refusals, stats->lost_matches,
           stats->early_timeouts);
}

bool report_results(struct load *load)
{
    struct load_results results = sum_up(load);
    (load->plan->json ? print_json : print_text)(load, &results);
    return results.errors == 0;
}

#include "ops/loadgen/report.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>

enum {
    STARTS_PER_LINE = 100
};

static const struct {
    const char *name;
    const char *news;
} PHASES[] = {
    [PHASE_ENROLLING] = {"enrolling", "Signing the players in"},
    [PHASE_SEATING] = {"seating", "Starting the matches"},
    [PHASE_WARMING] = {"warming", "Warming up"},
    [PHASE_MEASURING] = {"measuring", "Measuring"},
    [PHASE_DRAINING] = {"draining", "Waiting for the last answers"},
    [PHASE_ENDING] = {"ending", "Ending the matches"},
};

struct results {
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
        load->tally.started % STARTS_PER_LINE == 0) {
        printf("{\"phase\":\"seating\",\"started\":%d}\n", load->tally.started);
        (void)fflush(stdout);
    }
}

static struct results sum_up(struct load *load)
{
    struct stats *tally = &load->tally;
    struct results results = {
        .latency = samples_spread(&tally->latency),
        .send_lag = samples_spread(&tally->send_lag),
        .seating = samples_spread(&tally->seating),
        .expiry = samples_spread(&tally->expiry),
        .window_s = (double)load->window_ns / 1e9,
        .deadlines_ms = (double)(tally->last_deadline_ns - tally->first_deadline_ns) / 1e6,
        .all_paid_ms = (double)(tally->last_expired_ns - tally->first_deadline_ns) / 1e6,
    };
    results.rate = (double)tally->told_in_window / results.window_s;
    results.unanswered = tally->offered - (int64_t)results.latency.count;
    results.errors =
        results.unanswered + tally->refusals + tally->lost_matches + tally->early_timeouts;
    return results;
}

static json_t *spread_json(struct spread spread)
{
    return json_pack("{s:I, s:f, s:f, s:f, s:f, s:f}", "count", (json_int_t)spread.count, "min",
                     spread.min_ms, "p50", spread.p50_ms, "p90", spread.p90_ms, "p99",
                     spread.p99_ms, "max", spread.max_ms);
}

static void print_json(const struct load *load, const struct results *results)
{
    const struct stats *tally = &load->tally;
    json_t *moves =
        json_pack("{s:I, s:I, s:I}", "offered", (json_int_t)tally->offered, "walls",
                  (json_int_t)tally->walls, "told_in_window", (json_int_t)tally->told_in_window);
    json_t *errors =
        json_pack("{s:I, s:i, s:i, s:i}", "unanswered", (json_int_t)results->unanswered, "refusals",
                  tally->refusals, "lost_matches", tally->lost_matches, "early_timeouts",
                  tally->early_timeouts);
    json_t *json =
        json_pack("{s:s, s:i, s:i, s:f, s:f, s:o, s:o, s:o, s:o, s:o, s:f, s:f, s:i, s:o}", "phase",
                  "done", "matches", load->plan->matches, "offered_rate", load->plan->rate,
                  "achieved_rate", results->rate, "window_s", results->window_s, "moves", moves,
                  "latency_ms", spread_json(results->latency), "send_lag_ms",
                  spread_json(results->send_lag), "seating_ms", spread_json(results->seating),
                  "expiry_ms", spread_json(results->expiry), "deadlines_ms", results->deadlines_ms,
                  "all_paid_ms", results->all_paid_ms, "pauses", tally->pauses, "errors", errors);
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

static void print_text(const struct load *load, const struct results *results)
{
    const struct stats *tally = &load->tally;
    printf("%d matches for %.1f s: %d moves/s offered, %.0f achieved; %" PRId64 " of %" PRId64
           " moves were walls\n\n",
           load->plan->matches, results->window_s, load->plan->rate, results->rate, tally->walls,
           tally->offered);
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
           tally->pauses, results->unanswered, tally->refusals, tally->lost_matches,
           tally->early_timeouts);
}

bool report_results(struct load *load)
{
    struct results results = sum_up(load);
    (load->plan->json ? print_json : print_text)(load, &results);
    return results.errors == 0;
}

/* A run, phase by phase. One timer drives it, and every wait on the server has a bound. */
#include "ops/loadgen/load.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "engine/base/digest.h"
#include "engine/base/memory.h"
#include "ops/loadgen/load_match.h"
#include "ops/loadgen/load_report.h"
#include "ops/loadgen/load_script.h"
#include "ops/loadgen/load_state.h"

enum {
    TICK_MS = 1,
    SWEEP_MS = 100,
    TIMEOUT_S = 30,
    SCRIPTS_MAX = 128,
};

static const int STOP_SIGNALS[] = {SIGINT, SIGTERM};

static void enter(struct load *load, enum load_phase phase)
{
    load->phase = phase;
    load->progress_ns = load_now_ns();
    report_phase(load);
}

static void begin_ending(struct load *load)
{
    if (load->phase == PHASE_MEASURING) {
        load->window_ns = load_now_ns() - pace_window_start_ns(load);
    }
    enter(load, PHASE_ENDING);
    for (int i = 0; i < load->begun; i++) {
        load_match_finish(&load->matches[i]);
    }
}

static void stop(struct load *load)
{
    load->phase = PHASE_DONE;
    uv_close((uv_handle_t *)&load->ticker, NULL);
    for (size_t i = 0; i < sizeof STOP_SIGNALS / sizeof *STOP_SIGNALS; i++) {
        uv_close((uv_handle_t *)&load->signals[i], NULL);
    }
    http_client_close(load->http);
    ws_client_close(load->ws, NULL, NULL);
}

/* Keeps SEATING_AT_ONCE matches at `work`, and says whether all are through it. */
static bool work_through(struct load *load, void (*work)(struct load_match *), int *begun,
                         int through)
{
    while (*begun < load->plan->matches && *begun - through < SEATING_AT_ONCE) {
        work(&load->matches[(*begun)++]);
    }
    return through == load->plan->matches;
}

static void step_towards_window(struct load *load, int64_t now_ns)
{
    const struct load_protocol *protocol = load->plan->protocol;
    if (load->phase == PHASE_CHECKING && load->server_checked) {
        enter(load, PHASE_SIGNING_IN);
    }
    if (load->phase == PHASE_SIGNING_IN &&
        (protocol->sign_in == NULL ||
         work_through(load, protocol->sign_in, &load->signing_in, load->stats.signed_in))) {
        load->pace_began_ns = now_ns;
        enter(load, load->plan->whole > 0 ? PHASE_MEASURING : PHASE_SEATING);
    }
    if (load->phase == PHASE_SEATING &&
        work_through(load, load_match_seat, &load->begun, load->stats.started)) {
        load->pace_began_ns = now_ns;
        enter(load, PHASE_WARMING);
    }
    if (load->phase == PHASE_WARMING && now_ns >= pace_window_start_ns(load)) {
        enter(load, PHASE_MEASURING);
    }
}

static void step_pace(struct load *load, int64_t now_ns)
{
    /* While turns are running out, the other matches play on. */
    int64_t end_ns = pace_window_end_ns(load);
    pace_offer(load, now_ns < end_ns || load->stats.expiring > 0 ? now_ns : end_ns);

    if (load->phase == PHASE_MEASURING && now_ns >= end_ns) {
        load->window_ns = now_ns - pace_window_start_ns(load);
        enter(load, PHASE_DRAINING);
    }
    bool drained = load->phase == PHASE_DRAINING && load->stats.owed + load->stats.expiring == 0;
    if (drained || load->stats.over == load->plan->matches) {
        begin_ending(load);
    }
}

static void step_whole_matches(struct load *load)
{
    while (load->begun < load->plan->matches && load->stats.seated < load->plan->whole) {
        load_match_seat(&load->matches[load->begun++]);
    }
    if (load->stats.over == load->plan->whole || load->stats.lost_matches > 0) {
        begin_ending(load);
    }
}

/* Keeps early matches from timing out, and gives up on a server that has gone quiet. */
static void sweep(struct load *load, int64_t now_ns)
{
    load->swept_ns = now_ns;
    int64_t expected_ns = load->progress_ns;
    for (struct load_match *match = load->matches; match < load->matches + load->begun; match++) {
        load_match_keep_alive(match, now_ns);
        int64_t deadline_ns = match->turn_began_ns + match->turn_ns;
        if (match->stage == LOAD_MATCH_PLAYING && match->expiring && deadline_ns > expected_ns) {
            expected_ns = deadline_ns;
        }
    }
    bool ends_on_time =
        load->plan->whole == 0 && (load->phase == PHASE_WARMING || load->phase == PHASE_MEASURING);
    if (!ends_on_time && now_ns - expected_ns > TIMEOUT_S * NS_PER_S) {
        load_fail(load, "gave up after waiting %d s for the server", TIMEOUT_S);
    }
}

static void step_ending(struct load *load, int64_t now_ns)
{
    if (load->stats.over == load->stats.seated) {
        stop(load);
    } else if (now_ns - load->progress_ns > TIMEOUT_S * NS_PER_S) {
        load_fail(load, "%d matches did not end", load->stats.seated - load->stats.over);
        stop(load);
    }
}

static void on_tick(uv_timer_t *ticker)
{
    struct load *load = ticker->data;
    int64_t now_ns = load_now_ns();
    if (load->phase == PHASE_ENDING) {
        step_ending(load, now_ns);
    } else if (load->failed || load->interrupted) {
        begin_ending(load);
    } else {
        if (now_ns - load->swept_ns >= SWEEP_MS * NS_PER_MS) {
            sweep(load, now_ns);
        }
        step_towards_window(load, now_ns);
        if (load->phase >= PHASE_WARMING) {
            load->plan->whole > 0 ? step_whole_matches(load) : step_pace(load, now_ns);
        }
    }
}

/* The first ends the matches in good order; a second ends the process. */
static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    struct load *load = handle->data;
    load->interrupted = true;
}

static void prepare_matches(struct load *load)
{
    int matches = load->plan->matches;
    int games = load->plan->whole > 0 ? load->plan->whole : matches;
    load->script_count = games < SCRIPTS_MAX ? games : SCRIPTS_MAX;
    load->scripts = memory_zeroed((size_t)load->script_count, sizeof *load->scripts);
    for (int i = 0; i < load->script_count; i++) {
        if (load->plan->whole > 0) {
            script_write_whole(&load->scripts[i], (unsigned)i);
        } else {
            script_write(&load->scripts[i], (unsigned)i, plan_plies(load->plan));
        }
    }
    load->matches = memory_zeroed(1, (size_t)matches * sizeof *load->matches);
    for (int i = 0; i < matches; i++) {
        struct load_match *match = &load->matches[i];
        *match = (struct load_match){
            .load = load,
            .index = i,
            .players = {{.match = match}, {.match = match}},
        };
    }
}

static void start(struct load *load)
{
    if (uv_loop_init(&load->loop) != 0) {
        abort();
    }
    load->run_id = (uint32_t)random_number();
    load->http = http_client_new(&load->loop);
    load->ws = ws_client_new(&load->loop);
    load->progress_ns = load_now_ns();
    for (size_t i = 0; i < sizeof STOP_SIGNALS / sizeof *STOP_SIGNALS; i++) {
        uv_signal_init(&load->loop, &load->signals[i]);
        load->signals[i].data = load;
        uv_signal_start_oneshot(&load->signals[i], on_signal, STOP_SIGNALS[i]);
    }
    uv_timer_init(&load->loop, &load->ticker);
    load->ticker.data = load;
    uv_timer_start(&load->ticker, on_tick, TICK_MS, TICK_MS);

    load->server_checked = load->plan->protocol->check_server == NULL;
    if (!load->server_checked) {
        load->plan->protocol->check_server(load);
    }
}

bool load_run(const struct load_plan *plan)
{
    struct load load = {.plan = plan};
    prepare_matches(&load);
    start(&load);
    uv_run(&load.loop, UV_RUN_DEFAULT);
    bool clean = load.window_ns > 0 && report_results(&load);

    http_client_free(load.http);
    ws_client_free(load.ws);
    uv_loop_close(&load.loop);
    samples_free(&load.stats.latency);
    samples_free(&load.stats.send_lag);
    samples_free(&load.stats.seating);
    samples_free(&load.stats.expiry);
    free(load.matches);
    free(load.scripts);
    return clean && !load.failed;
}

enum {
    MATCHES_MAX = 100000,
    WHOLE_MAX = 10000000,
    RATE_MAX = 100000,
    SECONDS_MAX = 3600,
    SPARE_DESCRIPTORS = 2 * SEATING_AT_ONCE + 32,
    SPARE_PLIES = 60, /* for the moves that keep a match alive until all are seated */
};

static bool read_number(const struct arguments *arguments, const char *name, int min, int max,
                        int *number)
{
    const char *text = arguments_option(arguments, name);
    int64_t value = *number;
    if (text != NULL && !argument_digits(text, min, max, &value)) {
        (void)fprintf(stderr, "barricade: --%s must be a whole number from %d to %d\n", name, min,
                      max);
        return false;
    }
    *number = (int)value;
    return true;
}

static bool read_format(const char *text, bool *json)
{
    *json = text != NULL && strcmp(text, "json") == 0;
    if (text != NULL && !*json && strcmp(text, "text") != 0) {
        (void)fprintf(stderr, "barricade: --format must be text or json\n");
        return false;
    }
    return true;
}

static bool is_feasible(const struct load_plan *plan)
{
    int plies = plan_plies(plan);
    if (plan->whole == 0 && plies > SCRIPT_PLIES - SPARE_PLIES) {
        (void)fprintf(stderr,
                      "barricade: each match would need %d moves, and can make %d; raise "
                      "--matches, or lower --rate or --seconds\n",
                      plies, SCRIPT_PLIES - SPARE_PLIES);
        return false;
    }
    int needed = LOAD_MATCH_PLAYERS * plan->matches + SPARE_DESCRIPTORS;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < (rlim_t)needed) {
        (void)fprintf(stderr, "barricade: %d matches need %d descriptors, and the limit is %llu\n",
                      plan->matches, needed, (unsigned long long)limit.rlim_cur);
        return false;
    }
    return true;
}

/* Whole matches keep to no timetable. */
static bool read_whole(const struct arguments *arguments, struct load_plan *plan)
{
    static const char *const PACED[] = {"rate", "warm-up", "seconds", "expire"};
    if (!read_number(arguments, "whole", 1, WHOLE_MAX, &plan->whole)) {
        return false;
    }
    for (size_t i = 0; plan->whole > 0 && i < sizeof PACED / sizeof *PACED; i++) {
        if (arguments_option(arguments, PACED[i]) != NULL) {
            (void)fprintf(stderr, "barricade: --%s does not go with --whole\n", PACED[i]);
            return false;
        }
        plan->rate = plan->warm_up_s = 0;
    }
    return true;
}

bool load_options_read(struct load_plan *plan, const struct arguments *arguments)
{
    *plan = (struct load_plan){.matches = 100, .rate = 100, .warm_up_s = 2, .window_s = 10};
    return read_number(arguments, "matches", 1, MATCHES_MAX, &plan->matches) &&
           read_number(arguments, "rate", 1, RATE_MAX, &plan->rate) &&
           read_number(arguments, "warm-up", 0, SECONDS_MAX, &plan->warm_up_s) &&
           read_number(arguments, "seconds", 1, SECONDS_MAX, &plan->window_s) &&
           read_number(arguments, "expire", 0, plan->matches, &plan->expiring) &&
           read_whole(arguments, plan) &&
           read_format(arguments_option(arguments, "format"), &plan->json) && is_feasible(plan);
}

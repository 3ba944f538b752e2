/* A run, phase by phase. One timer drives it, and every wait on the server has a bound. */
#include "ops/loadgen/load.h"

#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine/base/digest.h"
#include "engine/base/memory.h"
#include "ops/loadgen/dialect.h"
#include "ops/loadgen/duel.h"
#include "ops/loadgen/pace.h"
#include "ops/loadgen/report.h"
#include "ops/loadgen/script.h"

enum {
    TICK_MS = 1,
    SWEEP_MS = 100,
    PATIENCE_S = 30,
    SCRIPTS_MAX = 128,
};

static const int STOP_SIGNALS[] = {SIGINT, SIGTERM};

void load_fail(struct load *load, const char *format, ...)
{
    if (load->failed) {
        return;
    }
    load->failed = true;
    va_list arguments;
    va_start(arguments, format);
    (void)fputs("barricade: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
}

static void enter(struct load *load, enum phase phase)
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
        duel_finish(&load->duels[i]);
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
    ws_client_close(load->net, NULL, NULL);
}

/* Keeps SEATING_AT_ONCE duels at `work`, and says whether all are through it. */
static bool work_through(struct load *load, void (*work)(struct duel *), int *begun, int through)
{
    while (*begun < load->plan->matches && *begun - through < SEATING_AT_ONCE) {
        work(&load->duels[(*begun)++]);
    }
    return through == load->plan->matches;
}

static void step_towards_window(struct load *load, int64_t now_ns)
{
    const struct dialect *dialect = load->plan->dialect;
    if (load->phase == PHASE_VETTING && load->vetted) {
        enter(load, PHASE_ENROLLING);
    }
    if (load->phase == PHASE_ENROLLING &&
        (dialect->enrol == NULL ||
         work_through(load, dialect->enrol, &load->enrolling, load->tally.enrolled))) {
        enter(load, PHASE_SEATING);
    }
    if (load->phase == PHASE_SEATING &&
        work_through(load, duel_seat, &load->begun, load->tally.started)) {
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
    pace_offer(load, now_ns < end_ns || load->tally.expiring > 0 ? now_ns : end_ns);

    if (load->phase == PHASE_MEASURING && now_ns >= end_ns) {
        load->window_ns = now_ns - pace_window_start_ns(load);
        enter(load, PHASE_DRAINING);
    }
    bool drained = load->phase == PHASE_DRAINING && load->tally.owed + load->tally.expiring == 0;
    if (drained || load->tally.over == load->plan->matches) {
        begin_ending(load);
    }
}

/* Keeps early matches from timing out, and gives up on a server that has gone quiet. */
static void sweep(struct load *load, int64_t now_ns)
{
    load->swept_ns = now_ns;
    int64_t expected_ns = load->progress_ns;
    for (struct duel *duel = load->duels; duel < load->duels + load->begun; duel++) {
        duel_keep_alive(duel, now_ns);
        int64_t deadline_ns = duel->turn_began_ns + duel->turn_ns;
        if (duel->stage == DUEL_PLAYING && duel->expiring && deadline_ns > expected_ns) {
            expected_ns = deadline_ns;
        }
    }
    bool ends_on_time = load->phase == PHASE_WARMING || load->phase == PHASE_MEASURING;
    if (!ends_on_time && now_ns - expected_ns > PATIENCE_S * NS_PER_S) {
        load_fail(load, "gave up after waiting %d s for the server", PATIENCE_S);
    }
}

static void step_ending(struct load *load, int64_t now_ns)
{
    if (load->tally.over == load->begun) {
        stop(load);
    } else if (now_ns - load->progress_ns > PATIENCE_S * NS_PER_S) {
        load_fail(load, "%d matches did not end", load->begun - load->tally.over);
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
            step_pace(load, now_ns);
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

static void prepare_duels(struct load *load)
{
    int matches = load->plan->matches;
    int scripts = matches < SCRIPTS_MAX ? matches : SCRIPTS_MAX;
    load->scripts = memory_zeroed(1, (size_t)scripts * sizeof *load->scripts);
    for (int i = 0; i < scripts; i++) {
        script_write(&load->scripts[i], (unsigned)i, plan_plies(load->plan));
    }
    load->duels = memory_zeroed(1, (size_t)matches * sizeof *load->duels);
    for (int i = 0; i < matches; i++) {
        struct duel *duel = &load->duels[i];
        *duel = (struct duel){
            .load = load,
            .index = i,
            .players = {{.duel = duel}, {.duel = duel}},
            .script = &load->scripts[i % scripts],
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
    load->net = ws_client_new(&load->loop);
    load->progress_ns = load_now_ns();
    for (size_t i = 0; i < sizeof STOP_SIGNALS / sizeof *STOP_SIGNALS; i++) {
        uv_signal_init(&load->loop, &load->signals[i]);
        load->signals[i].data = load;
        uv_signal_start_oneshot(&load->signals[i], on_signal, STOP_SIGNALS[i]);
    }
    uv_timer_init(&load->loop, &load->ticker);
    load->ticker.data = load;
    uv_timer_start(&load->ticker, on_tick, TICK_MS, TICK_MS);

    load->vetted = load->plan->dialect->vet == NULL;
    if (!load->vetted) {
        load->plan->dialect->vet(load);
    }
}

bool load_run(const struct load_plan *plan)
{
    struct load load = {.plan = plan};
    prepare_duels(&load);
    start(&load);
    uv_run(&load.loop, UV_RUN_DEFAULT);
    bool clean = load.window_ns > 0 && report_results(&load);

    http_client_free(load.http);
    ws_client_free(load.net);
    uv_loop_close(&load.loop);
    samples_free(&load.tally.latency);
    samples_free(&load.tally.send_lag);
    samples_free(&load.tally.seating);
    samples_free(&load.tally.expiry);
    free(load.duels);
    free(load.scripts);
    return clean && !load.failed;
}

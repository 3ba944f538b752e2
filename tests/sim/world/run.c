#include "tests/sim/world/run.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/memory.h"
#include "tests/sim/checks/check_invariants.h"
#include "tests/sim/players/bot.h"
#include "tests/sim/world/faults.h"
#include "tests/sim/world/world.h"

enum {
    LOOK_EVERY_MS = 1000,
    /* Enough for the last fault to end, and for a staller to finish a game. */
    DRAIN_MAX_MS = 3 * 3600 * 1000,
};

static void play_out(struct world *world, struct chaos *chaos)
{
    while (world->started < RUN_MATCHES_PER_SEED &&
           world_run_until(world, world_now_ms(world) + LOOK_EVERY_MS)) {
        check_progress(world);
    }
    if (world->failure.check != NULL) {
        return;
    }
    chaos->stopped = true;
    TRACE(world, 0, "no more faults");

    int64_t until_ms = world_now_ms(world) + DRAIN_MAX_MS;
    while (world_run_until(world, world_now_ms(world) + LOOK_EVERY_MS) &&
           world_now_ms(world) < until_ms && !is_drained(world)) {
    }
    check_end_of_run(world);
}

static void trace_spec(const struct world *world)
{
    const struct world_spec *spec = &world->spec;
    const struct timing *timing = &spec->timing;
    TRACE(world, 0, "%d players; turn %d, reconnect %d, silence %d, return %d, void %d",
          spec->players, timing->turn_ms, timing->reconnect_ms, timing->silence_ms,
          timing->return_ms, timing->outage_void_ms);
    TRACE(world, 0,
          "lease %" PRId64 ", database silence %" PRId64 ", stall %" PRId64 ", crowd %" PRId64,
          spec->lease_ms, spec->database_silence_ms, spec->stall_ms, spec->crowd_min);
}

struct failure run_seed(uint64_t seed, struct trace trace, struct totals *totals)
{
    struct rng rng = {seed};
    struct world_spec spec = world_spec_draw(&rng);
    struct world *world = world_new(&spec, rng_next(&rng), trace);
    trace_spec(world);

    struct bot *bots = memory_zeroed((size_t)spec.players, sizeof *bots);
    for (int i = 0; i < spec.players; i++) {
        bot_start(&bots[i], &world->clients[i + 1], RUN_MATCHES_PER_SEED);
    }
    struct chaos chaos;
    chaos_start(&chaos, world);
    play_out(world, &chaos);

    struct failure failure = world->failure;
    world->totals.seeds = 1;
    world->totals.virtual_ms = world_now_ms(world);
    totals_add(totals, &world->totals);
    world_free(world);
    free(bots);
    return failure;
}

/* A signal handler takes no argument, and a failed assertion must name its seed too. */
static char abort_message[TRACE_TEXT_SIZE];

static void print_abort_message(int number)
{
    (void)number;
    (void)!write(STDERR_FILENO, abort_message, strlen(abort_message));
}

static void explain(uint64_t seed, const struct failure *failure, int64_t matches, FILE *out)
{
    struct totals ignored = {0};
    run_seed(seed, (struct trace){out, failure->match_id}, &ignored);
    fprintf(out,
            "seed %" PRIu64 " failed \"%s\" in match %" PRId64 ", after %" PRId64 " matches: %s\n",
            seed, failure->check, failure->match_id, matches, failure->detail);
}

bool run_seeds(uint64_t first, uint64_t last, int64_t matches, struct totals *totals, FILE *out)
{
    struct sigaction before;
    sigaction(SIGABRT, &(struct sigaction){.sa_handler = print_abort_message}, &before);
    struct failure failure = {0};
    for (uint64_t seed = first; seed <= last && totals->matches < matches; seed++) {
        snprintf(abort_message, sizeof abort_message, "seed %" PRIu64 " aborted\n", seed);
        failure = run_seed(seed, (struct trace){0}, totals);
        if (failure.check != NULL) {
            explain(seed, &failure, totals->matches, out);
            break;
        }
    }
    sigaction(SIGABRT, &before, NULL);
    return failure.check == NULL;
}

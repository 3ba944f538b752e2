#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "tests/sim/checks/check_invariants.h"
#include "tests/sim/world/run.h"
#include "tests/sim/world/world.h"

enum {
    MATCHES = 4800,
    LONG_MATCHES = 90000
};

static void expect_every_ending(const struct totals *totals)
{
    assert_true(totals->endings[OUTCOME_WIN][REASON_GOAL] > 0);
    assert_true(totals->endings[OUTCOME_WIN][REASON_TIMEOUT] > 0);
    assert_true(totals->endings[OUTCOME_WIN][REASON_RESIGNED] > 0);
    assert_true(totals->endings[OUTCOME_WIN][REASON_ABANDONED] > 0);
    assert_true(totals->endings[OUTCOME_DRAW][REASON_REPETITION] > 0);
    assert_true(totals->endings[OUTCOME_VOID][REASON_ABANDONED] > 0);
    assert_true(totals->endings[OUTCOME_VOID][REASON_INCIDENT] > 0);
    assert_true(totals->endings[OUTCOME_VOID][REASON_OPERATOR] > 0);
}

static void expect_every_game(const struct totals *totals)
{
    for (int staked = 0; staked < 2; staked++) {
        for (enum mode mode = 0; mode < (int)MODE_COUNT; mode++) {
            for (enum format format = 0; format < (int)FORMAT_COUNT; format++) {
                assert_true((totals->variants[mode][format][staked] > 0) ==
                            variant_exists(mode, format));
            }
        }
        for (int clock = 0; clock < CLOCKS_COUNT; clock++) {
            assert_true(totals->clocks[clock][staked] > 0);
        }
    }
    for (int path = 0; path < PATH_COUNT; path++) {
        assert_true(totals->paths[path] > 0);
    }
}

static void every_check_holds_and_every_path_is_reached(void **state)
{
    (void)state;
    const char *game = getenv("LONG_TESTS");
    int64_t matches = game != NULL && strcmp(game, "1") == 0 ? LONG_MATCHES : MATCHES;
    struct totals totals = {0};
    assert_true(run_seeds(1, INT64_MAX, matches, &totals, stderr));
    totals_print(&totals, stdout);

    expect_every_ending(&totals);
    expect_every_game(&totals);
    for (int kind = 0; kind < FAULT_COUNT; kind++) {
        assert_true(totals.faults[kind] > 0);
    }
    for (int cause = 0; cause < CAUSE_COUNT; cause++) {
        assert_true(totals.pauses[cause] > 0);
    }
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        assert_true((totals.writes[verdict] > 0) == (verdict != VERDICT_REJECTED));
    }
    assert_true(totals.repeated_writes > 0);
    assert_true(totals.late_landings > 0);
    assert_true(totals.landings_after_retirement > 0);
    assert_true(totals.timed_adoptions > 0);
    assert_true(totals.live_nodes_retired > 0);
    assert_true(totals.judged_mass_disconnects > 0);
    assert_true(totals.unseatings > 0);
    assert_true(totals.redirects > 0);
    assert_true(totals.refusals > 0);
}

/* Few players, long turns and frequent faults: slow, but it never stops. */
static void a_slow_run_makes_progress(void **state)
{
    (void)state;
    struct totals totals = {0};
    assert_true(run_seeds(1757, 1757, INT64_MAX, &totals, stderr));
    assert_true(totals.virtual_ms > 4 * (int64_t)START_GAP_MAX_MS);
}

static void a_run_without_starts_makes_none(void **state)
{
    (void)state;
    struct world_spec spec = world_spec_default();
    struct world *world = world_new(&spec, 1, (struct trace){0});
    assert_true(world_run_until(world, START_GAP_MAX_MS));
    check_progress(world);
    assert_string_equal(world->failure.check, "progress");
    world_free(world);
}

/* FNV-1a of the whole trace. */
static uint64_t hash_trace(uint64_t seed, struct totals *totals)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    assert_non_null(out);
    run_seed(seed, (struct trace){out, TRACE_EVERY_MATCH}, totals);
    assert_int_equal(fclose(out), 0);
    assert_true(size > 0);

    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ (unsigned char)text[i]) * UINT64_C(0x100000001b3);
    }
    free(text);
    return hash;
}

static void one_seed_gives_one_trace(void **state)
{
    (void)state;
    struct totals totals = {0};
    uint64_t first = hash_trace(2, &totals);
    assert_int_not_equal(hash_trace(3, &totals), first);
    assert_int_equal(hash_trace(2, &totals), first);
}

static void tracing_changes_nothing(void **state)
{
    (void)state;
    struct totals traced = {0};
    struct totals untraced = {0};
    hash_trace(4, &traced);
    run_seed(4, (struct trace){0}, &untraced);
    assert_memory_equal(&traced, &untraced, sizeof traced);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_check_holds_and_every_path_is_reached),
        cmocka_unit_test(a_slow_run_makes_progress),
        cmocka_unit_test(a_run_without_starts_makes_none),
        cmocka_unit_test(one_seed_gives_one_trace),
        cmocka_unit_test(tracing_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

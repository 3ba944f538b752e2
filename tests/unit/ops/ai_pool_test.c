#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "engine/ai/ai.h"
#include "ops/server/ai_pool.h"

enum {
    MATCHES = 60,
    AGES_MS = INT32_MAX,
};

struct rig {
    uv_loop_t loop;
    struct ai_pool pool;
    struct game game;
    int answers;
    int answers_for[MATCHES];
    uint32_t last_seq;
};

static void on_answer(void *context, int64_t match_id, uint32_t seq, struct move move)
{
    struct rig *rig = context;
    assert_int_equal(game_check(&rig->game, move), MOVE_LEGAL);
    rig->answers++;
    rig->answers_for[match_id]++;
    rig->last_seq = seq;
}

static int set_up(void **state)
{
    struct rig *rig = calloc(1, sizeof *rig);
    *state = rig;
    assert_int_equal(uv_loop_init(&rig->loop), 0);
    game_init(&rig->game, MODE_CLASSIC, FORMAT_DUEL);
    rig->pool = (struct ai_pool){
        .thread_count = 1, .think_ms = AGES_MS, .on_answer = on_answer, .context = rig};
    return ai_pool_start(&rig->pool, &rig->loop);
}

/* Returns only if closing interrupts a thread that was given ages. */
static int tear_down(void **state)
{
    struct rig *rig = *state;
    int answers = rig->answers;
    ai_pool_close(&rig->pool);
    uv_run(&rig->loop, UV_RUN_DEFAULT);
    ai_pool_free(&rig->pool);
    int failed = rig->answers != answers || uv_loop_close(&rig->loop) != 0;
    free(rig);
    return failed;
}

static void ask(struct rig *rig, int64_t match_id, uint32_t seq, int level, int32_t remaining_ms)
{
    struct ai_request ai_request = {match_id, seq, level, remaining_ms, .game = &rig->game};
    int answers = rig->answers;
    ai_pool_ask(&rig->pool, &ai_request, 1);
    assert_int_equal(rig->answers, answers);
}

static void await(struct rig *rig, int answers)
{
    while (rig->answers < answers) {
        uv_run(&rig->loop, UV_RUN_ONCE);
    }
}

static void a_newer_request_replaces_one_that_is_running_or_waiting(void **state)
{
    struct rig *rig = *state;
    ask(rig, 0, 1, AI_LEVEL_MAX, AGES_MS);
    ask(rig, 0, 2, AI_LEVEL_MAX, AGES_MS);
    ask(rig, 0, 3, AI_LEVEL_MIN, AGES_MS);
    assert_int_equal(rig->pool.waiting, 1);
    await(rig, 1);
    assert_int_equal(rig->last_seq, 3);
    assert_int_equal(rig->pool.searched, 1);
}

static void a_short_clock_is_answered_while_no_thread_is_free(void **state)
{
    struct rig *rig = *state;
    ask(rig, 0, 1, AI_LEVEL_MAX, AGES_MS);
    ask(rig, 1, 1, AI_LEVEL_MAX, AGES_MS);
    ask(rig, 2, 1, AI_LEVEL_MAX, 300);
    await(rig, 1);
    assert_int_equal(rig->answers_for[2], 1);
    assert_int_equal(rig->pool.glanced, 1);
    assert_int_equal(rig->pool.waiting, 1);
}

static void each_of_many_requests_is_answered_once(void **state)
{
    struct rig *rig = *state;
    for (int match = 0; match < MATCHES; match++) {
        ask(rig, match, 1, AI_LEVEL_MAX, 6000);
    }
    await(rig, MATCHES);
    for (int match = 0; match < MATCHES; match++) {
        assert_int_equal(rig->answers_for[match], 1);
    }
    assert_int_equal(rig->pool.waiting, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_newer_request_replaces_one_that_is_running_or_waiting,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_short_clock_is_answered_while_no_thread_is_free, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(each_of_many_requests_is_answered_once, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A client can name any match, and the database may be slow to say that there is none. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "lobby/runtime/runtime.h"

struct listener {
    struct transport transport;
    int refusals;
};

static void send_message(struct transport *transport, const uint64_t *socket_ids, size_t count,
                         const struct outgoing *outgoing)
{
    (void)socket_ids;
    assert_string_equal(outgoing->code, "backlog");
    ((struct listener *)transport)->refusals += (int)count;
}

static bool is_open(struct transport *transport, uint64_t socket_id)
{
    (void)transport;
    return socket_id != 0;
}

static int64_t now_ms(void *context)
{
    (void)context;
    return 0;
}

static uint64_t not_random(void *context)
{
    (void)context;
    return 0;
}

static void attach(struct runtime *runtime, int64_t match_id)
{
    runtime_request(
        runtime, &(struct match_request){REQUEST_ATTACH, match_id, .player_id = 1, .socket_id = 1});
}

static void only_so_many_matches_wait_to_be_read(void **state)
{
    (void)state;
    struct listener listener = {.transport = {.send_message = send_message, .is_open = is_open}};
    struct runtime *runtime =
        runtime_new(&(struct runtime_options){.transport = &listener.transport,
                                              .now_ms = now_ms,
                                              .random = not_random,
                                              .stall_ms = 1000});
    for (int id = 1; id <= RUNTIME_LOOKUPS_MAX + 5; id++) {
        attach(runtime, id);
    }
    assert_int_equal(listener.refusals, 5);
    assert_int_equal(runtime_match_count(runtime), RUNTIME_LOOKUPS_MAX);

    attach(runtime, 1);
    assert_int_equal(listener.refusals, 5);
    runtime_free(runtime);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(only_so_many_matches_wait_to_be_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "api/net/eviction.h"

static void put(struct eviction *eviction, struct eviction_place *place, enum eviction_claim claim,
                uint64_t now_ms)
{
    place->owner = place;
    eviction_set(eviction, place, claim, now_ms);
}

static void takes_an_unread_reply_last_and_only_after_the_grace(void **state)
{
    (void)state;
    struct eviction eviction;
    eviction_init(&eviction, 2);
    struct eviction_place unread = {0};
    struct eviction_place socket = {0};
    put(&eviction, &unread, EVICTION_UNREAD, 0);
    assert_null(eviction_choose(&eviction, EVICTION_GRACE_MS - 1));
    assert_ptr_equal(eviction_choose(&eviction, EVICTION_GRACE_MS), &unread);
    put(&eviction, &socket, EVICTION_WEBSOCKET, EVICTION_GRACE_MS);
    assert_ptr_equal(eviction_choose(&eviction, EVICTION_GRACE_MS), &socket);
}

static void spares_a_few_newcomers_for_a_while(void **state)
{
    (void)state;
    struct eviction eviction;
    eviction_init(&eviction, EVICTION_NEWCOMER_SHARE);
    struct eviction_place socket = {0};
    struct eviction_place first = {0};
    struct eviction_place second = {0};
    put(&eviction, &socket, EVICTION_WEBSOCKET, 0);
    put(&eviction, &first, EVICTION_HTTP, 10);
    assert_ptr_equal(eviction_choose(&eviction, 10), &socket);
    assert_ptr_equal(eviction_choose(&eviction, 10 + EVICTION_GRACE_MS), &first);

    put(&eviction, &second, EVICTION_HTTP, 20);
    assert_ptr_equal(eviction_choose(&eviction, 20), &first);
    put(&eviction, &first, EVICTION_KEPT, 20);
    assert_ptr_equal(eviction_choose(&eviction, 20), &socket);

    /* A socket that has only just upgraded is a newcomer too. */
    put(&eviction, &socket, EVICTION_WEBSOCKET, 30);
    assert_ptr_equal(eviction_choose(&eviction, 30), &second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(takes_an_unread_reply_last_and_only_after_the_grace),
        cmocka_unit_test(spares_a_few_newcomers_for_a_while),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

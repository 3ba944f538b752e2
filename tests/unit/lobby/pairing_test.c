#include "lobby/seating/pairing.h"
#include "tests/unit/lobby/duel.h"

enum {
    TICKETS_MAX = 16
};

struct queue {
    struct ticket tickets[TICKETS_MAX];
    size_t count;
};

/* Players are numbered from 1, in the order of the line. */
static struct ticket *add(struct queue *queue, int rating, int64_t waited_ms)
{
    struct ticket *ticket = &queue->tickets[queue->count++];
    *ticket = (struct ticket){
        .player_id = (int64_t)queue->count, .rating = rating, .waited_ms = waited_ms};
    return ticket;
}

/* `expected` is like "13 24". */
static void assert_parties(const struct queue *queue, const char *expected)
{
    struct party parties[TICKETS_MAX];
    size_t count = pairing_find(queue->tickets, queue->count, parties, TICKETS_MAX);
    char text[2 * TICKETS_MAX] = "";
    size_t at = 0;
    for (size_t i = 0; i < count; i++) {
        for (int seat = 0; seat < parties[i].count; seat++) {
            text[at++] = (char)('0' + parties[i].tickets[seat]->player_id);
        }
        text[at++] = i + 1 < count ? ' ' : '\0';
    }
    assert_string_equal(text, expected);
}

static void the_nearest_rating_wins_and_of_equals_the_earliest(void **state)
{
    (void)state;
    struct queue queue = {0};
    add(&queue, 1000, 0);
    add(&queue, 1090, 0);
    add(&queue, 990, 0);
    add(&queue, 1010, 0);
    add(&queue, 1500, 0);
    assert_parties(&queue, "13 24");
}

static void the_window_widens_with_waiting_and_binds_both(void **state)
{
    (void)state;
    struct queue queue = {0};
    add(&queue, 1350, 600000);
    struct ticket *newcomer = add(&queue, 1000, 9999);
    assert_parties(&queue, "");
    newcomer->waited_ms = 10000;
    assert_parties(&queue, "12");
}

static void only_the_same_game_is_shared(void **state)
{
    (void)state;
    struct queue queue = {0};
    add(&queue, 1000, 0);
    struct ticket *other = add(&queue, 1000, 0);
    const struct ticket same = *other;
    const struct terms terms[] = {
        {.stake = 25}, {.mode = MODE_FOG}, {.format = FORMAT_FOUR}, {.clock = CLOCK_KIND_3M}};
    for (size_t i = 0; i < sizeof terms / sizeof terms[0]; i++) {
        other->terms = terms[i];
        assert_parties(&queue, "");
    }
    *other = same;
    other->arena_id = 7;
    assert_parties(&queue, "");
    *other = same;
    assert_parties(&queue, "12");
}

static void nobody_meets_one_whom_any_of_them_shuns(void **state)
{
    (void)state;
    struct queue queue = {0};
    for (int i = 0; i < 6; i++) {
        add(&queue, 1000, 0)->terms.format = FORMAT_FOUR;
    }
    int64_t first = 1;
    int64_t fourth = 4;
    queue.tickets[1].excluded = &first;
    queue.tickets[2].excluded = &fourth;
    queue.tickets[1].excluded_count = queue.tickets[2].excluded_count = 1;
    assert_parties(&queue, "1356");
    queue.count = 4;
    assert_parties(&queue, "");
}

static void a_last_opponent_comes_again_only_after_a_wait(void **state)
{
    (void)state;
    struct queue queue = {0};
    add(&queue, 1000, PAIRING_REPEAT_MS)->last_opponent = 2;
    struct ticket *second = add(&queue, 1000, PAIRING_REPEAT_MS - 1);
    second->last_opponent = 1;
    assert_parties(&queue, "");
    add(&queue, 1100, 0);
    assert_parties(&queue, "13");
    queue.count = 2;
    second->waited_ms++;
    assert_parties(&queue, "12");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_nearest_rating_wins_and_of_equals_the_earliest),
        cmocka_unit_test(the_window_widens_with_waiting_and_binds_both),
        cmocka_unit_test(only_the_same_game_is_shared),
        cmocka_unit_test(nobody_meets_one_whom_any_of_them_shuns),
        cmocka_unit_test(a_last_opponent_comes_again_only_after_a_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>
#include <jansson.h>

#include "lobby/store/timeline_buffer.h"

static void add(struct timeline_buffer *buffer, int64_t player_id, int count)
{
    for (int i = 0; i < count; i++) {
        timeline_buffer_add(buffer, &(struct note){.kind = NOTE_ATTACHED, .player_id = player_id});
    }
}

struct taken {
    int64_t kept;
    int64_t dropped;
};

/* Empties the buffer, and adds up what it gave of one player. */
static struct taken drain(struct timeline_buffer *buffer, int64_t player_id)
{
    struct taken taken = {0};
    while (buffer->groups != NULL) {
        char *text = timeline_buffer_take(buffer, 0);
        json_t *batch = json_loads(text, 0, NULL);
        size_t in_batch = 0;
        for (size_t i = 0; i < json_array_size(batch); i++) {
            const json_t *group = json_array_get(batch, i);
            size_t notes = json_array_size(json_object_get(group, "notes"));
            in_batch += notes;
            if (json_integer_value(json_object_get(group, "player_id")) == player_id) {
                taken.kept += (int64_t)notes;
                taken.dropped += json_integer_value(json_object_get(group, "dropped"));
            }
        }
        assert_in_range(in_batch, 0, TIMELINE_BUFFER_BATCH_MAX);
        json_decref(batch);
        free(text);
    }
    assert_int_equal(buffer->notes, 0);
    return taken;
}

static void a_flood_fills_only_its_own_group(void **state)
{
    (void)state;
    struct timeline_buffer buffer = {0};
    add(&buffer, 1, 2 * TIMELINE_BUFFER_NOTES_MAX);
    for (int64_t player_id = 2; player_id < 12; player_id++) {
        add(&buffer, player_id, TIMELINE_BUFFER_GROUP_NOTES_MAX);
    }
    assert_int_equal(buffer.notes, 11 * TIMELINE_BUFFER_GROUP_NOTES_MAX);
    struct taken taken = drain(&buffer, 1);
    assert_int_equal(taken.kept, TIMELINE_BUFFER_GROUP_NOTES_MAX);
    assert_int_equal(taken.dropped,
                     2 * TIMELINE_BUFFER_NOTES_MAX - TIMELINE_BUFFER_GROUP_NOTES_MAX);
}

static void many_floods_leave_room_for_a_quiet_player(void **state)
{
    (void)state;
    struct timeline_buffer buffer = {0};
    for (int64_t player_id = 1;
         player_id <= TIMELINE_BUFFER_NOTES_MAX / TIMELINE_BUFFER_GROUP_NOTES_MAX; player_id++) {
        add(&buffer, player_id, TIMELINE_BUFFER_GROUP_NOTES_MAX);
    }
    size_t before = buffer.notes;
    add(&buffer, 0, TIMELINE_BUFFER_SMALL_GROUP);
    assert_int_equal(buffer.notes, before + TIMELINE_BUFFER_SMALL_GROUP);
    timeline_buffer_free(&buffer);
}

static void a_long_outage_meets_the_bounds(void **state)
{
    (void)state;
    struct timeline_buffer buffer = {0};
    for (int64_t player_id = 0; player_id < TIMELINE_BUFFER_GROUPS_MAX + 7; player_id++) {
        add(&buffer, player_id, 1);
    }
    assert_int_equal(buffer.notes, TIMELINE_BUFFER_NOTES_MAX);
    assert_int_equal(buffer.uncounted, 7);
    timeline_buffer_free(&buffer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flood_fills_only_its_own_group),
        cmocka_unit_test(many_floods_leave_room_for_a_quiet_player),
        cmocka_unit_test(a_long_outage_meets_the_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

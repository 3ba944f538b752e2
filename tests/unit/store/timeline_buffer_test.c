#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>
#include <jansson.h>

#include "lobby/store/timeline_buffer.h"

static void add(struct timeline_buffer *notebook, int64_t player_id, int count)
{
    for (int i = 0; i < count; i++) {
        timeline_buffer_add(notebook,
                            &(struct note){.kind = NOTE_ATTACHED, .player_id = player_id});
    }
}

struct haul {
    int64_t kept;
    int64_t dropped;
};

/* Empties the notebook, and adds up what it gave of one player. */
static struct haul drain(struct timeline_buffer *notebook, int64_t player_id)
{
    struct haul haul = {0};
    while (notebook->sheaves != NULL) {
        char *text = timeline_buffer_take(notebook, 0);
        json_t *batch = json_loads(text, 0, NULL);
        size_t in_batch = 0;
        for (size_t i = 0; i < json_array_size(batch); i++) {
            const json_t *sheaf = json_array_get(batch, i);
            size_t notes = json_array_size(json_object_get(sheaf, "notes"));
            in_batch += notes;
            if (json_integer_value(json_object_get(sheaf, "player_id")) == player_id) {
                haul.kept += (int64_t)notes;
                haul.dropped += json_integer_value(json_object_get(sheaf, "dropped"));
            }
        }
        assert_in_range(in_batch, 0, TIMELINE_BUFFER_BATCH_MAX);
        json_decref(batch);
        free(text);
    }
    assert_int_equal(notebook->notes, 0);
    return haul;
}

static void a_flood_fills_only_its_own_sheaf(void **state)
{
    (void)state;
    struct timeline_buffer notebook = {0};
    add(&notebook, 1, 2 * TIMELINE_BUFFER_NOTES_MAX);
    for (int64_t player_id = 2; player_id < 12; player_id++) {
        add(&notebook, player_id, TIMELINE_BUFFER_SHEAF_MAX);
    }
    assert_int_equal(notebook.notes, 11 * TIMELINE_BUFFER_SHEAF_MAX);
    struct haul haul = drain(&notebook, 1);
    assert_int_equal(haul.kept, TIMELINE_BUFFER_SHEAF_MAX);
    assert_int_equal(haul.dropped, 2 * TIMELINE_BUFFER_NOTES_MAX - TIMELINE_BUFFER_SHEAF_MAX);
}

static void many_floods_leave_room_for_a_quiet_player(void **state)
{
    (void)state;
    struct timeline_buffer notebook = {0};
    for (int64_t player_id = 1; player_id <= TIMELINE_BUFFER_NOTES_MAX / TIMELINE_BUFFER_SHEAF_MAX;
         player_id++) {
        add(&notebook, player_id, TIMELINE_BUFFER_SHEAF_MAX);
    }
    size_t before = notebook.notes;
    add(&notebook, 0, TIMELINE_BUFFER_THIN_SHEAF);
    assert_int_equal(notebook.notes, before + TIMELINE_BUFFER_THIN_SHEAF);
    timeline_buffer_free(&notebook);
}

static void a_long_outage_meets_the_bounds(void **state)
{
    (void)state;
    struct timeline_buffer notebook = {0};
    for (int64_t player_id = 0; player_id < TIMELINE_BUFFER_SHEAVES_MAX + 7; player_id++) {
        add(&notebook, player_id, 1);
    }
    assert_int_equal(notebook.notes, TIMELINE_BUFFER_NOTES_MAX);
    assert_int_equal(notebook.uncounted, 7);
    timeline_buffer_free(&notebook);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flood_fills_only_its_own_sheaf),
        cmocka_unit_test(many_floods_leave_room_for_a_quiet_player),
        cmocka_unit_test(a_long_outage_meets_the_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

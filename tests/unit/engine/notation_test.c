#include "tests/unit/engine/script.h"

#include <string.h>

#include "engine/notation.h"

static void every_spelling_has_one_output(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a1", "a1"},   {"I9", "i9"},     {"h3", "h3"},     {"h3h", "h3h"},
        {"hh3", "h3h"}, {"vh3", "h3v"},   {"HE3", "e3h"},   {"H8V", "h8v"},
        {"-", "-"},     {"XE3H", "xe3h"}, {"xvh1", "xh1v"}, {"he3>C5v", "e3h>c5v"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct move move = script_move(cases[i][0]);
        script_assert_moves(&move, 1, cases[i][1]);
    }
    assert_false(move_equal(script_move("e3h>c5v"), script_move("e3h>c5h")));
}

static void other_text_is_no_move(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "",    "e",   "e0",   "j1",  "e10", "2e",  "i1h",     "a9v",     "hi1",      "e3x",
        "eh3", "3eh", "he3h", "xe3", " e2", "e2 ", "e3h-c5v", "e3h>i5v", "e3h>c5vv", "\xe5\xb2",
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct move move;
        assert_false(move_parse(cases[i], strlen(cases[i]), &move));
    }
    struct move move;
    assert_false(move_parse("e2\0", 3, &move));
}

static void pasted_games_read_alike(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "1. e2 e8 2. h3h",      "1) e2, e8, 2) HH3,",    "1.e2 1...e8 12.hh3 13.",
        "1.e2;1\u2026E8;2.h3h", "\ufeffe2\te8\r\nh3h\r", "1.\u00a0e2\u202fe8\xa0h3h",
        "1. e2 e8 2. h3h 1-0",  "e2 e8 h3h 0\u20131\r",  "e2 e8 h3h 1/2-1/2 ",
        "e2 e8 h3h 0.5-0.5",    "e2 e8 h3h *",
    };
    struct game plain = script_duel("e2 e8 h3h");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct game game = script_duel(cases[i]);
        assert_int_equal(game.ply, 3);
        assert_memory_equal(&game.position.walls, &plain.position.walls, sizeof(struct walls));
        assert_memory_equal(game.position.seats, plain.position.seats, sizeof game.position.seats);
        game_free(&game);
    }
    game_free(&plain);
}

static void play_stops_at_the_first_refusal(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int ply;
        enum move_refusal refusal;
    } cases[] = {
        {"e2 8 e3", 1, MOVE_BAD},
        {"e2 1-0 e8", 1, MOVE_BAD},
        {"e2 1-01", 1, MOVE_BAD},
        {"e2e8", 0, MOVE_BAD},
        {"e2 \xc2", 1, MOVE_BAD},
        {"1. e2 e8 2. e4 nonsense", 2, MOVE_UNREACHABLE},
        {"e2 e8 e1 e9 e2 e8 e1 e9 nonsense", 8, MOVE_NOT_PLAYING},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        struct game game = script_duel("");
        assert_int_equal(notation_play(&game, cases[i].text, strlen(cases[i].text)),
                         cases[i].refusal);
        assert_int_equal(game.ply, cases[i].ply);
        game_free(&game);
    }
}

static void variants_have_names(void **state)
{
    (void)state;
    enum mode mode = MODE_CLASSIC;
    enum format format = FORMAT_DUEL;
    assert_true(mode_parse("classic", &mode) && format_parse("duel", &format));
    assert_false(mode_parse("classical", &mode) || format_parse("", &format));
    assert_string_equal(mode_name(mode), "classic");
    assert_string_equal(format_name(format), "duel");
    assert_int_equal(format_seats(format), 2);
    assert_int_equal(format_winners(format), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_has_one_output),
        cmocka_unit_test(other_text_is_no_move),
        cmocka_unit_test(pasted_games_read_alike),
        cmocka_unit_test(play_stops_at_the_first_refusal),
        cmocka_unit_test(variants_have_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

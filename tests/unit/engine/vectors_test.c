/* Answers that other engines gave. See tests/vectors/README.md. */
#include "tests/unit/engine/script.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jansson.h>

#include "engine/game.h"
#include "engine/notation.h"

static const char *text_of(const json_t *vector, const char *field)
{
    const char *text = json_string_value(json_object_get(vector, field));
    assert_non_null(text);
    return text;
}

static json_int_t number_of(const json_t *vector, const char *field)
{
    assert_true(json_is_integer(json_object_get(vector, field)));
    return json_integer_value(json_object_get(vector, field));
}

static int check_lines(const char *path, void (*check)(const struct game *, const json_t *))
{
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    char *line = NULL;
    size_t capacity = 0;
    int count = 0;
    for (; getline(&line, &capacity, file) > 0; count++) {
        json_t *vector = json_loads(line, JSON_REJECT_DUPLICATES, NULL);
        struct game game = script_duel(text_of(vector, "moves"));
        check(&game, vector);
        game_free(&game);
        json_decref(vector);
    }
    free(line);
    fclose(file);
    return count;
}

static void check_position(const struct game *game, const json_t *vector)
{
    struct move moves[MOVES_MAX];
    script_assert_moves(moves, game_legal_moves(game, moves), text_of(vector, "legal"));
    assert_int_equal(perft_count(&game->position, 2), number_of(vector, "perft2"));
}

static void check_game(const struct game *game, const json_t *vector)
{
    assert_int_equal(game->result.end, GAME_GOAL);
    assert_int_equal(game->result.winners, 1U << number_of(vector, "winner"));
}

static void check_verdicts(const struct game *game, const char *moves, bool legal)
{
    struct notation_text rest = {moves, strlen(moves)};
    struct notation_text word;
    while (notation_next(&rest, &word)) {
        struct move move;
        assert_true(move_parse(word.bytes, word.length, &move));
        assert_int_equal(game_check(game, move) == MOVE_LEGAL, legal);
    }
}

static void check_pitfall(const struct game *game, const json_t *vector)
{
    check_verdicts(game, text_of(vector, "allow"), true);
    check_verdicts(game, text_of(vector, "refuse"), false);
}

static void positions_agree(void **state)
{
    (void)state;
    assert_int_equal(check_lines("vectors/positions.jsonl", check_position), 250);
}

static void games_agree(void **state)
{
    (void)state;
    assert_int_equal(check_lines("vectors/games.jsonl", check_game), 60);
}

static void pitfalls_agree(void **state)
{
    (void)state;
    assert_int_equal(check_lines("vectors/pitfalls.jsonl", check_pitfall), 7);
}

static void perft_from_the_start_agrees(void **state)
{
    (void)state;
    static const uint64_t counts[] = {1, 131, 16677, 2062264, 247569030};
    struct position start;
    position_init(&start, MODE_CLASSIC, FORMAT_DUEL);
    for (int depth = 0; depth <= 4; depth++) {
        assert_int_equal(perft_count(&start, depth), counts[depth]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_agree),
        cmocka_unit_test(games_agree),
        cmocka_unit_test(pitfalls_agree),
        cmocka_unit_test(perft_from_the_start_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

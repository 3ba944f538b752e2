// A move that parses is written so that it parses to itself, a pasted game stops exactly where
// playing it word by word does, and a move is legal exactly if the engine lists it.
// Uses: engine
#include <assert.h>
#include <string.h>

#include "engine/notation.h"
#include "tests/fuzz/fuzz.h"

/* The first two bytes choose the mode and the format. A digit chooses by its value. */
const struct fuzz_seed fuzz_seeds[] = {
    FUZZ_SEED("00 1. e2 e8  2. E3, he6; 3) e4 d7v"),
    FUZZ_SEED("00 e2 d9 e3 c9 e4 b9 e5 a9 e6 a8 e7 a7 e8 a6 e9 a5"),
    FUZZ_SEED("00 e2 e8 e1 e9 e2 e8 e1 e9 e2"),
    FUZZ_SEED("00\xef\xbb\xbf"
              "1\xe2\x80\xa6\xc2\xa0xe3h e3h>c5v -"),
    FUZZ_SEED("01 e2 b5 e8 h5 e3 c5 e7 g5 e4 d5 e6 f5 e5 d4 e4 -"),
    FUZZ_SEED("12 e2 b5 e8 h5 e3 c5 e7 g5 e4 d5 e6 f5 e5"),
    FUZZ_SEED("20 e2 e8 e3 e7 e4 e6 e5 e4 e6 e3 e7 e2 e8 e1 e9 e2 d2h"),
    FUZZ_SEED("30 d1v e1v d2h"),
    FUZZ_SEED("40 e3h c5v XC5V xhe3 xe3h e3h"),
    FUZZ_SEED("50 e3h c5v he3>ve3 c5v>d1v e3v>f1v a1h f1v>e2h"),
    {0},
};

static void check_round_trip(struct move move)
{
    char text[MOVE_TEXT_SIZE];
    move_format(move, text);
    struct move again;
    bool parsed = move_parse(text, strlen(text), &again);
    assert(parsed && move_equal(move, again));
}

static void check_listing(const struct game *game, struct move move)
{
    struct move moves[MOVES_MAX];
    int count = game_legal_moves(game, moves);
    assert(count == (game_turn(game) == SEAT_NONE ? 0 : position_count_moves(&game->position)));
    bool listed = false;
    for (int i = 0; i < count; i++) {
        listed = listed || move_equal(moves[i], move);
    }
    assert(listed == (game_check(game, move) == MOVE_LEGAL));
}

static enum move_refusal play_word(struct game *game, struct notation_text word)
{
    struct move move;
    if (!move_parse(word.bytes, word.length, &move)) {
        return game_turn(game) == SEAT_NONE ? MOVE_NOT_PLAYING : MOVE_BAD;
    }
    check_round_trip(move);
    check_listing(game, move);
    enum move_refusal refusal = game_check(game, move);
    if (refusal == MOVE_LEGAL) {
        struct game_step step = game_peek(game, move);
        game_play(game, move);
        assert(step.turn == game_turn(game) && step.result.end == game->result.end);
    }
    return refusal;
}

static void try_game(enum mode mode, enum format format, struct notation_text text)
{
    struct game game;
    game_init(&game, mode, format);
    enum move_refusal pasted = notation_play(&game, text.bytes, text.length);
    int pasted_plies = game.ply;
    game_free(&game);

    /* This goes on past a refusal, to reach positions that a clean game seldom would. */
    game_init(&game, mode, format);
    bool refused = false;
    for (struct notation_text word; notation_next(&text, &word);) {
        enum move_refusal refusal = play_word(&game, word);
        if (refusal != MOVE_LEGAL && !refused) {
            refused = true;
            assert(refusal == pasted && game.ply == pasted_plies);
        }
    }
    assert(refused || (pasted == MOVE_LEGAL && game.ply == pasted_plies));
    game_free(&game);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    if (bytes < 2) {
        return 0;
    }
    enum mode mode = (enum mode)(data[0] % MODE_COUNT);
    enum format format = (enum format)(data[1] % FORMAT_COUNT);
    const struct notation_text text = {(const char *)data + 2, bytes - 2};
    struct move move;
    if (move_parse(text.bytes, text.length, &move)) {
        check_round_trip(move);
    }
    try_game(mode, variant_exists(mode, format) ? format : FORMAT_FOUR, text);
    return 0;
}

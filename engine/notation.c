#include "engine/notation.h"

#include <string.h>

static const char *const separators[] = {
    " ",
    "\t",
    "\r",
    "\n",
    ",",
    ";",
    "\xef\xbb\xbf", /* byte order mark */
    "\xc2\xa0",     /* no-break space */
    "\xa0",         /* no-break space in Latin-1 */
    "\xe2\x80\xaf", /* narrow no-break space */
    "\xe2\x80\x89", /* thin space */
    "\xe2\x80\x8b", /* zero-width space */
    "\xe3\x80\x80", /* ideographic space */
    NULL,
};

static const char *const number_marks[] = {".", ")", "\xe2\x80\xa6" /* ellipsis */, NULL};

static void advance(struct notation_text *text, size_t length)
{
    text->bytes += length;
    text->length -= length;
}

/* The length of whichever of `choices` starts `text`, or 0. */
static size_t match(struct notation_text text, const char *const *choices)
{
    for (; *choices != NULL && text.length > 0; choices++) {
        size_t length = **choices == *text.bytes ? strlen(*choices) : 0;
        if (length > 0 && length <= text.length && memcmp(text.bytes, *choices, length) == 0) {
            return length;
        }
    }
    return 0;
}

static bool skip_all(struct notation_text *text, const char *const *choices)
{
    size_t before = text->length;
    for (size_t length = match(*text, choices); length > 0; length = match(*text, choices)) {
        advance(text, length);
    }
    return text->length < before;
}

/* Digits with no mark after them stay, to be refused: they may be what is left of a move. */
static bool skip_move_number(struct notation_text *text)
{
    struct notation_text rest = *text;
    while (rest.length > 0 && rest.bytes[0] >= '0' && rest.bytes[0] <= '9') {
        advance(&rest, 1);
    }
    if (rest.length == text->length || !skip_all(&rest, number_marks)) {
        return false;
    }
    *text = rest;
    return true;
}

bool notation_next(struct notation_text *text, struct notation_text *word)
{
    do {
        skip_all(text, separators);
    } while (skip_move_number(text));

    *word = (struct notation_text){.bytes = text->bytes};
    while (text->length > 0 && match(*text, separators) == 0) {
        advance(text, 1);
        word->length++;
    }
    return word->length > 0;
}

enum move_refusal notation_play_word(struct game *game, struct notation_text word)
{
    if (game_turn(game) == SEAT_NONE) {
        return MOVE_NOT_PLAYING;
    }
    struct move move;
    if (!move_parse(word.bytes, word.length, &move)) {
        return MOVE_BAD;
    }
    enum move_refusal refusal = game_check(game, move);
    if (refusal == MOVE_LEGAL) {
        game_play(game, move);
    }
    return refusal;
}

enum move_refusal notation_play(struct game *game, const char *text, size_t length)
{
    struct notation_text rest = {text, length};
    struct notation_text word;
    while (notation_next(&rest, &word)) {
        enum move_refusal refusal = notation_play_word(game, word);
        if (refusal != MOVE_LEGAL) {
            return refusal;
        }
    }
    return MOVE_LEGAL;
}

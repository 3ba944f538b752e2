#include "lobby/puzzles/stock.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "engine/notation.h"

/* `text` has MOVE_TEXT_SIZE bytes for each move, and at least one. */
static const char *join(const struct move *moves, int count, char *text)
{
    char *end = text;
    *end = '\0';
    for (int i = 0; i < count; i++) {
        if (i > 0) {
            *end++ = ' ';
        }
        move_format(moves[i], end);
        end += strlen(end);
    }
    return text;
}

json_t *puzzle_encode(const struct puzzle *puzzle)
{
    json_t *answers = json_array();
    for (int i = 0; i < puzzle->answer_count; i++) {
        const struct puzzle_answer *answer = &puzzle->answers[i];
        char move[MOVE_TEXT_SIZE];
        char reply[MOVE_TEXT_SIZE];
        move_format(answer->move, move);
        move_format(answer->reply, reply);
        json_array_append_new(answers,
                              json_pack("[i, s, s, i]", answer->from, move, reply, answer->to));
    }
    char line[PUZZLE_LINE_MAX * MOVE_TEXT_SIZE];
    return json_pack("{s:i, s:i, s:s, s:o}", "grade", puzzle->grade, "win_in", puzzle->win_in,
                     "line", join(puzzle->line, puzzle->line_count, line), "answers", answers);
}

const char *puzzle_encode_attempt(const struct puzzle_attempt *attempt,
                                  char text[PUZZLE_ATTEMPT_TEXT_SIZE])
{
    return join(attempt->moves, attempt->count, text);
}

/* Plays `move`, if it is legal and nobody has won. */
static bool advance(struct position *position, struct move move)
{
    if (position_arrived(position) != SEAT_NONE || position_check(position, move) != MOVE_LEGAL) {
        return false;
    }
    position_play(position, move);
    return true;
}

static bool decode_line(const char *line, struct puzzle *puzzle, struct position *position)
{
    position_init(position, MODE_CLASSIC, FORMAT_DUEL);
    struct notation_text rest = {line, strlen(line)};
    for (struct notation_text word; notation_next(&rest, &word);) {
        struct move move;
        if (puzzle->line_count == PUZZLE_LINE_MAX || !move_parse(word.bytes, word.length, &move) ||
            !advance(position, move)) {
            return false;
        }
        puzzle->line[puzzle->line_count++] = move;
    }
    return true;
}

/* `positions` has `*known` entries, and gains the one that the answer leads to if that is new. */
static bool decode_answer(json_t *json, struct puzzle_answer *answer, struct position *positions,
                          int *known)
{
    int from = 0;
    int to = 0;
    const char *move = NULL;
    const char *reply = NULL;
    if (json_unpack(json, "[i, s, s, i]", &from, &move, &reply, &to) != 0 || from < 0 ||
        from >= *known || to < 0 || to > *known || !move_parse(move, strlen(move), &answer->move) ||
        !move_parse(reply, strlen(reply), &answer->reply)) {
        return false;
    }
    answer->from = (uint8_t)from;
    answer->to = (uint8_t)to;
    struct position position = positions[from];
    if (!advance(&position, answer->move)) {
        return false;
    }
    if (answer->reply.kind == MOVE_KIND_SKIP) {
        return position_arrived(&position) != SEAT_NONE;
    }
    if (!advance(&position, answer->reply)) {
        return false;
    }
    if (to == *known) {
        positions[(*known)++] = position;
    }
    return memcmp(positions[to].seats, position.seats, sizeof position.seats) == 0 &&
           memcmp(&positions[to].walls, &position.walls, sizeof position.walls) == 0;
}

bool puzzle_decode(const char *json_text, struct puzzle *puzzle)
{
    *puzzle = (struct puzzle){0};
    json_t *json = json_loads(json_text, 0, NULL);
    const char *line = NULL;
    json_t *answers = NULL;
    struct position positions[PUZZLE_ANSWERS_MAX + 1];
    int known = 1;
    bool sound = json_unpack(json, "{s:i, s:i, s:s, s:o}", "grade", &puzzle->grade, "win_in",
                             &puzzle->win_in, "line", &line, "answers", &answers) == 0 &&
                 json_array_size(answers) > 0 && json_array_size(answers) <= PUZZLE_ANSWERS_MAX &&
                 decode_line(line, puzzle, &positions[0]);
    for (size_t i = 0; sound && i < json_array_size(answers); i++) {
        sound = decode_answer(json_array_get(answers, i), &puzzle->answers[puzzle->answer_count++],
                              positions, &known);
    }
    json_decref(json);
    return sound;
}

bool puzzle_decode_attempt(const char *text, const struct puzzle *puzzle,
                           struct puzzle_attempt *attempt)
{
    *attempt = (struct puzzle_attempt){0};
    struct notation_text rest = {text, strlen(text)};
    for (struct notation_text word; notation_next(&rest, &word);) {
        struct move move;
        if (!move_parse(word.bytes, word.length, &move) ||
            puzzle_try(puzzle, attempt, move) == PUZZLE_WRONG) {
            return false;
        }
        /* The reply follows from the move. */
        notation_next(&rest, &word);
    }
    return true;
}

enum {
    DAILY_GRADE_MIN = 3
};

bool stock_is_full(const struct stock_shortage *shortage)
{
    for (int shelf = 0; shelf < SHELVES; shelf++) {
        if (shortage->shelves[shelf] > 0) {
            return false;
        }
    }
    return true;
}

int stock_place(struct stock_shortage *shortage, int grade)
{
    int shelf =
        grade >= DAILY_GRADE_MIN && shortage->shelves[SHELF_DAILY] > 0 ? SHELF_DAILY : grade;
    if (shortage->shelves[shelf] == 0) {
        return SHELF_NONE;
    }
    shortage->shelves[shelf]--;
    return shelf;
}

void stock_add(struct pg_call call, const struct stock_item *items, int count)
{
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, json_pack("{s:i, s:o}", "shelf", items[i].shelf, "puzzle",
                                              puzzle_encode(&items[i].puzzle)));
    }
    char *text = json_dumps(list, JSON_COMPACT);
    assert(text != NULL);
    json_decref(list);
    PG_SEND(call, "select * from stock_puzzles($1)", text);
    free(text);
}

struct stock_shortage stock_read_shortage(const PGresult *rows)
{
    struct stock_shortage shortage = {0};
    for (int row = 0; row < PQntuples(rows); row++) {
        int64_t shelf = pg_int(rows, row, 0);
        if (shelf < SHELVES) {
            shortage.shelves[shelf] = (int)pg_int(rows, row, 1);
        }
    }
    return shortage;
}

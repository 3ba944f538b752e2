#include "ops/cli/rules_command.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <uv.h>

#include "engine/ai/ai.h"
#include "engine/base/memory.h"
#include "engine/game.h"
#include "engine/notation.h"
#include "engine/perft.h"
#include "ops/cli/rules_request.h"

enum {
    EXIT_USAGE = 2,
    NS_PER_MS = 1000000,
    LINE_FIRST_CAPACITY = 256
};

struct move_history {
    char *bytes;
    size_t length;
    size_t capacity;
    bool ended_by_cr;
};

static void answer_legal(const struct game *game)
{
    struct move moves[MOVES_MAX];
    int count = game_legal_moves(game, moves);
    for (int i = 0; i < count; i++) {
        char text[MOVE_TEXT_SIZE];
        move_format(moves[i], text);
        printf("%s%s", i == 0 ? "" : " ", text);
    }
}

static void answer_result(const struct rules_request *request, const struct game *game)
{
    if (game->result.end != GAME_GOAL) {
        fputs(game->result.end == GAME_PLAYING ? "playing" : "draw", stdout);
        return;
    }
    fputs("win", stdout);
    for (int seat = 0; seat < format_seats(request->format); seat++) {
        if ((game->result.winners >> seat & 1) != 0) {
            printf(" %d", seat);
        }
    }
}

static bool is_past(void *deadline_ns)
{
    return uv_hrtime() >= *(const uint64_t *)deadline_ns;
}

static void answer_best(const struct rules_request *request, struct ai *ai, const struct game *game,
                        uint64_t asked_ns)
{
    if (game_turn(game) == SEAT_NONE) {
        return;
    }
    uint64_t deadline_ns = asked_ns + (uint64_t)request->ms * NS_PER_MS;
    struct ai_task task = {.game = game,
                           .level = request->level,
                           .seed = asked_ns,
                           .out_of_time = is_past,
                           .context = &deadline_ns};
    char text[MOVE_TEXT_SIZE];
    move_format(ai_choose(ai, &task), text);
    fputs(text, stdout);
}

static void line_append(struct move_history *line, char byte)
{
    if (line->length == line->capacity) {
        line->capacity = line->capacity == 0 ? LINE_FIRST_CAPACITY : 2 * line->capacity;
        line->bytes = memory_resize(line->bytes, line->capacity, 1);
    }
    line->bytes[line->length++] = byte;
}

/* A CR ends a line at once, since waiting to see whether an LF follows would hold up the answer. */
static bool move_history_read(struct move_history *line)
{
    int byte = getchar();
    if (byte == '\n' && line->ended_by_cr) {
        byte = getchar();
    }
    line->length = 0;
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = getchar()) {
        line_append(line, (char)byte);
    }
    line->ended_by_cr = byte == '\r';
    return byte != EOF || (line->length > 0 && !ferror(stdin));
}

static bool line_is_utf16(const struct move_history *line)
{
    return line->length >= 2 &&
           (memcmp(line->bytes, "\xff\xfe", 2) == 0 || memcmp(line->bytes, "\xfe\xff", 2) == 0);
}

static void answer_line(const struct rules_request *request, struct ai *ai,
                        const struct move_history *line)
{
    uint64_t asked_ns = uv_hrtime();
    struct game game;
    game_init(&game, request->mode, request->format);
    enum move_refusal refusal = notation_play(&game, line->bytes, line->length);
    if (refusal != MOVE_LEGAL) {
        printf("illegal %d %s", game.ply, move_refusal_code(refusal));
    } else if (request->question == RULES_LEGAL) {
        answer_legal(&game);
    } else if (request->question == RULES_PERFT) {
        printf("%" PRIu64, perft_count(&game.position, request->depth));
    } else if (request->question == RULES_RESULT) {
        answer_result(request, &game);
    } else {
        answer_best(request, ai, &game, asked_ns);
    }
    putchar('\n');
    game_free(&game);
}

static int fail(const char *what, const char *why)
{
    fprintf(stderr, "barricade rules: cannot %s: %s\n", what, why);
    return EXIT_FAILURE;
}

static int answer_lines(const struct rules_request *request, struct ai *ai,
                        struct move_history *line)
{
    for (bool first = true; move_history_read(line); first = false) {
        if (first && line_is_utf16(line)) {
            return fail("read the games", "they are in UTF-16; save them as UTF-8");
        }
        answer_line(request, ai, line);
        if (fflush(stdout) != 0) {
            return fail("write an answer", strerror(errno));
        }
    }
    return ferror(stdin) ? fail("read the games", strerror(errno)) : EXIT_SUCCESS;
}

int rules_command(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            rules_request_print_help();
            return EXIT_SUCCESS;
        }
    }
    struct rules_request request;
    if (!rules_request_parse(argc, argv, &request)) {
        return EXIT_USAGE;
    }
    struct move_history line = {0};
    struct ai *ai = request.question == RULES_BEST ? ai_new() : NULL;
    int status = answer_lines(&request, ai, &line);
    ai_free(ai);
    free(line.bytes);
    return status;
}

#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>
#include <jansson.h>

#include "ops/log/log_line.h"

#define FIELDS(...) ((const struct log_field[]){__VA_ARGS__, {0}})

enum {
    FLOOD_LINES = 30000
}; /* several times what the pipe and both buffers hold */

static const char *render(struct log_line_text *line, const struct log_field *fields, bool terminal)
{
    struct log_entry entry = {{86400 + 3661, 7000000}, LOG_LEVEL_WARN, "slow commit", fields};
    log_line_render(line, &entry, terminal);
    assert_ptr_equal(strchr(line->text, '\n'), line->text + line->length - 1);
    return line->text;
}

static json_t *parse(const char *text)
{
    json_t *object = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(object);
    return object;
}

static json_t *read_line(FILE *stream)
{
    char text[LOG_LINE_BYTES];
    assert_non_null(fgets(text, sizeof text, stream));
    return parse(text);
}

static void renders_json_and_text(void **state)
{
    (void)state;
    struct log_line_text line;
    const struct log_field *fields =
        FIELDS(LOG_TEXT("player", "Zoë"), LOG_INT("n", INT64_MIN), LOG_TEXT("match", NULL));
    assert_string_equal(render(&line, fields, false),
                        "{\"time\":\"1970-01-02T01:01:01.007Z\",\"level\":\"warn\","
                        "\"message\":\"slow commit\",\"player\":\"Zoë\","
                        "\"n\":-9223372036854775808,\"match\":null}\n");
    assert_string_equal(
        render(&line, fields, true),
        "01:01:01.007Z warn  slow commit player=\"Zoë\" n=-9223372036854775808 match=null\n");
}

static void a_users_text_stays_text(void **state)
{
    (void)state;
    struct log_line_text line;
    const char *text = "\" x=\\\n\r\x1b[2J\x7f\xc2\x9b\xe2\x80\xa8\xff\xed\xa0\x80\xc0\x80\xe2\x82";
    assert_string_equal(render(&line, FIELDS(LOG_TEXT("name", text)), true),
                        "01:01:01.007Z warn  slow commit name=\"\\\" x=\\\\\\n\\u000d\\u001b[2J"
                        "\\u007f\\u009b\\u2028\\ufffd\\ufffd\\ufffd\\ufffd\\ufffd\\ufffd\\ufffd"
                        "\\ufffd\"\n");
}

static void any_bytes_make_valid_json(void **state)
{
    (void)state;
    unsigned seed = 1;
    for (int round = 0; round < 2000; round++) {
        char text[48] = "";
        for (size_t i = 0; i < sizeof text - 1; i++) {
            text[i] = (char)(1 + rand_r(&seed) % 255);
        }
        struct log_line_text line;
        json_t *object = parse(render(&line, FIELDS(LOG_TEXT("text", text)), false));
        json_t *valid = json_string(text);
        assert_true(valid == NULL || json_equal(valid, json_object_get(object, "text")));
        json_decref(valid);
        json_decref(object);
    }
}

static void a_long_line_is_cut_and_says_so(void **state)
{
    (void)state;
    char text[5000] = "";
    memset(text, '\x01', sizeof text - 1);
    struct log_line_text line;
    json_t *object = parse(render(
        &line,
        FIELDS(LOG_TEXT("a", text), LOG_TEXT("b", text), LOG_TEXT("c", text), LOG_TEXT("d", text)),
        false));
    assert_non_null(strstr(json_string_value(json_object_get(object, "a")), "\x01..."));
    assert_null(json_object_get(object, "d"));
    assert_int_equal(json_integer_value(json_object_get(object, "truncated")), 1);
    json_decref(object);
}

static void closing_writes_out_the_chosen_levels(void **state)
{
    (void)state;
    FILE *file = tmpfile();
    struct log *log = log_open(fileno(file), LOG_LEVEL_INFO);
    log_write(log, LOG_LEVEL_DEBUG, "hidden");
    log_write(log, LOG_LEVEL_INFO, "shown");
    log_close(log);

    rewind(file);
    json_t *object = read_line(file);
    assert_string_equal(json_string_value(json_object_get(object, "message")), "shown");
    assert_int_equal(fgetc(file), EOF);
    json_decref(object);
    fclose(file);
}

static void a_terminal_gets_text(void **state)
{
    (void)state;
    int screen = posix_openpt(O_RDWR | O_NOCTTY);
    assert_int_equal(unlockpt(screen), 0);
    int terminal = open(ptsname(screen), O_WRONLY | O_NOCTTY);
    struct log *log = log_open(terminal, LOG_LEVEL_INFO);
    log_write(log, LOG_LEVEL_ERROR, "lost", LOG_INT("n", 3));
    log_close(log);

    char text[128];
    FILE *stream = fdopen(screen, "r");
    assert_non_null(fgets(text, sizeof text, stream));
    assert_non_null(strstr(text, "Z error lost n=3"));
    fclose(stream);
    close(terminal);
}

static struct log *flood(int fd)
{
    struct log *log = log_open(fd, LOG_LEVEL_INFO);
    for (int i = 0; i < FLOOD_LINES; i++) {
        log_write(log, LOG_LEVEL_INFO, "line", LOG_INT("i", i));
    }
    return log;
}

static void a_blocked_pipe_drops_lines_and_reports_each(void **state)
{
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    struct log *log = flood(ends[1]);
    assert_true(log_dropped(log) > 0);

    FILE *stream = fdopen(ends[0], "r");
    json_int_t reported = 0;
    for (json_int_t kept = 0, last = -1; kept + reported < FLOOD_LINES;) {
        json_t *object = read_line(stream);
        const json_t *index = json_object_get(object, "i");
        if (index != NULL) {
            assert_true(json_integer_value(index) > last);
            last = json_integer_value(index);
            kept++;
        }
        reported += json_integer_value(json_object_get(object, "count"));
        json_decref(object);
    }
    assert_int_equal(reported, log_dropped(log));
    log_close(log);
    fclose(stream);
    close(ends[1]);
}

/* The pipe stays open, since the writer that was left behind still uses it. */
static void closing_does_not_wait_for_a_blocked_pipe(void **state)
{
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    struct log *log = flood(ends[1]);
    assert_true(log_dropped(log) > 0);
    log_close(log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(renders_json_and_text),
        cmocka_unit_test(a_users_text_stays_text),
        cmocka_unit_test(any_bytes_make_valid_json),
        cmocka_unit_test(a_long_line_is_cut_and_says_so),
        cmocka_unit_test(closing_writes_out_the_chosen_levels),
        cmocka_unit_test(a_terminal_gets_text),
        cmocka_unit_test(a_blocked_pipe_drops_lines_and_reports_each),
        cmocka_unit_test(closing_does_not_wait_for_a_blocked_pipe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

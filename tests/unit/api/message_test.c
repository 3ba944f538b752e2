#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <stdlib.h>
#include <string.h>

#include "api/ws/message.h"

/* Single quotes stand for double ones. */
static char *requote(const char *quoted)
{
    char *text = strdup(quoted);
    for (char *quote = strchr(text, '\''); quote != NULL; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return text;
}

static bool parse_fast(const char *quoted, struct message *message)
{
    char *text = requote(quoted);
    bool fast = message_parse_fast(&(struct websocket_message){text, strlen(text), false}, message);
    free(text);
    return fast;
}

static bool parse(const char *quoted, struct message *message, struct problem *problem)
{
    char *text = requote(quoted);
    bool readable =
        message_parse(&(struct websocket_message){text, strlen(text), false}, message, problem);
    free(text);
    return readable;
}

/* Without its JSON. */
static struct message read_as(enum message_kind kind, const char *quoted)
{
    struct message message;
    struct problem problem;
    assert_true(parse(quoted, &message, &problem));
    assert_int_equal(message.kind, kind);
    json_decref(message.json);
    return message;
}

static struct match_request request_of(enum match_request_kind kind, const char *quoted)
{
    struct match_request request = read_as(MESSAGE_REQUEST, quoted).request;
    assert_int_equal(request.kind, kind);
    assert_int_equal(request.match_id, 7);
    assert_int_equal(request.player_id, 0);
    return request;
}

static void reads_every_type(void **state)
{
    (void)state;
    struct message auth;
    struct problem problem;
    assert_true(parse("{'token':'bar_1','type':'auth'}", &auth, &problem));
    assert_int_equal(auth.kind, MESSAGE_AUTH);
    assert_string_equal(auth.token, "bar_1");
    json_decref(auth.json);

    assert_int_equal(read_as(MESSAGE_PONG, "{'type':'pong','n':42}").n, 42);
    read_as(MESSAGE_SUBSCRIBE, "{'type':'subscribe','topic':'lobbies'}");
    read_as(MESSAGE_UNSUBSCRIBE, "{'type':'unsubscribe','topic':'lobbies'}");
    request_of(REQUEST_READY, "{'type':'ready','id':'m_7'}");
    request_of(REQUEST_RESIGN, "{'type':'resign','id':'m_7','player_id':9}");
    assert_int_equal(request_of(REQUEST_ATTACH, "{'type':'attach','id':'m_7'}").after,
                     AFTER_NOTHING);
    assert_int_equal(request_of(REQUEST_ATTACH, "{'type':'attach','id':'m_7','after':0}").after, 0);
}

static void leaves_bad_notation_to_the_referee(void **state)
{
    (void)state;
    struct move_command command =
        request_of(REQUEST_MOVE, "{'type':'move','id':'m_7','ply':4294967296,'move':'e2'}").move;
    char text[MOVE_TEXT_SIZE];
    move_format(command.move, text);
    assert_true(command.readable);
    assert_string_equal(text, "e2");
    assert_int_equal(command.ply, 4294967296);

    static const char *const unreadable[] = {
        "{'type':'move','id':'m_7','ply':0,'move':'z0'}",
        "{'type':'move','id':'m_7','ply':0,'move':2}",
        "{'type':'move','id':'m_7','ply':0}",
    };
    for (size_t i = 0; i < sizeof unreadable / sizeof unreadable[0]; i++) {
        assert_false(request_of(REQUEST_MOVE, unreadable[i]).move.readable);
    }
}

static void refuses_the_rest_and_keeps_the_kind(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        const char *code;
        enum message_kind kind;
    } cases[] = {
        {"", "bad_json", MESSAGE_UNKNOWN},
        {"{'type':'pong','type':'auth'}", "bad_json", MESSAGE_UNKNOWN},
        {"{}", "bad_field", MESSAGE_UNKNOWN},
        {"{'type':'Auth'}", "unknown_type", MESSAGE_UNKNOWN},
        {"{'type':'auth','token':1}", "bad_field", MESSAGE_AUTH},
        {"{'type':'pong','n':'1'}", "bad_field", MESSAGE_PONG},
        {"{'type':'resign'}", "bad_field", MESSAGE_REQUEST},
        {"{'type':'resign','id':'p_7'}", "not_found", MESSAGE_REQUEST},
        {"{'type':'attach','id':'m_7','after':-1}", "bad_field", MESSAGE_REQUEST},
        {"{'type':'move','id':'m_7','move':'e2'}", "bad_field", MESSAGE_REQUEST},
        {"{'type':'subscribe','topic':'wallets'}", "bad_field", MESSAGE_SUBSCRIBE},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        struct message message;
        struct problem problem;
        assert_false(parse(cases[i].text, &message, &problem));
        assert_string_equal(problem.code, cases[i].code);
        assert_int_equal(message.kind, cases[i].kind);
        json_decref(message.json);
    }
}

static void refuses_a_binary_message(void **state)
{
    (void)state;
    const char *text = "{\"type\":\"pong\",\"n\":1}";
    struct message message;
    struct problem problem;
    assert_false(
        message_parse(&(struct websocket_message){text, strlen(text), true}, &message, &problem));
    assert_string_equal(problem.code, "bad_json");
    assert_null(message.json);
}

static void the_fast_parser_reads_only_what_is_plain(void **state)
{
    (void)state;
    struct message message;
    assert_true(parse_fast("{'type':'pong','n':0}", &message));
    assert_int_equal(message.kind, MESSAGE_PONG);
    assert_true(parse_fast("{'move': 'HE3', 'ply': 12, 'id': 'm_7', 'type': 'move'}", &message));
    assert_int_equal(message.request.kind, REQUEST_MOVE);
    assert_int_equal(message.request.match_id, 7);
    assert_int_equal(message.request.move.ply, 12);
    assert_string_equal(message.request.said, "HE3");

    static const char *const UNUSUAL[] = {
        "{'type':'pong','n':01}",
        "{'type':'pong','n':1.5}",
        "{'type':'pong','n':1,'n':2}",
        "{'type':'pong','n':1}}",
        "{'type':'pong','n':1,}",
        "{'type':'pong','n':99999999999999999999}",
        "{'type':'pong','type':'move','n':1}",
        "{'type':'move','id':'m_7','move':'e2'}",
        "{'type':'move','id':'m_07','ply':0,'move':'e2'}",
        "{'type':'move','id':'m_7','ply':0,'move':'\\u00652'}",
        "{'type':'move','id':'m_7','ply':0,'move':'e2",
    };
    for (size_t i = 0; i < sizeof UNUSUAL / sizeof UNUSUAL[0]; i++) {
        assert_false(parse_fast(UNUSUAL[i], &message));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_type),
        cmocka_unit_test(leaves_bad_notation_to_the_referee),
        cmocka_unit_test(refuses_the_rest_and_keeps_the_kind),
        cmocka_unit_test(refuses_a_binary_message),
        cmocka_unit_test(the_fast_parser_reads_only_what_is_plain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

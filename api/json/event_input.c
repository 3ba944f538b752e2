#include "api/json/event_input.h"

#include <stdbool.h>

struct slice {
    const char *at;
    const char *end;
};

static bool is_space(char c)
{
    return c == ' ' || c == '\t' || c == '\n' || c == '\r';
}

static struct slice trimmed(struct slice text)
{
    while (text.at < text.end && is_space(*text.at)) {
        text.at++;
    }
    while (text.at < text.end && is_space(text.end[-1])) {
        text.end--;
    }
    return text;
}

/* Takes one name or value from `rest`, with the colon or comma after it. Returns that mark, or NUL
 * at the end, or `?` if a string or a bracket is left open. */
static char take_part(struct slice *rest, struct slice *part)
{
    int depth = 0;
    bool quoted = false;
    bool escaped = false;
    const char *start = rest->at;
    while (rest->at < rest->end && depth >= 0) {
        char c = *rest->at++;
        if (quoted) {
            quoted = escaped || c != '"';
            escaped = !escaped && c == '\\';
        } else if (depth == 0 && (c == ':' || c == ',')) {
            *part = trimmed((struct slice){start, rest->at - 1});
            return c;
        } else {
            quoted = c == '"';
            depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        }
    }
    *part = trimmed((struct slice){start, rest->at});
    return depth == 0 && !quoted ? '\0' : '?';
}

static json_t *read_scalar(struct slice text)
{
    return text.at < text.end && *text.at != '{' && *text.at != '['
               ? json_loadb(text.at, (size_t)(text.end - text.at), JSON_DECODE_ANY, NULL)
               : NULL;
}

static json_t *read_object(struct slice text, json_t *(*read_value)(struct slice))
{
    if (text.end - text.at < 2 || *text.at != '{' || text.end[-1] != '}') {
        return NULL;
    }
    json_t *object = json_object();
    struct slice rest = trimmed((struct slice){text.at + 1, text.end - 1});
    char mark = rest.at < rest.end ? ',' : '\0';
    while (mark == ',') {
        struct slice name;
        struct slice value = {0};
        mark = (char)(take_part(&rest, &name) == ':' ? take_part(&rest, &value) : '?');
        json_t *key = read_scalar(name);
        const char *field = json_string_value(key);
        if (field != NULL) {
            json_t *read = json_object_get(object, field) == NULL ? read_value(value) : NULL;
            json_object_set_new(object, field, read != NULL ? read : json_array());
        }
        json_decref(key);
    }
    if (mark != '\0') {
        json_decref(object);
        return NULL;
    }
    return object;
}

static json_t *read_scalar_or_object(struct slice text)
{
    json_t *object = read_object(text, read_scalar);
    return object != NULL ? object : read_scalar(text);
}

json_t *event_input_object(const char *text, size_t bytes)
{
    return read_object(trimmed((struct slice){text, text + bytes}), read_scalar_or_object);
}

// The input is a provider's event. Whatever jansson reads as an object is read, with the same text
// and numbers at its top two levels.
// Uses: api_json
#include <assert.h>
#include <string.h>

#include "api/json/event_input.h"
#include "tests/fuzz/fuzz.h"

const struct fuzz_seed fuzz_seeds[] = {
    FUZZ_SEED(
        "{\"type\":\"deposit.succeeded\", \"data\": {\"amount\":2500,\"note\":\"a\\\"},\\\\\"}}"),
    FUZZ_SEED(" {\"a\":[1,{\"b\":\"]\"}],\"c\":{},\"d\":{\"e\":{\"f\":null},\"g\":-1.5e3}} "),
    FUZZ_SEED("{\"a\\u0000\":99999999999999999999,\"b\":1,\"b\":\"\\ud83d\"}"),
    {0},
};

static void assert_same_scalars(json_t *strict, const json_t *read)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (strict, name, value) {
        assert(json_is_object(value) || json_is_array(value) ||
               json_equal(value, json_object_get(read, name)));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes)
{
    json_t *read = event_input_object((const char *)data, bytes);
    json_t *strict = json_loadb((const char *)data, bytes, JSON_REJECT_DUPLICATES, NULL);
    /* jansson passes over a NUL that follows a number, which is no JSON. */
    if (json_is_object(strict) && memchr(data, '\0', bytes) == NULL) {
        assert(read != NULL && json_object_size(read) == json_object_size(strict));
        assert_same_scalars(strict, read);
        const char *name = NULL;
        json_t *value = NULL;
        json_object_foreach (strict, name, value) {
            assert_same_scalars(value, json_object_get(read, name));
        }
    }
    json_decref(strict);
    json_decref(read);
    return 0;
}

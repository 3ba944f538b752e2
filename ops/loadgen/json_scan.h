/* Picks fields out of a server's compact JSON without building a tree. A `key` is given as it is
 * written, such as "\"ply\":", and its first occurrence counts. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* 0 if the field is missing or null. */
static inline int64_t json_scan_number(const char *json, const char *key)
{
    const char *found = strstr(json, key);
    return found != NULL ? strtoll(found + strlen(key), NULL, 10) : 0;
}

static inline bool json_scan_equals(const char *json, const char *key, const char *text)
{
    const char *found = strstr(json, key);
    if (found == NULL) {
        return false;
    }
    found += strlen(key);
    size_t length = strlen(text);
    return found[0] == '"' && strncmp(found + 1, text, length) == 0 && found[1 + length] == '"';
}

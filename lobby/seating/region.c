#include "lobby/seating/region.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"
#define SEPARATORS ", "

enum {
    COUNTRY_LENGTH = 2,
    ENTRY_SIZE = REGION_SIZE + sizeof ":99" - 1,
};

bool region_parse(const char *text, char code[REGION_SIZE])
{
    size_t length = strlen(text);
    if (length >= REGION_SIZE) {
        return false;
    }
    memset(code, 0, REGION_SIZE);
    for (size_t i = 0; i < length; i++) {
        code[i] = (char)(text[i] >= 'a' && text[i] <= 'z' ? text[i] - 'a' + 'A' : text[i]);
    }
    if (strspn(code, LETTERS) != COUNTRY_LENGTH) {
        return false;
    }
    const char *rest = code + COUNTRY_LENGTH;
    return rest[0] == '\0' || (rest[0] == '-' && rest[1] != '\0' &&
                               rest[1 + strspn(rest + 1, LETTERS DIGITS)] == '\0');
}

static int find(const struct regions *regions, const char *code)
{
    for (int i = 0; i < regions->count; i++) {
        if (strcmp(regions->entries[i].code, code) == 0) {
            return i;
        }
    }
    return -1;
}

static bool add_entry(struct regions *regions, char *entry)
{
    long age = 0;
    char *colon = strchr(entry, ':');
    if (colon != NULL) {
        *colon = '\0';
        age = colon[1 + strspn(colon + 1, DIGITS)] == '\0' ? strtol(colon + 1, NULL, 10) : 0;
        if (age < 1 || age > REGION_AGE_MAX) {
            return false;
        }
    }
    char code[REGION_SIZE];
    if (regions->count == REGIONS_MAX || !region_parse(entry, code) || find(regions, code) >= 0) {
        return false;
    }
    memcpy(regions->entries[regions->count].code, code, strlen(code) + 1);
    regions->entries[regions->count++].age = (unsigned char)age;
    return true;
}

bool regions_parse(const char *text, struct regions *regions)
{
    regions->count = 0;
    for (text += strspn(text, SEPARATORS); *text != '\0'; text += strspn(text, SEPARATORS)) {
        size_t length = strcspn(text, SEPARATORS);
        char entry[ENTRY_SIZE];
        if (snprintf(entry, sizeof entry, "%.*s", (int)length, text) >= ENTRY_SIZE ||
            !add_entry(regions, entry)) {
            return false;
        }
        text += length;
    }
    return true;
}

int regions_age(const struct regions *regions, const char *code, int default_age)
{
    int found = find(regions, code);
    if (found < 0 && strlen(code) > COUNTRY_LENGTH && code[COUNTRY_LENGTH] == '-') {
        found = find(regions, (char[]){code[0], code[1], '\0'});
    }
    if (found < 0) {
        return -1;
    }
    return regions->entries[found].age != 0 ? regions->entries[found].age : default_age;
}

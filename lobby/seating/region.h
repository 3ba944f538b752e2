/* Where staking is allowed, and from what age. A region is an ISO 3166 country, such as GB, or a
 * subdivision, such as US-NJ. */
#pragma once

#include <stdbool.h>

/* The location of a player whom a proxy should have placed, and did not. */
#define REGION_UNKNOWN "?"

enum {
    REGION_SIZE = 7,
    REGIONS_MAX = 256,
    REGION_AGE_MAX = 99,
};

struct regions {
    int count;
    struct {
        char code[REGION_SIZE];
        unsigned char age; /* 0 for the operator's default */
    } entries[REGIONS_MAX];
};

/* Accepts any letter case, and writes capitals. */
bool region_parse(const char *text, char code[REGION_SIZE]);

/* Reads a list such as "GB, US:21, US-AL:19". It may be empty. */
bool regions_parse(const char *text, struct regions *regions);

/* The age at which `code` may stake, or -1 if it is not allowed. A country covers those of its
 * subdivisions that have no entry of their own. */
int regions_age(const struct regions *regions, const char *code, int default_age);

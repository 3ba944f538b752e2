/* Wire names of an enum, kept as an array indexed by its values. */
#pragma once

#include <stddef.h>

/* The index of `name` in `names`, or -1. `name` may be NULL. */
int names_find(const char *const *names, size_t count, const char *name);

#define NAMES_FIND(names, name) names_find((names), sizeof(names) / sizeof((names)[0]), (name))

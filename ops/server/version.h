/* Which build this is. The build writes the definitions. */
#pragma once

#include <stdio.h>

extern const char barricade_version[];

/* Empty if the source was not a git checkout. Ends in "-dirty" if it had changes. */
extern const char barricade_commit[];

/* A line such as "barricade 0.2.0 (0123456789ab)". */
static inline void version_print(void)
{
    printf("barricade %s", barricade_version);
    if (barricade_commit[0] != '\0') {
        printf(" (%s)", barricade_commit);
    }
    putchar('\n');
}

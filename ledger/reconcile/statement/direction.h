/* Which way money went, by the word in a statement's type column. */
#pragma once

/* 1 into our account at the provider, -1 out of it, 0 if the word does not say. `in` and `out`
 * are the user's own words, separated by commas, and come first. Either may be NULL. */
int direction_of(const char *type, const char *in, const char *out);

/* Dates and times as RFC 3339 writes them, and in no other form. Pure. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* YYYY-MM-DD, a day that exists, from 1900 on. Gives its midnight in UTC. */
bool rfc3339_parse_date(const char *text, int64_t *unix_ms);

/* A date, T, HH:MM:SS, any fraction, and Z or an offset. */
bool rfc3339_parse_time(const char *text, int64_t *unix_ms);

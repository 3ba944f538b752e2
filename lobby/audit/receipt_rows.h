/* Turns a record into the JSON that a receipt shows, and back again, byte for byte. */
#pragma once

#include <jansson.h>

enum record_kind {
    RECORD_MATCH,       /* with its `events` */
    RECORD_TRANSACTION, /* with its `transfers` */
};

/* The record must be one that replay_run has accepted. */
json_t *receipt_rows_read(enum record_kind kind, const char *record);

/* For free(). Any JSON gives some text; only the right JSON gives the record. */
char *receipt_rows_write(enum record_kind kind, const json_t *object);

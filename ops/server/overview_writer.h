/* Stores what the operators' overview shows of this node: a sample of its work every few seconds,
 * so that any node can chart them all, who is away from its matches, and the incidents that it
 * notices. */
#pragma once

#include <uv.h>

#include "ledger/pg/pool.h"
#include "lobby/runtime/histogram.h"
#include "lobby/runtime/runtime.h"

struct overview_writer;

/* `lag_ms` is the loop's. */
struct overview_writer *overview_writer_start(uv_loop_t *loop, struct pg_pool *pool,
                                              const struct runtime *runtime,
                                              const struct histogram *lag_ms);

/* Takes any report, and acts on those of incidents. */
void overview_writer_report(struct overview_writer *writer, const struct report *report);

/* Free it once the loop has run dry. */
void overview_writer_close(struct overview_writer *writer);
void overview_writer_free(struct overview_writer *writer);

/* How the load generator speaks to the servers of tests/bench/peers. */
#pragma once

#include "ops/loadgen/load_match.h"

extern const struct load_protocol COLYSEUS_PROTOCOL;
extern const struct load_protocol RELAY_PROTOCOL;

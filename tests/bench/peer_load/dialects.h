/* How the load generator speaks to the servers of tests/bench/peers. */
#pragma once

#include "ops/loadgen/dialect.h"

extern const struct dialect COLYSEUS_DIALECT;
extern const struct dialect RELAY_DIALECT;

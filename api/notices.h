/* The host's audience: turns its notices into socket messages. */
#pragma once

#include "lobby/host/audience.h"

/* To be stored as the first member of a struct api. */
struct audience notices_audience(void);

/* Turns settings, which have been checked, into the options of the layers. */
#pragma once

#include "api/api.h"
#include "ops/config/settings.h"

/* Leaves the pools, the issuers and the callbacks to the caller. */
struct api_options node_api_options(const struct settings *settings);

/* Leaves the store, the audience, the socket URL and the callbacks to the caller. */
struct runtime_options node_runtime_options(const struct settings *settings);

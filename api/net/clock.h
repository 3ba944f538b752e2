/* The clock that the API and the runtime share. It never goes back. */
#pragma once

#include <stdint.h>

#include <uv.h>

static inline int64_t api_now_ms(void)
{
    return (int64_t)(uv_hrtime() / 1000000);
}

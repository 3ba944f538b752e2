/* A staff member's read of personal data goes into the staff log before it is answered. */
#pragma once

#include <stdbool.h>

#include "api/rest/request.h"

/* False if the request is no such read. Otherwise `step` follows once its line has committed. */
bool staff_read_log(struct rest_request *request, request_step_fn step);

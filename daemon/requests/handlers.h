/* The handler of each request, which is in the file of its noun. call.h has the rules for them. */
#pragma once

#include "daemon/core/client.h"

#define DECLARE_HANDLER(id, handler) int handler(struct call *call);
REQUEST_HANDLERS(DECLARE_HANDLER)

/* Runs the request's handler, and returns what it does. By then call_screen() cannot fail. */
int handle_request(struct call *call);

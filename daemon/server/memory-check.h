/* Whether the memory budget has room for a change that has just been made, and can be undone. */
#pragma once

#include "daemon/server/call.h"

/* Call after each request of a transaction. */
int request_check_memory(struct call *call, bool long_batch);

/* What a client of the draw socket may do: docs/security.md has the rules. */
#pragma once

#include "daemon/core/call.h"

/* Runs the request's handler, unless its caller may not make it. */
int rights_handle(struct call *call);

/*
 * What a client of the draw socket may do. It may draw, report activity and read credit. It can
 * never create, change, hold or run a persistent timer, or see the takings; and it leaves the
 * timers that a cabinet depends on alone.
 *
 * The checks are made each time a request runs, against the scene as it then is. So they hold for
 * patterns, inside batches, and for a request that has waited behind another.
 */
#pragma once

#include "daemon/server/call.h"

/* Runs the request's handler, if its caller may. After a failure the scene must be rolled back. */
int draw_access_handle(struct call *call);

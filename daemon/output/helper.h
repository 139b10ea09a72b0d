/* Asking ooze-lease. */
#pragma once

#include "protocol/lease.h"

/*
 * Returns the lease's descriptor, -ENOTCONN if the helper is not enabled, or another negative
 * errno. It waits some seconds at most, and gives up once `cancel` is readable.
 */
int helper_ask(const struct lease_request *request, int cancel);

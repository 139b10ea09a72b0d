/* Making a lease on another process's master descriptor. */
#pragma once

#include <sys/types.h>

#include "protocol/lease.h"

/* Returns the lease, -ESRCH if no master was found, or another negative errno. */
int borrow_lease(const struct lease_request *request, pid_t asker);

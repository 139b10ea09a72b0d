/* The only input that ooze-lease takes from outside. */
#pragma once

#include <stddef.h>

#include "protocol/lease.h"

/* Returns 0, or -EINVAL with `request` untouched. */
int lease_request_parse(const void *bytes, size_t length, struct lease_request *request);

/* Keys that are valid by themselves, and do nothing in the section that gives them. */
#pragma once

#include "daemon/config/settings.h"

/* Fails with the first. Those of its styles do not count, since a style serves many sections. */
int unused_keys_check_section(const struct settings *settings, const struct section *section,
			      struct problem *problem);

/* The same for a button's or a rule's request. */
int unused_keys_check_request(const struct settings *settings, const struct request *request,
			      struct problem *problem);

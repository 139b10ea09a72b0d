/* What `doctor` says of the screens other than the main one. */
#pragma once

#include "client/ctl/doctor/diagnosis.h"

struct screens_diagnosis {
	struct buffer text; /* empty if there are none */
	const char *advice; /* for the first that has a fault, or NULL */
};

/* It makes a request, and so ends the life of the diagnosis's `status`. Finish `text`. */
struct screens_diagnosis screens_diagnose(struct ooze *ooze, const struct findings *findings);

/* What `doctor` and `selftest` report: the daemon's word and the findings, a line for each. */
#pragma once

#include "client/ctl/context.h"
#include "client/ctl/doctor/findings.h"
#include "client/ctl/output/print.h"

#define DIAGNOSIS_TOPICS 10

struct diagnosis {
	const char *socket_path;
	const struct ooze_fields *status; /* until the next request; NULL if there was no answer */
	const char *reason;               /* the daemon's own, or why it did not answer */
	struct findings findings;
	struct buffer devices;
	struct buffer texts[DIAGNOSIS_TOPICS];
	struct pair topics[DIAGNOSIS_TOPICS];
};

/* Connects, if the context has not yet. A daemon that is down is a finding, and no error. */
void diagnosis_init(struct diagnosis *diagnosis, struct context *context);
void diagnosis_finish(struct diagnosis *diagnosis);

bool diagnosis_is_visible(const struct diagnosis *diagnosis);

/* The retained topics that say how the cabinet is now: status, summary and timer/NAME. */
#pragma once

#include "client/mqtt/broker.h"
#include "client/ooze.h"

/* Set the first two, and zero the rest. */
struct state {
	struct ooze *daemon;
	struct broker *broker;
	void *retained; /* a tsearch() tree of what the broker has, so that only changes are sent */
};

/* Notes a topic that an earlier connection left, which is cleared if its timer has gone. */
void state_adopt(struct state *state, const char *topic);

/* Fails if the daemon does not answer. */
int state_publish(struct state *state);

void state_finish(struct state *state);

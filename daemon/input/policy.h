/* What the configuration asks of one device. Its texts are the settings'. */
#pragma once

#include "daemon/config/settings.h"
#include "daemon/input/nodes/identity.h"

#define DEFAULT_POINTER "main"

struct binding {
	const char *name;
	unsigned code;
	const char *request;
	int64_t debounce_us;
	int64_t released_us; /* when the switch last opened */
};

struct policy {
	const char *section; /* the name of the last [device] that matches, or "" */
	const char *pointer; /* NULL for none */
	bool pointer_chosen;
	bool ignore;
	bool forward;
	bool flat;
	double speed;
	double stick_dead_zone; /* shares of an axis's whole travel */
	double aim_dead_zone;
	struct calibration placement; /* for positions */
	struct calibration steering;  /* for relative motion */
	struct binding *bindings;
	size_t binding_count;
};

/* All zeroes is an empty policy. What its switches were doing is carried over. */
void policy_update(struct policy *policy, const struct settings *settings,
		   const struct identity *identity, int rotate);
void policy_finish(struct policy *policy);

/* Takes one edge of the switch, and returns whether it is a new press and not a bounce. */
bool binding_take(struct binding *binding, bool down, int64_t time_us);

/* What the configuration asks of one device. Its texts are the settings'. */
#pragma once

#include "daemon/config/settings.h"
#include "daemon/input/nodes/identity.h"

#define DEFAULT_POINTER "main"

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
	bool *buttons;                /* for each [button], whether it listens to this device */
};

/* All zeroes is an empty policy. */
void policy_update(struct policy *policy, const struct settings *settings,
		   const struct identity *identity, int rotate);
void policy_finish(struct policy *policy);

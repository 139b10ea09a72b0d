/* The keys of [device], [button] and [rule] sections. */
#pragma once

#include "protocol/request.h"

enum device_option {
	DEVICE_OPTION_MATCH,
	DEVICE_OPTION_POINTER,
	DEVICE_OPTION_ACCEL,
	DEVICE_OPTION_SPEED,
	DEVICE_OPTION_CALIBRATION, /* text that calibration_parse() takes */
	DEVICE_OPTION_DEAD_ZONE,   /* length, in percent */
	DEVICE_OPTION_IGNORE,
	DEVICE_OPTION_FORWARD,
};

enum device_accel {
	ACCEL_ADAPTIVE,
	ACCEL_FLAT,
};

enum button_option {
	BUTTON_OPTION_DEVICE,
	BUTTON_OPTION_CODE, /* text that combination_parse() takes */
	BUTTON_OPTION_DEBOUNCE,
	BUTTON_OPTION_REQUEST,
	BUTTON_OPTION_HOLD,
	BUTTON_OPTION_VIRTUAL,
	BUTTON_OPTION_DURING,
};

enum rule_option {
	RULE_OPTION_EVERY,
	RULE_OPTION_WITHIN,
	RULE_OPTION_DURING,
};

extern const struct option_table rule_option_table;
extern const struct option_table device_option_table;
extern const struct option_table button_option_table;

/* Each finishes a value that its table has parsed, with the checks that a table cannot state. */
int device_option_refine(size_t index, struct value *value, struct problem *problem);
int button_option_refine(size_t index, struct value *value, struct problem *problem);

/* A request that the configuration makes. */
struct configured_request {
	struct request request;
	struct words words;
	char *line;
};

/* Call configured_request_finish() whether or not it fails. */
int configured_request_parse(struct configured_request *parsed, const char *text,
			     struct problem *problem);
void configured_request_finish(struct configured_request *parsed);

/* Whether a section of this kind, which has no connection, can make the request. */
int configured_request_check(const char *text, const char *kind, struct problem *problem);

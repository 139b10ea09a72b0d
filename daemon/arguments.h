/* oozed's command line. */
#pragma once

#include "daemon/config/settings.h"

/* The texts are borrowed from argv and the environment. */
struct arguments {
	const char *config; /* NULL for the default */
	const char **overrides;
	size_t override_count;
	const char *socket;
	const char *draw_socket; /* NULL for the default */
	const char *state_dir;
	const char *output;
	const char *size;
	bool no_input;
	bool manual_clock;
	bool has_date;
	int64_t date_ns; /* at which that clock starts */
	bool check_config;
	bool help;
	bool version;
};

extern const char arguments_help[];

/* Call arguments_finish() whether or not it fails. */
int arguments_parse(struct arguments *arguments, int argc, char **argv, struct problem *problem);
void arguments_finish(struct arguments *arguments);

/* Reads the configuration, with what the command line says on top. Any thread may call. */
int arguments_load_settings(const struct arguments *arguments, struct settings **settings,
			    struct problem *problem);

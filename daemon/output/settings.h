/* The [display] and [screen] sections of the configuration. */
#pragma once

#include "common/problem.h"
#include "protocol/limit.h"
#include "protocol/value.h"

enum output_kind {
	OUTPUT_AUTO,
	OUTPUT_DRM,
	OUTPUT_FBDEV,
	OUTPUT_HEADLESS,
	OUTPUT_PRIMARY,
	OUTPUT_WINDOW,
};

/* Whether the plane covers only what is shown. */
enum crop_mode {
	CROP_BY_DRIVER,
	CROP_FIXED,
	CROP_AUTO,
};

/* The device that another screen names. */
struct screen_claim {
	char card[128];
	char connector[32];
	char framebuffer[128];
	bool secondary;
};

/* Owns no memory, so it is copied by assignment. An empty text means "choose". */
struct output_settings {
	char name[LIMIT_NAME_BYTES + 1]; /* empty for the main screen */
	enum output_kind kind;
	int width; /* the mode that is assumed until there is a display */
	int height;
	char card[128]; /* a path, a name such as card1, or a driver's name */
	char connector[32];
	char framebuffer[128];
	int rotate;    /* degrees by which the picture is turned clockwise on the monitor */
	double aspect; /* of the monitor, before rotation; 0 for square pixels */
	double safe_area;
	enum crop_mode crop_mode;
	bool cropped;
	struct point crop[2]; /* the top left and bottom right corners, as the viewer sees them */
	bool take_master;
	bool secondary; /* it is not the main screen */
	struct screen_claim claims[LIMIT_SCREENS - 1];
};

/* Ends in NULL. --output and --size are the keys `output` and `size`. */
extern const char *const output_settings_keys[];

void output_settings_init(struct output_settings *settings);

/* Whether `output=` lets the daemon open cards and framebuffers. */
bool output_settings_use_devices(const struct output_settings *settings);

/* Parses one key, in any letter case. On failure `settings` is as it was. */
int output_settings_set(struct output_settings *settings, const char *key, const char *text,
			struct problem *problem);

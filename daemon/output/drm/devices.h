/* Choosing the card, its fbdev and the connector, and keeping them open. */
#pragma once

#include "daemon/output/drm/console.h"
#include "daemon/output/drm/plane-policy.h"

/* All zeroes has none. */
struct devices {
	struct card *card;    /* NULL beside a bare framebuffer */
	struct fbdev *fbdev;  /* NULL if the card has none */
	enum reason obstacle; /* why there is neither */
	int logged_error;
	struct console console;
	struct head head;
	bool head_had_program;
	bool has_master;
	enum content content;
	struct plane_stack stack;
	char connectors[CONNECTOR_LIST_BYTES]; /* the machine's, if none has the name asked for */

	/* The card's other connectors, as of the last thorough survey. */
	struct other_heads {
		bool connected;
		bool program;   /* has its picture on one that is no [screen] */
		bool spare_lit; /* a [screen] has a picture that is not the console's */
		uint32_t crtcs; /* those in use, by index */
	} others;
};

/* Whether devices_open() would now choose otherwise. It opens nothing to find out. */
bool devices_are_outdated(const struct devices *devices, const struct output_settings *settings);

void devices_open(struct devices *devices, const struct output_settings *settings);
void devices_close(struct devices *devices);

/*
 * Reads the head and what others show on it. Unless `thorough`, it trusts that no connector has
 * changed, and that a program on the primary plane uses the planes that it did.
 */
void devices_survey(struct devices *devices, const struct output_settings *settings,
		    uint32_t own_framebuffer_id, bool thorough);

/* How well a card suits; 0 if not at all. */
int devices_score_card(const struct sysfs_card *card, const struct output_settings *settings);

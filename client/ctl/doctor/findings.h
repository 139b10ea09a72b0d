/* What can be found out about the display without the daemon. */
#pragma once

#include "client/ctl/doctor/session.h"
#include "common/buffer.h"
#include "common/drm/planes.h"
#include "common/drm/sysfs.h"

enum mastery {
	MASTER_UNKNOWN,
	MASTER_ABSENT,
	MASTER_PRESENT,
};

struct findings {
	struct sysfs_cards sysfs;
	const struct sysfs_card *card; /* NULL if none drives a screen */
	enum mastery mastery;
	struct buffer holders; /* the programs that have the card open, as far as can be seen */
	bool has_planes;       /* whether they could be examined safely */
	struct planes planes;
	int overlay_count; /* -1 if unknown */
	struct desktop_session session;
	bool has_helper;
	int ptrace_scope;
	bool can_run; /* whether that lets this user's `oozectl run` lend */
};

/* Examines the card at `path`, or with NULL the likeliest. It never opens a card that is idle. */
void findings_gather(struct findings *findings, const char *path);
void findings_finish(struct findings *findings);

/* Opens the card, with universal planes, if it has a steady master. Otherwise a negative errno. */
int findings_open_card(const struct findings *findings);

/* Putting a buffer on an overlay plane. */
#pragma once

#include "daemon/output/dumb.h"

/*
 * Makes at most one commit, and a blocking one: a non-blocking commit would make the program's
 * next flip fail. `authority` is a lease, or a master. With `only_test`, nothing changes.
 */
int commit_plane(const struct card *card, int authority, const struct plane *plane,
		 unsigned crtc_index, const struct dumb *dumb, bool only_test);

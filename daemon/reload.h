/*
 * Reloads, and the configuration's pictures when a screen changes its size. Reading files, decoding
 * pictures and listing fonts can take seconds, so another thread does that, one job at a time. The
 * old settings stay in use until the new ones are whole.
 */
#pragma once

#include "daemon/arguments.h"
#include "daemon/core/services.h"

/* Set the first two. */
struct reload_waiter {
	void (*wake)(void *data);
	void *data;
	struct problem problem; /* the result, once it is done */

	uint64_t read_number;
	LIST_ENTRY(reload_waiter) link;
};

/*
 * `apply` puts the services' new settings into effect. The reloader must last until the loop has
 * ended, and does nothing once the services' queue has stopped.
 */
struct reloader *
reloader_create(uv_loop_t *loop, struct services *services, const struct arguments *arguments,
		void (*apply)(struct services *services, const struct settings *old));
void reloader_destroy(struct reloader *reloader);

/* The files are read after this call, even if a reload is under way. `waiter` may be NULL. */
void reloader_reload(struct reloader *reloader, struct reload_waiter *waiter);

/* Ask when it has been woken, in a later callback: by then a screen has its new size. */
bool reloader_is_done(const struct reloader *reloader, const struct reload_waiter *waiter);
void reloader_stop_waiting(struct reload_waiter *waiter);

/* Call it when a screen may have changed its size. */
void reloader_follow_screens(struct reloader *reloader);

/*
 * A reload is two jobs. The first reads the new settings, and decodes their pictures for the
 * screens as they are. The loop checks and applies them. The second makes the pictures and fonts
 * suit the settings and screens that are then in use; it also runs by itself, for a new size of
 * screen.
 */
#include "daemon/reload.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/config/mistakes.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/sections.h"

struct reloader {
	uv_loop_t *loop;
	struct services *services;
	const struct arguments *arguments;
	void (*apply)(struct services *services, const struct settings *old);
	LIST_HEAD(, reload_waiter) waiters;
	uint64_t read_count; /* of those that were begun */
	bool read_wanted;
	bool busy;

	/* The job's while it runs, and so are the pixels of the settings in use. */
	uv_work_t work;
	struct named_screen screens[LIMIT_SCREENS];
	struct settings *loaded; /* not in use: they are yet to be applied, or were refused */
	struct problem problem;
};

static void start_job(struct reloader *reloader, uv_work_cb work, uv_after_work_cb done)
{
	memcpy(reloader->screens, reloader->services->scene->screens, sizeof(reloader->screens));
	reloader->busy = true;
	reloader->work.data = reloader;
	uv_queue_work(reloader->loop, &reloader->work, work, done);
}

static void read_on_thread(uv_work_t *work)
{
	struct reloader *reloader = work->data;
	struct problem problem;

	reloader->problem = (struct problem){0};
	if (arguments_load_settings(reloader->arguments, &reloader->loaded, &problem) ||
	    mistakes_load_fonts(reloader->loaded, &problem))
		reloader->problem = problem;
	else
		sections_fit_images(reloader->loaded, reloader->screens);
}

static void settle_on_thread(uv_work_t *work)
{
	struct reloader *reloader = work->data;

	if (reloader->loaded)
		mistakes_load_fonts(reloader->services->settings, NULL);
	settings_destroy(reloader->loaded);
	reloader->loaded = NULL;
	sections_fit_images(reloader->services->settings, reloader->screens);
}

static void wake_waiters(struct reloader *reloader)
{
	struct reload_waiter *waiter;

	LIST_FOREACH(waiter, &reloader->waiters, link) {
		if (waiter->read_number != reloader->read_count)
			continue;
		waiter->problem = reloader->problem;
		waiter->wake(waiter->data);
	}
}

static void start_next(struct reloader *reloader);

static void on_settled(uv_work_t *work, int status)
{
	struct reloader *reloader = work->data;
	struct services *services = reloader->services;

	if (services->queue.stopped)
		return;
	frame_loop_sync(services->frame_loop);
	sections_give_images(services->scene, services->settings);
	frame_loop_invalidate(services->frame_loop);
	wake_waiters(reloader);
	reloader->busy = false;
	start_next(reloader);
}

static void on_read(uv_work_t *work, int status)
{
	struct reloader *reloader = work->data;
	struct services *services = reloader->services;
	struct settings *old = services->settings;
	struct problem problem = reloader->problem;

	if (services->queue.stopped)
		return;
	if (problem.error || mistakes_find(reloader->loaded, &problem)) {
		reloader->problem = problem;
		log_error("configuration: %s; the old settings stay", problem.message);
	} else {
		services->settings = reloader->loaded;
		reloader->loaded = NULL;
		reloader->apply(services, old);
		settings_destroy(old);
		services->reload_count++;
		log_info("the configuration is reloaded");
	}
	start_job(reloader, settle_on_thread, on_settled);
}

static void start_next(struct reloader *reloader)
{
	struct services *services = reloader->services;

	if (reloader->busy || services->queue.stopped)
		return;
	if (reloader->read_wanted) {
		reloader->read_wanted = false;
		reloader->read_count++;
		start_job(reloader, read_on_thread, on_read);
	} else if (!sections_images_fit(services->settings, services->scene->screens)) {
		start_job(reloader, settle_on_thread, on_settled);
	}
}

void reloader_reload(struct reloader *reloader, struct reload_waiter *waiter)
{
	if (waiter) {
		waiter->read_number = reloader->read_count + 1;
		LIST_INSERT_HEAD(&reloader->waiters, waiter, link);
	}
	reloader->read_wanted = true;
	start_next(reloader);
}

bool reloader_is_done(const struct reloader *reloader, const struct reload_waiter *waiter)
{
	return reloader->read_count > waiter->read_number ||
	       (reloader->read_count == waiter->read_number && !reloader->busy);
}

void reloader_stop_waiting(struct reload_waiter *waiter)
{
	LIST_REMOVE(waiter, link);
}

void reloader_follow_screens(struct reloader *reloader)
{
	start_next(reloader);
}

struct reloader *
reloader_create(uv_loop_t *loop, struct services *services, const struct arguments *arguments,
		void (*apply)(struct services *services, const struct settings *old))
{
	struct reloader *reloader = memory_new(sizeof(*reloader));

	*reloader = (struct reloader){loop, services, arguments, .apply = apply};
	return reloader;
}

void reloader_destroy(struct reloader *reloader)
{
	if (reloader)
		settings_destroy(reloader->loaded);
	free(reloader);
}

#include "daemon/output/scanout.h"

#include <stdio.h>
#include <string.h>
#include <uv.h>

#include "daemon/log.h"
#include "protocol/limit.h"

/* Connectors are read this often while polling; nothing else tells of a screen put to sleep. */
#define THOROUGH_NS (500 * NS_PER_MS)
/* A new program takes up to four; more means that the hardware keeps changing. */
#define ACTIONS_PER_LOOK 6
#define BUSY_WAIT_NS (50 * NS_PER_MS)

static int64_t now_ns(void)
{
	return (int64_t)uv_hrtime();
}

void scanout_init(struct scanout *scanout, const struct scanout_listener *listener, void *data,
		  int cancel)
{
	*scanout = (struct scanout){.listener = listener, .data = data, .cancel = cancel};
}

static void give_surface(struct scanout *scanout, struct surface *surface)
{
	scanout->mapped_revision = 0;
	scanout->listener->surface(scanout->data, surface);
}

void scanout_finish(struct scanout *scanout)
{
	if (scanout->devices.card || scanout->devices.fbdev)
		give_surface(scanout, NULL);
	overlay_finish(&scanout->overlay, scanout->devices.card);
	primary_finish(&scanout->primary, scanout->devices.card);
	devices_close(&scanout->devices);
}

void scanout_configure(struct scanout *scanout, const struct output_settings *settings)
{
	bool was_primary = scanout->settings.kind == OUTPUT_PRIMARY;

	if (was_primary != (settings->kind == OUTPUT_PRIMARY)) {
		give_surface(scanout, NULL);
		overlay_finish(&scanout->overlay, scanout->devices.card);
		primary_finish(&scanout->primary, scanout->devices.card);
	}
	if (settings->width != scanout->settings.width ||
	    settings->height != scanout->settings.height)
		scanout->report.layout = layout_make(settings, settings->width, settings->height);
	scanout->settings = *settings;
	scanout->keeper.kind = settings->kind;
	scanout->keeper.take_master = settings->take_master;
	scanout->must_rescan = true;
}

void scanout_lend(struct scanout *scanout, int lease)
{
	scanout->overlay.lease = NULL;
	scanout->report.lend_error =
		leases_add(&scanout->overlay.leases, scanout->devices.card, lease, AUTHORITY_LENT);
}

int64_t scanout_hint(struct scanout *scanout, bool plugged)
{
	scanout->must_rescan |= plugged;
	scanout->thorough_ns = 0;
	return keeper_hint(&scanout->keeper, now_ns());
}

static void survey(struct scanout *scanout, bool thorough)
{
	struct devices *devices = &scanout->devices;

	if (scanout->must_rescan) {
		if (devices_are_outdated(devices, &scanout->settings))
			scanout_finish(scanout);
		devices_open(devices, &scanout->settings);
	}
	thorough |= scanout->must_rescan || now_ns() >= scanout->thorough_ns;
	scanout->must_rescan = false;
	if (thorough)
		scanout->thorough_ns = now_ns() + THOROUGH_NS;
	devices_survey(devices, &scanout->settings, thorough);
}

static enum reason find_obstacle(const struct devices *devices)
{
	if (!devices->card && !devices->fbdev)
		return devices->obstacle;
	return devices->head.connected ? REASON_NONE : REASON_NO_SCREEN;
}

/* A dark screen keeps its last size, so that nothing moves for a handover or a night. */
static struct layout make_layout(const struct scanout *scanout, int width, int height)
{
	const struct output_settings *settings = &scanout->settings;
	const struct layout *last = &scanout->report.layout;

	if (settings->kind == OUTPUT_HEADLESS)
		return layout_make(settings, settings->width, settings->height);
	return layout_make(settings, width ? width : last->width, width ? height : last->height);
}

static struct observation observe(struct scanout *scanout, bool shown, bool asked)
{
	const struct devices *devices = &scanout->devices;
	const struct head *head = &devices->head;
	struct layout *layout = &scanout->report.layout;
	struct observation seen = {
		.obstacle = find_obstacle(devices),
		.has_mode = head->width > 0,
		.asleep = head->asleep,
		.has_master = devices->has_master,
		.content = devices->content,
		.has_fbdev = devices->fbdev != NULL,
		.fbdev_is_usable = devices->fbdev && fbdev_is_usable(devices->fbdev),
		.shown = shown,
		.asked = asked,
	};

	*layout = make_layout(scanout, head->width, head->height);
	if (!seen.obstacle && seen.has_mode && layout_is_empty(layout))
		seen.obstacle = REASON_CROPPED;
	if (devices->card)
		overlay_observe(&scanout->overlay, devices, layout, &seen);
	seen.situation = (uint64_t)head->width ^ (uint64_t)head->height << 14 ^
			 (uint64_t)head->crtc_id << 28 ^
			 (seen.has_lease ? scanout->overlay.lease->serial << 40 : 0);
	return seen;
}

static void publish(struct scanout *scanout, enum route route, enum reason reason)
{
	const struct devices *devices = &scanout->devices;
	const struct card *card = devices->card;
	struct report *report = &scanout->report;

	report->route = reason == REASON_HEADLESS ? ROUTE_HEADLESS : route;
	report->reason = reason;
	report->authority =
		scanout->primary.is_master ? AUTHORITY_TAKEN : overlay_authority(&scanout->overlay);
	report->period_ns = devices->head.period_ns;
	snprintf(report->card, sizeof report->card, "%s", card ? card->path : "");
	snprintf(report->driver, sizeof report->driver, "%s", card ? card->driver : "");
	snprintf(report->connector, sizeof report->connector, "%s", devices->head.name);
	snprintf(report->framebuffer, sizeof report->framebuffer, "%s",
		 devices->fbdev ? devices->fbdev->path : "");
	report->card_number = card ? card->number : 0;
	report->connector_id = devices->head.connector_id;
	report->crtc_id = devices->head.crtc_id;
	report->plane_id = scanout->overlay.plane ? scanout->overlay.plane->id : 0;
	report->overlay_count = scanout->overlay.candidate_count;
	scanout->listener->report(scanout->data, report);
}

static void remove_plane(struct scanout *scanout)
{
	give_surface(scanout, NULL);
	dumb_destroy(scanout->devices.card, &scanout->overlay.dumb);
}

static int commit(struct scanout *scanout, enum action action)
{
	struct surface *surface = NULL;
	int error = overlay_prepare(&scanout->overlay, &scanout->devices, &scanout->report.layout,
				    &surface);

	if (error < 0)
		return error;
	if (surface)
		give_surface(scanout, surface);
	return overlay_commit(&scanout->overlay, &scanout->devices, action);
}

static int carry_out(struct scanout *scanout, enum action action)
{
	switch (action) {
	case ACTION_LOOK_AGAIN:
		return 0;
	case ACTION_LEASE:
		return overlay_lease(&scanout->overlay, &scanout->devices, scanout->cancel);
	case ACTION_REMOVE:
		remove_plane(scanout);
		return 0;
	case ACTION_RESTORE_CONSOLE:
		return fbdev_restore_console(scanout->devices.fbdev);
	default:
		return commit(scanout, action);
	}
}

/* With several monitors, the console is as small as the smallest, whatever this one's mode. */
static enum reason draw_in_fbdev(struct scanout *scanout)
{
	const struct devices *devices = &scanout->devices;
	const struct fbdev *fbdev = devices->fbdev;
	struct layout *layout = &scanout->report.layout;
	struct surface *surface;

	*layout = make_layout(scanout, (int)fbdev->variable.xres, (int)fbdev->variable.yres);
	if (scanout->mapped_revision == fbdev->revision &&
	    layout_equal(layout, &scanout->mapped_layout))
		return REASON_NONE;

	int error = fbdev_map(fbdev, layout, devices->card ? devices->card->fd : -1,
			      devices->head.crtc_id, &surface);
	if (error < 0) {
		log_warning("kernel: cannot map %s: %s", fbdev->path, strerror(-error));
		return REASON_NO_FBDEV;
	}
	give_surface(scanout, surface);
	scanout->mapped_revision = fbdev->revision;
	scanout->mapped_layout = *layout;
	return REASON_NONE;
}

static void settle(struct scanout *scanout, struct decision decision)
{
	bool in_fbdev = decision.route == ROUTE_FBDEV && decision.reason == REASON_NONE;

	if (in_fbdev)
		decision.reason = draw_in_fbdev(scanout);
	if (scanout->mapped_revision && (!in_fbdev || decision.reason != REASON_NONE))
		give_surface(scanout, NULL);
	publish(scanout, decision.route, decision.reason);
}

static int64_t look_as_primary(struct scanout *scanout)
{
	struct primary *primary = &scanout->primary;
	struct surface *surface = NULL;

	survey(scanout, true);
	enum reason reason = scanout->devices.card ? REASON_NONE : scanout->devices.obstacle;
	if (!reason)
		reason = primary_keep(primary, &scanout->devices, &scanout->settings, now_ns(),
				      &surface);
	if (surface) {
		give_surface(scanout, surface);
		survey(scanout, true);
	}
	scanout->report.layout =
		make_layout(scanout, primary->dumb.layout.width, primary->dumb.layout.height);
	if (!reason && layout_is_empty(&scanout->report.layout))
		reason = REASON_CROPPED;
	publish(scanout, ROUTE_PRIMARY, reason);
	return reason == REASON_OCCUPIED && now_ns() < scanout->keeper.alert_until_ns
		       ? now_ns() + THOROUGH_NS
		       : NEVER;
}

int64_t scanout_look(struct scanout *scanout, bool shown, bool asked)
{
	scanout->must_rescan |= asked && !scanout->devices.card && !scanout->devices.fbdev;
	if (scanout->settings.kind == OUTPUT_PRIMARY)
		return look_as_primary(scanout);
	for (int i = 0; i < ACTIONS_PER_LOOK; i++) {
		survey(scanout, asked || !shown || i > 0);
		struct observation seen = observe(scanout, shown, asked);
		struct decision decision = keeper_decide(&scanout->keeper, &seen, now_ns());

		if (decision.action == ACTION_NONE) {
			settle(scanout, decision);
			return decision.wake_ns;
		}
		/* An action can take seconds, for which the last report must not stand. */
		if (shown && (seen.plane != PLANE_ON || decision.action == ACTION_REMOVE ||
			      decision.action == ACTION_RESTORE_CONSOLE))
			settle(scanout, decision);
		int result = carry_out(scanout, decision.action);
		keeper_record(&scanout->keeper, decision.action, result, now_ns());
	}
	publish(scanout, ROUTE_NONE, REASON_PENDING);
	return now_ns() + BUSY_WAIT_NS;
}

void scanout_flush(const struct scanout *scanout)
{
	overlay_flush(&scanout->overlay);
	primary_flush(&scanout->primary);
}

#include "daemon/output/drm/display-loop.h"

#include <stdio.h>
#include <string.h>

#include "common/clock.h"
#include "daemon/log.h"

/* Connectors are read this often while polling; nothing else tells of a screen put to sleep. */
#define THOROUGH_NS (500 * NS_PER_MS)
/* A new program takes up to four; more means that the hardware keeps changing. */
#define ACTIONS_PER_LOOK 6
#define BUSY_WAIT_NS (50 * NS_PER_MS)

static void give_surface(struct display_loop *display, struct surface *surface)
{
	display->mapped_revision = 0;
	display->post_surface(display->data, surface);
}

void display_loop_finish(struct display_loop *display)
{
	if (display->devices.card || display->devices.fbdev)
		give_surface(display, NULL);
	overlay_finish(&display->overlay, display->devices.card);
	primary_finish(&display->primary, display->devices.card);
	spare_finish(&display->spare, display->devices.card);
	display->is_spare = false;
	devices_close(&display->devices);
}

void display_loop_configure(struct display_loop *display, const struct output_settings *settings)
{
	bool was_primary = display->settings.kind == OUTPUT_PRIMARY;

	if (was_primary != (settings->kind == OUTPUT_PRIMARY)) {
		give_surface(display, NULL);
		overlay_finish(&display->overlay, display->devices.card);
		primary_finish(&display->primary, display->devices.card);
		spare_finish(&display->spare, display->devices.card);
		display->is_spare = false;
	}
	if (settings->width != display->settings.width ||
	    settings->height != display->settings.height)
		display->report.layout = layout_make(settings, settings->width, settings->height);
	display->settings = *settings;
	display->policy.kind = settings->kind;
	display->policy.take_master = settings->take_master;
	display->must_rescan = true;
}

int display_loop_lend(struct display_loop *display, int lease)
{
	display->overlay.lease = display->spare.lease = NULL;
	return leases_add(&display->overlay.leases, display->devices.card, lease, AUTHORITY_LENT,
			  display->is_spare);
}

int64_t display_loop_notice(struct display_loop *display, bool plugged)
{
	display->must_rescan |= plugged;
	display->thorough_ns = 0;
	plane_policy_notice(&display->spare.policy, clock_now_ns());
	return plane_policy_notice(&display->policy, clock_now_ns());
}

static void survey(struct display_loop *display, bool thorough)
{
	struct devices *devices = &display->devices;

	thorough |= clock_now_ns() >= display->thorough_ns;
	/* A real driver takes simpledrm's place, and udev may not be there to say so. */
	display->must_rescan |= thorough && devices->card && card_is_gone(devices->card);
	if (display->must_rescan) {
		if (devices_are_outdated(devices, &display->settings))
			display_loop_finish(display);
		devices_open(devices, &display->settings);
	}
	thorough |= display->must_rescan;
	display->must_rescan = false;
	if (thorough)
		display->thorough_ns = clock_now_ns() + THOROUGH_NS;
	devices_survey(devices, &display->settings, display->overlay.dumb.framebuffer_id, thorough);
}

static enum reason find_obstacle(const struct devices *devices)
{
	if (!devices->card && !devices->fbdev)
		return devices->obstacle;
	return devices->head.connected ? REASON_NONE : REASON_NO_SCREEN;
}

/* A dark screen keeps its last size, so that nothing moves for a handover or a night. */
static struct layout make_layout(const struct display_loop *display, int width, int height)
{
	const struct output_settings *settings = &display->settings;
	const struct layout *last = &display->report.layout;

	return layout_make(settings, width ? width : last->width, width ? height : last->height);
}

bool display_loop_crops(const struct display_loop *display)
{
	enum crop_mode mode = display->settings.crop_mode;

	return display->devices.card &&
	       (mode == CROP_AUTO ||
		(mode == CROP_BY_DRIVER && display->devices.card->quirks->crops));
}

static struct display_state observe(struct display_loop *display, bool shown, bool asked)
{
	struct devices *devices = &display->devices;
	const struct head *head = &devices->head;
	struct layout *layout = &display->report.layout;
	struct display_state seen = {
		.obstacle = find_obstacle(devices),
		.has_mode = head->width > 0,
		.asleep = head->asleep,
		.has_master = devices->has_master,
		.content = devices->content,
		.has_fbdev = devices->fbdev != NULL,
		.fbdev_is_usable = devices->fbdev && fbdev_is_usable(devices->fbdev),
		.spare_is_lit = devices->others.spare_lit,
		.shown = shown,
		.asked = asked,
	};

	*layout = make_layout(display, head->width, head->height);
	if (!seen.obstacle && seen.has_mode && layout_is_empty(layout))
		seen.obstacle = REASON_CROPPED;
	if (display->is_spare) {
		spare_observe(&display->spare, devices, &display->overlay.leases, layout, &seen);
		return seen;
	}
	if (devices->card)
		overlay_observe(&display->overlay, devices, layout,
				display_loop_crops(display)
					? layout_crop_to_cells(layout, display->cells)
					: layout->crop,
				&seen);
	uint64_t lease_serial = seen.has_lease ? display->overlay.lease->serial : 0;
	/* What was painted while there was no lease is not yet known to the driver. */
	if (lease_serial != display->lease_serial && seen.plane == PLANE_ON)
		display_loop_flush(display);
	display->lease_serial = lease_serial;
	seen.situation = (uint64_t)head->width ^ (uint64_t)head->height << 14 ^
			 (uint64_t)head->crtc_id << 28 ^ lease_serial << 40;
	return seen;
}

/* The policy speaks of an overlay plane. A plane is named only while a program could lend it. */
static void describe_spare(const struct spare *spare, const struct devices *devices,
			   struct report *report)
{
	if (report->reason == REASON_NO_PROGRAM)
		report->reason =
			devices->content == CONTENT_CONSOLE ? REASON_CONSOLE : REASON_NO_PICTURE;
	else if (report->reason == REASON_NO_PLANE)
		report->reason = REASON_NO_CRTC;
	else if (report->reason == REASON_NO_MASTER)
		report->reason = REASON_STALE;
	report->authority = spare->lease ? spare->lease->authority : AUTHORITY_NONE;
	report->crtc_id = spare->wanted.crtc;
	report->plane_id = devices->others.program ? spare->wanted.plane : 0;
	report->overlay_count = 0;
}

static void publish(struct display_loop *display, enum route route, enum reason reason)
{
	const struct devices *devices = &display->devices;
	const struct card *card = devices->card;
	struct report *report = &display->report;

	report->route = route;
	report->reason = reason;
	report->authority =
		display->primary.is_master ? AUTHORITY_TAKEN : overlay_authority(&display->overlay);
	report->period_ns = devices->head.period_ns;
	snprintf(report->card, sizeof report->card, "%s", card ? card->path : "");
	snprintf(report->driver, sizeof report->driver, "%s", card ? card->driver : "");
	snprintf(report->connector, sizeof report->connector, "%s", devices->head.name);
	snprintf(report->framebuffer, sizeof report->framebuffer, "%s",
		 devices->fbdev ? devices->fbdev->path : "");
	report->card_number = card ? card->number : 0;
	report->connector_order = devices->head.order;
	report->connector_id = devices->head.connector_id;
	report->crtc_id = devices->head.crtc_id;
	report->plane_id = display->overlay.plane ? display->overlay.plane->id : 0;
	report->overlay_count = display->overlay.candidate_count;
	memcpy(report->connectors, devices->connectors, sizeof report->connectors);
	if (display->is_spare)
		describe_spare(&display->spare, devices, report);
	display->post_report(display->data, report);
}

static int commit(struct display_loop *display, enum action action)
{
	struct surface *surface = NULL;
	int error = overlay_prepare(&display->overlay, &display->devices, &display->report.layout,
				    &surface);

	if (error < 0)
		return error;
	if (surface)
		give_surface(display, surface);
	return overlay_commit(&display->overlay, &display->devices, action);
}

static int carry_out_on_spare(struct display_loop *display, enum action action)
{
	struct spare *spare = &display->spare;
	struct surface *surface = NULL;
	int error = 0;

	if (action == ACTION_LOOK_AGAIN)
		return 0;
	if (action == ACTION_LEASE)
		return leases_ask_helper(&display->overlay.leases, display->devices.card,
					 &spare->wanted, display->cancel);
	if (action == ACTION_REMOVE)
		dumb_destroy(display->devices.card, &spare->dumb);
	else
		error = spare_commit(spare, &display->devices, &display->settings, action,
				     &surface);
	give_surface(display, surface);
	return error;
}

static int carry_out(struct display_loop *display, enum action action)
{
	if (display->is_spare)
		return carry_out_on_spare(display, action);
	switch (action) {
	case ACTION_LOOK_AGAIN:
		return 0;
	case ACTION_LEASE:
		return overlay_lease(&display->overlay, &display->devices, display->cancel);
	case ACTION_REMOVE:
		give_surface(display, NULL);
		dumb_destroy(display->devices.card, &display->overlay.dumb);
		return 0;
	case ACTION_RESTORE_CONSOLE:
		return fbdev_restore_console(display->devices.fbdev);
	default:
		return commit(display, action);
	}
}

/* With several monitors, the console is as small as the smallest, whatever this one's mode. */
static enum reason draw_in_fbdev(struct display_loop *display)
{
	const struct devices *devices = &display->devices;
	const struct fbdev *fbdev = devices->fbdev;
	struct layout *layout = &display->report.layout;
	struct surface *surface;

	*layout = make_layout(display, (int)fbdev->variable.xres, (int)fbdev->variable.yres);
	if (display->mapped_revision == fbdev->revision &&
	    layout_equal(layout, &display->mapped_layout))
		return REASON_NONE;

	if (display->settings.secondary) {
		give_surface(display, NULL);
		fbdev_clear_console(fbdev);
	}
	int error = fbdev_make_surface(fbdev, layout, devices->card ? devices->card->fd : -1,
				       devices->head.crtc_id, &surface);
	if (error < 0) {
		log_warning("kernel: cannot draw in %s: %s", fbdev->path, strerror(-error));
		return REASON_NO_FBDEV;
	}
	surface->is_rarely_repainted = display->settings.secondary;
	give_surface(display, surface);
	display->mapped_revision = fbdev->revision;
	display->mapped_layout = *layout;
	return REASON_NONE;
}

static void settle(struct display_loop *display, struct decision decision)
{
	bool in_fbdev = decision.route == ROUTE_FBDEV && decision.reason == REASON_NONE;

	if (in_fbdev)
		decision.reason = draw_in_fbdev(display);
	if (display->mapped_revision && (!in_fbdev || decision.reason != REASON_NONE))
		give_surface(display, NULL);
	publish(display, decision.route, decision.reason);
}

static int64_t look_as_primary(struct display_loop *display)
{
	struct primary *primary = &display->primary;
	struct surface *surface = NULL;

	survey(display, true);
	enum reason reason = display->devices.card ? REASON_NONE : display->devices.obstacle;
	if (!reason)
		reason = primary_keep(primary, &display->devices, &display->settings,
				      clock_now_ns(), &surface);
	if (surface) {
		give_surface(display, surface);
		survey(display, true);
	}
	display->report.layout =
		make_layout(display, primary->dumb.layout.width, primary->dumb.layout.height);
	if (!reason && layout_is_empty(&display->report.layout))
		reason = REASON_CROPPED;
	if (!reason && display->devices.stack.has_overlays)
		reason = REASON_OBSCURED;
	publish(display, ROUTE_PRIMARY, reason);
	return reason == REASON_OCCUPIED && clock_now_ns() < display->policy.alert_until_ns
		       ? clock_now_ns() + THOROUGH_NS
		       : NEVER;
}

/* A program may come to use a spare screen, or leave one. Returns the policy that now applies. */
static struct plane_policy *choose_policy(struct display_loop *display)
{
	struct spare *spare = &display->spare;
	bool is_spare = spare_is_wanted(spare, &display->devices, &display->settings);

	if (is_spare != display->is_spare) {
		give_surface(display, NULL);
		dumb_destroy(display->devices.card, &display->overlay.dumb);
		display->overlay.lease = NULL;
		spare_finish(spare, display->devices.card);
	}
	display->is_spare = is_spare;
	spare->policy.kind = OUTPUT_DRM;
	spare->policy.take_master = display->settings.take_master;
	return is_spare ? &spare->policy : &display->policy;
}

int64_t display_loop_look(struct display_loop *display, pixman_box32_t cells, bool asked)
{
	bool shown = cells.x2 > 0;

	/* Before anything was shown, a question is about the least that could be. */
	if (shown || !display->cells.x2)
		display->cells = shown ? cells : (pixman_box32_t){0, 0, 1, 1};
	display->must_rescan |= asked && !display->devices.fbdev;
	if (display->settings.kind == OUTPUT_PRIMARY)
		return look_as_primary(display);
	for (int i = 0; i < ACTIONS_PER_LOOK; i++) {
		survey(display, asked || !shown || i > 0 || display->is_spare);
		struct plane_policy *policy = choose_policy(display);
		struct display_state seen = observe(display, shown, asked);
		struct decision decision = plane_policy_decide(policy, &seen, clock_now_ns());

		if (decision.action == ACTION_NONE) {
			settle(display, decision);
			return display->is_spare ? display->thorough_ns : decision.wake_ns;
		}
		/* An action can take seconds, for which the last report must not stand. */
		if (seen.shown && (seen.plane != PLANE_ON || decision.action != ACTION_PLACE))
			settle(display, decision);
		int result = carry_out(display, decision.action);
		plane_policy_record(policy, decision.action, result, clock_now_ns());
	}
	publish(display, ROUTE_NONE, REASON_PENDING);
	return clock_now_ns() + BUSY_WAIT_NS;
}

void display_loop_flush(struct display_loop *display)
{
	spare_flush(&display->spare);
	overlay_flush(&display->overlay, display->devices.card);
	primary_flush(&display->primary);
}

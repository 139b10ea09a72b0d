/*
 * The surface exists only while something is shown: even an unmapped one on the overlay layer ends
 * sway's direct scan-out. Its buffer has the pixels of the output's mode, and a viewport lays those
 * over the output, so every scale is exact, whole or not.
 *
 * Wayland does not say whether a session is on the screen. But a compositor that is not, presents
 * nothing. So at the start, on a new output and after any VT switch, the window counts as hidden,
 * and keeps a surface up until the compositor has presented it.
 */
#include "client/window/wayland/overlay.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "client/window/wayland/layer-shell-protocol.h"
#include "client/window/wayland/surface.h"
#include "client/window/wayland/viewporter-protocol.h"
#include "common/clock.h"
#include "common/text.h"

#define ACTIVE_VT_PATH "/sys/class/tty/tty0/active"

/* A compositor can draw a frame or two after it has lost the VT. */
#define SETTLE_NS (250 * NS_PER_MS)

struct overlay {
	struct session session;
	struct session_setup setup;
	struct wayland_display display;
	uint32_t output_global; /* 0 for none */
	struct window_state state;

	struct wayland_surface surface;
	struct zwlr_layer_surface_v1 *layer;
	struct wp_viewport *viewport;
	bool configured;

	bool proven;       /* the compositor has presented it since there was cause to doubt it */
	int64_t settle_ns; /* no surface is made before this */
};

static void unmap(struct overlay *overlay)
{
	if (!overlay->layer)
		return;
	wp_viewport_destroy(overlay->viewport);
	zwlr_layer_surface_v1_destroy(overlay->layer);
	wayland_surface_finish(&overlay->surface);
	overlay->layer = NULL;
	overlay->configured = false;
}

static void doubt(struct overlay *overlay, int64_t settle_ns)
{
	unmap(overlay);
	overlay->proven = false;
	overlay->settle_ns = MAX(overlay->settle_ns, settle_ns);
}

static void on_configure(void *data, struct zwlr_layer_surface_v1 *layer, uint32_t serial,
			 uint32_t width, uint32_t height)
{
	struct overlay *overlay = data;

	zwlr_layer_surface_v1_ack_configure(layer, serial);
	overlay->configured = width > 0 && height > 0;
	if (overlay->configured)
		wp_viewport_set_destination(overlay->viewport, (int32_t)width, (int32_t)height);
	overlay->surface.commit_wanted = true;
}

static void on_closed(void *data, struct zwlr_layer_surface_v1 *layer)
{
	doubt(data, clock_now_ns() + SETTLE_NS);
}

/* wlroots' names for outputs that are on no VT, and of which it reports no page flip. */
static bool is_virtual(const struct wayland_output *output)
{
	return text_match("HEADLESS-*", output->name) || text_match("WL-*", output->name) ||
	       text_match("X11-*", output->name);
}

static void map(struct overlay *overlay, const struct wayland_output *output)
{
	static const struct zwlr_layer_surface_v1_listener listener = {on_configure, on_closed};
	struct wayland_display *display = &overlay->display;
	struct wl_region *nowhere = wl_compositor_create_region(display->compositor);

	wayland_surface_init(&overlay->surface, display, &overlay->setup);
	overlay->surface.wants_proof =
		!overlay->proven && display->presentation && !is_virtual(output);
	struct wl_surface *surface = overlay->surface.proxy;
	wl_surface_set_input_region(surface, nowhere);
	wl_region_destroy(nowhere);
	overlay->viewport = wp_viewporter_get_viewport(display->viewporter, surface);
	overlay->layer =
		zwlr_layer_shell_v1_get_layer_surface(display->layer_shell, surface, output->proxy,
						      ZWLR_LAYER_SHELL_V1_LAYER_OVERLAY, "ooze");
	zwlr_layer_surface_v1_add_listener(overlay->layer, &listener, overlay);
	zwlr_layer_surface_v1_set_anchor(overlay->layer, ZWLR_LAYER_SURFACE_V1_ANCHOR_ALL);
	zwlr_layer_surface_v1_set_exclusive_zone(overlay->layer, -1);
	wl_surface_commit(surface);
}

static const struct wayland_output *choose_output(const struct overlay *overlay)
{
	const char *wanted = overlay->setup.arguments->connector;
	const struct wayland_output *output;

	wl_list_for_each(output, &overlay->display.outputs, link) {
		if (output->mode_width > 0 && (!wanted || text_equal(output->name, wanted)))
			return output;
	}
	return NULL;
}

/* Wayland's transforms count quarter turns anticlockwise, and 4 more if mirrored. */
static void describe_output(struct window_state *state, const struct wayland_output *output)
{
	uint32_t turns = (uint32_t)output->transform % 4;

	state->width = turns % 2 ? output->mode_height : output->mode_width;
	state->height = turns % 2 ? output->mode_width : output->mode_height;
	state->rotate = (4 - turns) % 4 * 90;
	memcpy(state->connector, output->name, sizeof(state->connector));
}

/* Reading the file is what makes it wait for the next switch. */
static void watch_vt(struct pollfd *wait)
{
	char name[16];

	if (wait->fd >= 0 && pread(wait->fd, name, sizeof(name), 0) < 0) {
		close(wait->fd);
		wait->fd = -1;
	}
	wait->revents = 0;
}

static int draw(struct overlay *overlay, const struct wayland_output *output, int64_t *wake_ns,
		struct problem *problem)
{
	const struct session_setup *setup = &overlay->setup;
	bool settling = clock_now_ns() < overlay->settle_ns;

	if (settling)
		*wake_ns = MIN(*wake_ns, overlay->settle_ns);

	/* To unmap while a commit waits would hide from the daemon that nothing is being drawn. */
	if (!output || settling ||
	    (overlay->proven && !picture_needs_window(setup->picture, wake_ns) &&
	     !overlay->surface.callback)) {
		unmap(overlay);
		pixman_region32_clear(&setup->picture->damage);
		channel_frame_done(setup->channel);
		return 0;
	}
	if (!window_size_is_valid(overlay->state.width, overlay->state.height))
		return problem_set(problem, -E2BIG, "a screen of %dx%d is too large",
				   overlay->state.width, overlay->state.height);
	if (!overlay->layer)
		map(overlay, output);
	if (!overlay->configured)
		return 0;
	return wayland_surface_present(&overlay->surface, overlay->state.width,
				       overlay->state.height, problem);
}

static int update(struct session *session, int64_t *wake_ns, struct problem *problem)
{
	struct overlay *overlay = (struct overlay *)session;
	int error = wayland_display_dispatch(&overlay->display, session, problem);

	if (session->ended)
		return error;
	overlay->proven |= overlay->surface.presented;
	if (session->waits[1].revents) {
		watch_vt(&session->waits[1]);
		doubt(overlay, clock_now_ns() + SETTLE_NS);
	}

	const struct wayland_output *output = choose_output(overlay);
	if ((output ? output->global : 0) != overlay->output_global)
		doubt(overlay, 0);
	overlay->output_global = output ? output->global : 0;
	if (output)
		describe_output(&overlay->state, output);
	overlay->state.visibility = overlay->proven ? WINDOW_VISIBLE : WINDOW_HIDDEN;
	if (!output)
		overlay->state.visibility = WINDOW_NO_SCREEN;
	channel_set_state(overlay->setup.channel, &overlay->state);

	error = draw(overlay, output, wake_ns, problem);
	wayland_display_flush(&overlay->display, session);
	return error;
}

static void destroy(struct session *session)
{
	struct overlay *overlay = (struct overlay *)session;

	unmap(overlay);
	wayland_display_finish(&overlay->display);
	if (session->waits[1].fd >= 0)
		close(session->waits[1].fd);
	free(overlay);
}

static void explain_options(const struct overlay *overlay)
{
	const struct arguments *arguments = overlay->setup.arguments;
	const struct wayland_output *output;

	if (arguments->hide_cursor)
		warnx("--hide-cursor is for X11: under Wayland only the compositor can hide it");
	if (!arguments->connector || choose_output(overlay))
		return;
	warnx("waiting for a monitor called %s", arguments->connector);
	wl_list_for_each(output, &overlay->display.outputs, link) {
		warnx("the session has %s", *output->name ? output->name : "one with no name");
	}
}

int wayland_overlay_create(const struct session_setup *setup, struct session **created,
			   struct problem *problem)
{
	static const struct session_operations operations = {update, destroy};
	struct overlay *overlay = calloc(1, sizeof(*overlay));

	if (!overlay)
		return problem_set(problem, -E2BIG, "out of memory");
	overlay->session.operations = &operations;
	overlay->session.waits[1] =
		(struct pollfd){open(ACTIVE_VT_PATH, O_RDONLY | O_CLOEXEC), POLLPRI, 0};
	watch_vt(&overlay->session.waits[1]);
	overlay->setup = *setup;
	*created = &overlay->session;

	int error = wayland_display_init(&overlay->display, problem);
	if (error)
		return error;
	if (!overlay->display.layer_shell || !overlay->display.viewporter)
		return problem_set(
			problem, -ENOTSUP,
			"this compositor has no %s, so no window can stay above the others. Let "
			"ooze use a display plane instead: start the compositor with 'oozectl run "
			"-- COMMAND', or type 'sudo systemctl enable --now ooze-lease.socket'",
			overlay->display.layer_shell ? "viewporter" : "layer-shell");
	explain_options(overlay);
	return 0;
}

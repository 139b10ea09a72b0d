/*
 * The surface exists only while it shows something or takes input: even an unmapped one on the
 * overlay layer ends sway's direct scan-out. Its buffer has the pixels of the output's mode, and a
 * viewport lays those over the output, so every scale is exact, whole or not.
 *
 * Wayland does not say whether a session is on the screen. But a compositor that is not, presents
 * nothing. So at the start, on a new output and after any VT switch, the window counts as hidden,
 * and keeps a surface up until the compositor has presented it. So it does too when it learns that
 * the monitor sleeps.
 */
#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "client/window/wake.h"
#include "client/window/wayland/input.h"
#include "client/window/wayland/layer.h"
#include "client/window/wayland/output-power-protocol.h"
#include "client/window/wayland/surface.h"
#include "common/text.h"

#define ACTIVE_VT_PATH "/sys/class/tty/tty0/active"

/* A compositor can draw a frame or two after it has lost the VT. */
#define SETTLE_NS (250 * NS_PER_MS)

struct overlay {
	struct session session;
	struct wayland_display display;
	uint32_t output_global; /* 0 for none */
	struct window_state state;

	struct wayland_surface surface;
	struct wayland_layer layer;
	struct wayland_input input;
	bool was_clicking;
	struct wayland_layer nudge; /* see update_input() */

	/* WINDOW_VISIBLE once the compositor has presented it, until there is cause for doubt. */
	enum window_visibility visibility;
	struct zwlr_output_power_v1 *power; /* set until the compositor has answered */
	int64_t settle_ns;                  /* no surface is made before this */
};

static void end_nudge(struct overlay *overlay)
{
	struct wl_surface *surface = overlay->nudge.surface;

	wayland_layer_finish(&overlay->nudge);
	if (surface)
		wl_surface_destroy(surface);
}

static void unmap(struct overlay *overlay)
{
	end_nudge(overlay);
	wayland_input_cancel(&overlay->input);
	wayland_layer_finish(&overlay->layer);
	wayland_surface_finish(&overlay->surface);
}

static void doubt(struct overlay *overlay, int64_t settle_ns)
{
	unmap(overlay);
	overlay->visibility = WINDOW_HIDDEN;
	overlay->settle_ns = MAX(overlay->settle_ns, settle_ns);
}

static void on_power(void *data, struct zwlr_output_power_v1 *power, uint32_t on)
{
	struct overlay *overlay = data;

	zwlr_output_power_v1_destroy(power);
	overlay->power = NULL;
	if (!on && overlay->visibility == WINDOW_VISIBLE)
		overlay->visibility = WINDOW_SCREEN_OFF;
	channel_frame_done(overlay->session.channel);
}

static void on_power_unknown(void *data, struct zwlr_output_power_v1 *power)
{
	on_power(data, power, true);
}

/*
 * With no surface, no frame callback says whether the monitor is on, so the compositor is asked.
 * Only one client at a time may control a monitor's power, so the same write gives that up again.
 */
static void answer_without_surface(struct overlay *overlay, const struct wayland_output *output)
{
	static const struct zwlr_output_power_v1_listener listener = {on_power, on_power_unknown};
	struct zwlr_output_power_manager_v1 *manager = overlay->display.power;

	if (!manager || !output) {
		channel_frame_done(overlay->session.channel);
	} else if (overlay->session.channel->frame_waiting && !overlay->power) {
		overlay->power =
			zwlr_output_power_manager_v1_get_output_power(manager, output->proxy);
		zwlr_output_power_v1_add_listener(overlay->power, &listener, overlay);
		zwlr_output_power_v1_release(overlay->power);
	}
}

/* wlroots' names for outputs that are on no VT, and of which it reports no page flip. */
static bool is_virtual(const struct wayland_output *output)
{
	return text_match("HEADLESS-*", output->name) || text_match("WL-*", output->name) ||
	       text_match("X11-*", output->name);
}

static int map(struct overlay *overlay, const struct wayland_output *output,
	       struct problem *problem)
{
	struct wayland_display *display = &overlay->display;

	wayland_surface_init(&overlay->surface, display, &overlay->session);
	overlay->session.channel->input_region_changed |=
		channel_takes_input(overlay->session.channel);
	overlay->surface.wants_proof = overlay->visibility != WINDOW_VISIBLE &&
				       display->presentation && !is_virtual(output);
	return wayland_layer_init(&overlay->layer, display, overlay->surface.proxy, output->proxy,
				  problem);
}

static const struct wayland_output *choose_output(const struct overlay *overlay)
{
	const char *wanted = overlay->session.arguments->connector;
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

/*
 * sway and labwc do not keep a click with a popup once it has left the input region, so during a
 * click that is the whole surface. And sway 1.7 looks again at what is under a resting cursor only
 * when a layer surface comes or goes, so an empty one does after each change.
 */
static int update_input(struct overlay *overlay, const struct wayland_output *output,
			struct problem *problem)
{
	struct channel *channel = overlay->session.channel;
	struct wayland_display *display = &overlay->display;
	bool clicking = overlay->input.buttons_down > 0;

	overlay->input.scale_x = (double)overlay->state.width / overlay->layer.width;
	overlay->input.scale_y = (double)overlay->state.height / overlay->layer.height;
	if (overlay->nudge.configured || overlay->nudge.closed)
		end_nudge(overlay);
	if (!overlay->surface.drawn ||
	    (!channel->input_region_changed && clicking == overlay->was_clicking))
		return 0;
	wayland_layer_set_input_region(&overlay->layer, clicking ? NULL : &channel->input_region,
				       overlay->state.width, overlay->state.height);
	channel->input_region_changed = false;
	overlay->was_clicking = clicking;
	if (clicking || overlay->nudge.surface)
		return 0;
	return wayland_layer_init(&overlay->nudge, display,
				  wl_compositor_create_surface(display->compositor), output->proxy,
				  problem);
}

static int draw(struct overlay *overlay, const struct wayland_output *output, int64_t *wake_ns,
		struct problem *problem)
{
	const struct session *session = &overlay->session;
	bool settling = !is_due(overlay->settle_ns, wake_ns);

	/* To unmap while a commit waits would hide from the daemon that nothing is being drawn. */
	if (!output || settling ||
	    (overlay->visibility == WINDOW_VISIBLE &&
	     !picture_needs_window(session->picture, wake_ns) &&
	     !channel_takes_input(session->channel) && !overlay->surface.callback)) {
		unmap(overlay);
		pixman_region32_clear(&session->picture->damage);
		answer_without_surface(overlay, output);
		return 0;
	}
	if (!window_size_is_valid(overlay->state.width, overlay->state.height))
		return problem_set(problem, -E2BIG, "a screen of %dx%d is too large",
				   overlay->state.width, overlay->state.height);
	if (overlay->layer.resized)
		unmap(overlay);
	if (!overlay->layer.surface)
		return map(overlay, output, problem);
	if (!overlay->layer.configured)
		return 0;
	int error = update_input(overlay, output, problem);
	if (error)
		return error;
	wayland_layer_stay_on_top(&overlay->layer, wake_ns);
	overlay->surface.commit_wanted |= overlay->layer.needs_commit;
	overlay->layer.needs_commit = false;
	return wayland_surface_present(&overlay->surface, overlay->state.width,
				       overlay->state.height, problem);
}

static int update(struct session *session, int64_t *wake_ns, struct problem *problem)
{
	struct overlay *overlay = (struct overlay *)session;
	int error = wayland_display_dispatch(&overlay->display, session, problem);

	if (session->ended)
		return error;
	wayland_input_follow_seat(&overlay->input, &overlay->display);
	if (overlay->surface.presented)
		overlay->visibility = WINDOW_VISIBLE;
	if (overlay->layer.closed)
		doubt(overlay, clock_now_ns() + SETTLE_NS);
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
	overlay->state.visibility = output ? overlay->visibility : WINDOW_NO_SCREEN;
	channel_set_state(overlay->session.channel, &overlay->state);

	error = draw(overlay, output, wake_ns, problem);
	wayland_display_flush(&overlay->display, session);
	return error;
}

static void finish(struct session *session)
{
	struct overlay *overlay = (struct overlay *)session;

	unmap(overlay);
	if (overlay->power)
		zwlr_output_power_v1_destroy(overlay->power);
	wayland_input_follow_seat(&overlay->input, NULL);
	wayland_display_finish(&overlay->display);
	if (session->waits[1].fd >= 0)
		close(session->waits[1].fd);
}

static void explain_options(const struct overlay *overlay)
{
	const struct arguments *arguments = overlay->session.arguments;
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

static int init(struct session *session, struct problem *problem)
{
	struct overlay *overlay = (struct overlay *)session;

	session->waits[1] = (struct pollfd){open(ACTIVE_VT_PATH, O_RDONLY | O_CLOEXEC), POLLPRI, 0};
	watch_vt(&session->waits[1]);
	overlay->visibility = WINDOW_HIDDEN;
	overlay->input.channel = session->channel;

	int error = wayland_display_init(&overlay->display, problem);
	if (error)
		return error;
	if (!overlay->display.layer_shell || !overlay->display.viewporter ||
	    !overlay->display.xdg_shell)
		return problem_set(
			problem, -ENOTSUP,
			"this compositor has no %s, so no window can stay above the others. Let "
			"ooze use a display plane instead: start the compositor with 'oozectl run "
			"-- COMMAND', or type 'sudo systemctl enable --now ooze-lease.socket'",
			overlay->display.layer_shell ? "viewporter or xdg-shell" : "layer-shell");
	session->waits[0].fd = wl_display_get_fd(overlay->display.connection);
	explain_options(overlay);
	return 0;
}

const struct session_type wayland_overlay = {sizeof(struct overlay), init, update, finish};

/*
 * Input devices: they move pointers, count as activity and make the requests of [button] sections.
 * Which key was pressed never leaves this folder, except back to the kernel by `forward`.
 */
#pragma once

#include <uv.h>

#include "daemon/config/settings.h"
#include "daemon/input/listener.h"
#include "daemon/scene/scene.h"

/* What `device list` says. No text is NULL; they last until the loop next runs. */
struct input_report {
	const char *node;
	const char *name;
	const char *id;
	const char *port;
	const char *state; /* opening, active, ignored or failed */
	const char *kind;  /* relative, absolute, touch or buttons, when active */
	const char *section;
	const char *pointer;
	const char *buttons;
	bool forward;
	const char *reason;
};

/*
 * Never fails: trouble with udev or a device is logged, and the rest goes on. The settings are
 * borrowed until the next input_configure() has returned.
 */
struct input *input_create(uv_loop_t *loop, struct scene *scene, const struct settings *settings,
			   const struct input_listener *listener, void *data);

/* Devices stay open meanwhile, so no press is lost. Those that had failed are tried again. */
void input_configure(struct input *input, const struct settings *settings);

/* Call it after the scene has been given the new screen. */
void input_screen_changed(struct input *input, int rotate);

/* While a session says where its cursor is, the devices that it reads too leave `main` to it. */
void input_set_session_pointer(struct input *input, bool has_pointer);

/* Whether that holds now. It does not while a device is forwarded: the cursor then follows ours. */
bool input_follows_session(const struct input *input);

/* Whether a press of a [button], such as a coin, may be waiting to be read. */
bool input_may_have_press(const struct input *input);

/* Takes NULL. The loop must run afterwards, to close the devices. */
void input_destroy(struct input *input);

/* Returns false when `index` is past the last device. */
bool input_report(const struct input *input, size_t index, struct input_report *report);

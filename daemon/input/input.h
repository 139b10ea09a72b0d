/*
 * Input devices: they move pointers, count as activity, press what is pressable, and make the
 * requests of [button] sections. They are kept from the program when the scene asks for that.
 * Which key was pressed never leaves this folder, except back to the kernel by `forward`.
 */
#pragma once

#include <uv.h>

#include "daemon/config/settings.h"
#include "daemon/input/contact.h"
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
	bool grabbed;
	bool blocks_presses; /* it can press, and could not be kept from the program */
	bool fault;          /* `reason` is something to mend */
	const char *reason;
};

/*
 * Never fails: trouble with udev or a device is logged, and the rest goes on. The settings are
 * borrowed until the next input_configure() has returned. Create it after the frame loop.
 */
struct input *input_create(uv_loop_t *loop, const struct contacts *contacts,
			   const struct settings *settings, const struct input_listener *listener,
			   void *data);

/* Until this, it has no devices. It takes the socket of watchdog_start(). */
void input_open_devices(struct input *input, int watchdog);

/* Devices stay open meanwhile, so no press is lost. Those that had failed are tried again. */
void input_configure(struct input *input, const struct settings *settings);

/*
 * Call it after the scene has been given the new screen. While a session says where its cursor is,
 * the devices that it reads too leave `main` to it.
 */
void input_screen_changed(struct input *input, int rotate, bool session_has_pointer);

/* Whether that holds now. It does not while a device is forwarded: the cursor then follows ours. */
bool input_follows_session(const struct input *input);

/* Takes NULL. The loop must run afterwards, to close the devices. */
void input_destroy(struct input *input);

/* Returns false when `index` is past the last device. */
bool input_report(const struct input *input, size_t index, struct input_report *report);

#include "client/ctl/doctor/session.h"

#include <stdlib.h>
#include <string.h>

#include "client/process/tree.h"
#include "common/array.h"
#include "common/drm/holders.h"

#define WITH_LAYER_SHELL(name)                                                                     \
	{                                                                                          \
		name,                                                                              \
		{                                                                                  \
			name " (Wayland)", true                                                    \
		}                                                                                  \
	}
#define WITHOUT(name)                                                                              \
	{                                                                                          \
		name,                                                                              \
		{                                                                                  \
			name " (Wayland), which has no layer-shell for ooze-window", false         \
		}                                                                                  \
	}

static const struct {
	const char *process;
	struct desktop_session session;
} known[] = {
	{"Xorg", {"Xorg (X11)", true}},
	{"X", {"Xorg (X11)", true}},
	WITH_LAYER_SHELL("sway"),
	WITH_LAYER_SHELL("labwc"),
	WITH_LAYER_SHELL("wayfire"),
	WITH_LAYER_SHELL("river"),
	WITH_LAYER_SHELL("Hyprland"),
	WITH_LAYER_SHELL("kwin_wayland"),
	WITHOUT("cage"),
	WITHOUT("weston"),
	WITHOUT("gnome-shell"),
	WITHOUT("gnome-kiosk"),
};

static bool recognise(pid_t pid, int fd, void *data)
{
	struct desktop_session *session = data;
	struct process process;

	if (!process_read(pid, &process))
		return false;
	for (size_t i = 0; i < ARRAY_LENGTH(known); i++)
		if (strcmp(process.name, known[i].process) == 0)
			*session = known[i].session;
	return session->description;
}

struct desktop_session session_find(const char *card)
{
	const char *wayland = getenv("WAYLAND_DISPLAY");
	const char *x11 = getenv("DISPLAY");
	struct desktop_session session = {0};

	if (card)
		holders_visit(card, recognise, &session);
	if (session.description)
		return session;
	if (wayland && *wayland)
		return (struct desktop_session){"Wayland", true};
	/* A display with a host's name is ssh's, on another machine. */
	return x11 && *x11 == ':' ? (struct desktop_session){"X11", true} : session;
}

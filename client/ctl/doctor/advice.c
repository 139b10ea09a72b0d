#include "client/ctl/doctor/advice.h"

#include <string.h>

#define CONFIGURATION SYSCONFDIR "/ooze/ooze.conf"
#define START_WINDOW "ooze-window &   # in the session, as a user in the group ooze-draw"
#define RELOAD ", then: sudo systemctl reload oozed"
#define ENABLE_HELPER "sudo systemctl enable --now ooze-lease.socket"
#define HELPER_WARNING "which is as powerful as root: see oozed(8)"

static const struct {
	const char *reason;
	const char *advice;
} advice[] = {
	{"none", "oozectl timer start test 5s"},
	{"headless",
	 "start oozed without --output headless, and with no output= in " CONFIGURATION},
	{"no-device", "ls /dev/dri /dev/fb*   # load the display's driver, or correct card=, "
		      "connector= and framebuffer= in " CONFIGURATION},
	{"no-permission", "sudo usermod -aG video oozed && sudo systemctl restart oozed"},
	{"no-screen",
	 "grep . /sys/class/drm/*/status   # connect a monitor, or correct connector="},
	{"screen-off", "wake the screen, or start the program that uses it"},
	{"no-picture", "start a program; if one has just ended, the console is back in a second"},
	{"no-program", "oozectl run -- PROGRAM   # or set output=auto in " CONFIGURATION RELOAD},
	{"no-fbdev", "sudo fbset -depth 32"},
	{"covered", "set output=auto in " CONFIGURATION RELOAD},
	{"no-plane", "nothing can be drawn above a KMS program on this card; use the program's "
		     "fbdev output, if it has one. Timers and sight still work."},
	{"planes-busy", "tell the program to leave one overlay plane free"},
	{"no-master", "wait for the next program, or return to the console: sudo chvt 1"},
	{"no-lease", "oozectl run -- PROGRAM   # start it this way. If you cannot, or it is "
		     "setuid: " ENABLE_HELPER ", " HELPER_WARNING},
	{"lease-failed", "sudo journalctl -n 20 -u 'ooze-lease@*'   # it needs Linux 5.6, and "
			 "kernel.yama.ptrace_scope below 3"},
	{"refused", "set crop=auto in " CONFIGURATION ", since a smaller plane may fit" RELOAD},
	{"contested", "use ooze-window in this session, or start the program without "
		      "WLR_DRM_FORCE_LIBLIFTOFF=1"},
	{"obscured", "tell the program to leave the topmost overlay plane free; for weston: "
		     "WESTON_FORCE_RENDERER=1"},
	{"self-refresh",
	 "add amdgpu.dcdebugmask=0x600 to the kernel's command line, and restart the machine"},
	{"occupied", "end the other program, or set output=auto in " CONFIGURATION RELOAD},
	{"cropped", "correct crop= in " CONFIGURATION RELOAD},
	{"console",
	 "oozectl run -- PROGRAM   # the screen is lit as soon as one has its picture up"},
	{"stale",
	 "oozectl run -- PROGRAM   # the screen catches up as soon as one has its picture up"},
	{"no-crtc", "unplug a monitor, or put this one on another card"},
	{"no-window", START_WINDOW},
	{"window-hidden", "return to the session's VT, or restore the preview's window"},
	{"window-stalled", "wake or unlock the screen; if it is awake, start ooze-window again"},
	{"denied", "sudo usermod -aG ooze \"$USER\"   # then log in again"},
	{"silent", "sudo systemctl restart oozed"},
};

/* A window needs no device, no plane and no lease. */
static bool window_would_help(const char *reason)
{
	static const char *const reasons[] = {
		"no-device",    "no-permission", "no-plane",  "planes-busy", "no-lease",
		"lease-failed", "refused",       "contested", "obscured",    "self-refresh",
	};

	for (size_t i = 0; i < sizeof reasons / sizeof *reasons; i++)
		if (strcmp(reason, reasons[i]) == 0)
			return true;
	return false;
}

const char *doctor_advise(const char *reason, const struct findings *findings)
{
	if (findings->session.takes_window && window_would_help(reason))
		return START_WINDOW;
	if (strcmp(reason, "no-lease") == 0 && findings->ptrace_scope >= 3)
		return "set kernel.yama.ptrace_scope=1 in /etc/sysctl.d and restart the machine; "
		       "or have the program call ooze_lend_display()";
	if (strcmp(reason, "no-lease") == 0 && !findings->can_run)
		return "sudo sysctl kernel.yama.ptrace_scope=1   # then: oozectl run -- PROGRAM. "
		       "Or: " ENABLE_HELPER ", " HELPER_WARNING;
	for (size_t i = 0; i < sizeof advice / sizeof *advice; i++)
		if (strcmp(reason, advice[i].reason) == 0)
			return advice[i].advice;
	if (strcmp(reason, "down") != 0)
		return "oozectl doctor   # again, in a moment";
	if (findings->mastery == MASTER_PRESENT && findings->overlay_count != 0 &&
	    !findings->has_helper)
		return "sudo systemctl enable --now oozed   # then: oozectl run -- PROGRAM";
	return "sudo systemctl enable --now oozed";
}

const char *doctor_advise_screen(const char *reason, bool first, const struct findings *findings)
{
	if (first)
		return "swap the two monitors' cables, and the connector= lines in " CONFIGURATION
		       ": RetroArch and SDL start on the first one";
	if (strcmp(reason, "no-window") == 0 ||
	    (findings->session.takes_window && window_would_help(reason)))
		return "ooze-window --screen NAME --connector MONITOR &   # in the session";
	if (strcmp(reason, "no-picture") == 0)
		return "oozectl run -- PROGRAM   # or, on a card that no program uses, set "
		       "output=primary in its [screen]";
	if (strcmp(reason, "no-plane") == 0 || strcmp(reason, "contested") == 0)
		return "tell the program to leave that monitor alone, or use ooze-window --screen";
	return doctor_advise(reason, findings);
}

#include "client/ctl/doctor/advice.h"

#include <string.h>

#define CONFIGURATION SYSCONFDIR "/ooze/ooze.conf"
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
	{"denied", "sudo usermod -aG ooze \"$USER\"   # then log in again"},
	{"silent", "sudo systemctl restart oozed"},
};

const char *doctor_advise(const char *reason, const struct findings *findings)
{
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

#include "daemon/output/report.h"

static const struct {
	const char *name;
	const char *detail;
} reasons[] = {
	[REASON_NONE] = {"none", "what is drawn reaches the screen"},
	[REASON_HEADLESS] = {"headless", "the daemon was told to use no display"},
	[REASON_NO_DEVICE] = {"no-device", "no display device was found"},
	[REASON_NO_PERMISSION] = {"no-permission", "the daemon may not open the display device"},
	[REASON_NO_SCREEN] = {"no-screen", "no monitor is connected"},
	[REASON_SCREEN_OFF] = {"screen-off", "the screen is switched off"},
	[REASON_NO_PICTURE] = {"no-picture", "neither a program nor the console is on the screen"},
	[REASON_NO_PROGRAM] = {"no-program", "output=drm needs a KMS program to draw above"},
	[REASON_NO_FBDEV] = {"no-fbdev", "the framebuffer is not 16, 24 or 32-bit true colour"},
	[REASON_COVERED] = {"covered", "a KMS program hides the framebuffer"},
	[REASON_NO_PLANE] = {"no-plane", "the card has no overlay plane that takes ARGB8888"},
	[REASON_PLANES_BUSY] = {"planes-busy", "the program uses every overlay plane itself"},
	[REASON_NO_MASTER] = {"no-master", "the program on the screen has given up the display"},
	[REASON_NO_LEASE] =
		{"no-lease",
		 "the program was not started with 'oozectl run', and ooze-lease is not enabled"},
	[REASON_LEASE_FAILED] = {"lease-failed", "ooze-lease could not get a lease"},
	[REASON_REFUSED] = {"refused", "the driver refused the plane"},
	[REASON_CONTESTED] = {"contested", "the program keeps switching the plane off"},
	[REASON_OBSCURED] = {"obscured", "the program has a picture on a plane above the overlay"},
	[REASON_SELF_REFRESH] = {"self-refresh",
				 "the panel may refresh itself, and miss what is drawn"},
	[REASON_OCCUPIED] = {"occupied", "output=primary, but another program has the display"},
	[REASON_CROPPED] = {"cropped", "crop= leaves nothing of this screen"},
	[REASON_CONSOLE] = {"console", "the console has this screen until a program lends it"},
	[REASON_NO_CRTC] = {"no-crtc", "the card cannot drive one more monitor"},
	[REASON_STALE] = {"stale", "this driver shows a change only while a program lends it"},
	[REASON_NO_WINDOW] = {"no-window", "the daemon is waiting for ooze-window"},
	[REASON_WINDOW_HIDDEN] = {"window-hidden",
				  "the window's session is on another VT, or it is minimised"},
	[REASON_WINDOW_STALLED] = {"window-stalled",
				   "ooze-window or its session has stopped drawing"},
	[REASON_IDLE] = {"idle", "nothing is shown, so no plane was asked for"},
	[REASON_PENDING] = {"pending", "the daemon is waiting for the display"},
};

const char *reason_name(enum reason reason)
{
	return reasons[reason].name;
}

const char *reason_detail(enum reason reason)
{
	return reasons[reason].detail;
}

struct problem report_detail(const struct report *report)
{
	struct problem detail;

	if (report->reason == REASON_NO_DEVICE && *report->connectors)
		problem_set(&detail, 0, "no connector has that name; there are %s",
			    report->connectors);
	else
		problem_set(&detail, 0, "%s", reason_detail(report->reason));
	return detail;
}

const char *route_name(enum route route)
{
	static const char *const names[] = {"none",    "headless", "drm", "fbdev",
					    "primary", "wayland",  "x11", "preview"};

	return names[route];
}

const char *authority_name(enum authority authority)
{
	static const char *const names[] = {"none", "lent", "leased", "taken"};

	return names[authority];
}

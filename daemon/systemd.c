#include "daemon/systemd.h"

#ifdef HAVE_SYSTEMD
#include <systemd/sd-daemon.h>

static void feed(uv_timer_t *watchdog)
{
	sd_notify(0, "WATCHDOG=1");
}

void systemd_notify_ready(uv_timer_t *watchdog)
{
	uint64_t patience_us = 0;

	sd_notify(0, "READY=1");
	if (sd_watchdog_enabled(0, &patience_us) > 0)
		uv_timer_start(watchdog, feed, 0, patience_us / 3000 + 1);
}

void systemd_notify_stopping(void)
{
	sd_notify(0, "STOPPING=1");
}
#else
void systemd_notify_ready(uv_timer_t *watchdog)
{
}

void systemd_notify_stopping(void)
{
}
#endif

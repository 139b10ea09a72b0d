/* What systemd is told. Without it, or without libsystemd, these do nothing. */
#pragma once

#include <uv.h>

/* Reports readiness. If a watchdog is on, the timer feeds it from the loop, which it so guards. */
void systemd_notify_ready(uv_timer_t *watchdog);
void systemd_notify_stopping(void);

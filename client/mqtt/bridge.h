/*
 * The bridge works in sessions. One lasts while both the daemon and the broker answer, and keeps
 * nothing for the next. So `online` means that the daemon is alive, and an outage takes no memory.
 */
#pragma once

#include "client/mqtt/settings.h"

_Noreturn void bridge_run(const struct mqtt_settings *settings);

/* What lets Home Assistant find the cabinet by itself. */
#pragma once

#include "client/mqtt/broker.h"
#include "client/ooze.h"

/* A broker that was killed sends no wills, so `online` holds only this long unless it is renewed.
 */
#define ONLINE_EXPIRY_S 100

void discovery_publish(struct broker *broker, struct ooze *daemon);

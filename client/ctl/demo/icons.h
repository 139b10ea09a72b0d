#pragma once

#include "client/ooze.h"

/* Every name of the demo begins with this. */
#define DEMO "oozectl-demo/"

/* Stores the images bolt, shield, star, pillar and gem. To be called inside a batch. */
void demo_store_icons(struct ooze *ooze);

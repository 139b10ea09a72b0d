/* The overlay, as a layer-shell surface. */
#pragma once

#include "client/window/session.h"

session_create wayland_overlay_create;

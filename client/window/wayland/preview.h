/* The preview, as an ordinary xdg-shell window. */
#pragma once

#include "client/window/session.h"

session_create wayland_preview_create;

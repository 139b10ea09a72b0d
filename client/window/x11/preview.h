/* The preview, as an ordinary X11 window. */
#pragma once

#include "client/window/session.h"

session_create x11_preview_create;

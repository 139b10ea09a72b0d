#pragma once

#include "client/ctl/picture.h"

/* Fills the picture with an opaque tiled floor. */
void backdrop_paint(struct picture *picture);

/* Where a face's sweep and hand lie, measured from its centre. */
#pragma once

#include "daemon/render/figures/face-shape.h"
#include "daemon/render/raster/canvas.h"

struct cut sweep_cut(const struct face *face);

/* The hand is what the two cuts share. */
void sweep_hand(const struct face *face, struct cut hand[2]);

/* For faces that differ only in progress: marks what the hand passed, unless that is a lot. */
bool sweep_mark_between(struct canvas *canvas, const struct face *a, const struct face *b);

/* Into how many steps progress must be cut for the hand to seem to glide. */
double sweep_steps(const struct face *face);

/* Turns a scene into pixels, redrawing only what has changed. It knows no device. */
#pragma once

#include "daemon/render/raster/frame.h"
#include "daemon/scene/scene.h"

struct renderer *renderer_create(void);
void renderer_destroy(struct renderer *renderer);

/* For comparing frames: it uses these kernels, and waits for labels however long they take. */
struct kernels;
struct renderer *renderer_create_with(const struct kernels *kernels);

/*
 * Draws the scene as it is now. The damage is empty if nothing has changed; it is the whole frame
 * the first time, and after the screen has changed size, when the last frame is freed. A label
 * whose font is slow to open is left out until it is ready.
 */
const struct frame *renderer_draw(struct renderer *renderer, const struct scene *scene);

/*
 * When the picture that was drawn last next changes with no request or input: no later than the
 * scene's time while something is animating, and NEVER when all is at rest.
 */
int64_t renderer_next_change_ns(const struct renderer *renderer, const struct scene *scene);

/* Writes screen.width by screen.height straight RGBA pixels. It waits for labels, and leaves the
 * frame as it is. */
void renderer_snapshot(struct renderer *renderer, const struct scene *scene, uint8_t *rgba);

/*
 * The scene as straight RGBA in the screen's square pixels, painted on a thread of its own. It
 * leaves the renderer's frame as it is. The steps are: create, sketch, paint, wait.
 */
#pragma once

#include "daemon/render/renderer.h"

/* NULL while the renderer has another. */
struct snapshot *snapshot_create(struct renderer *renderer);

/* Stops the painting. Takes NULL. */
void snapshot_destroy(struct snapshot *snapshot);

/* Notes the scene as it is now. False if some words or pictures are not ready: do it again. */
bool snapshot_sketch(struct snapshot *snapshot, const struct scene *scene);

/* What painting takes besides the pixels. */
size_t snapshot_working_bytes(const struct screen *screen);

/* Begins to write width by height pixels of the screen that was sketched. */
void snapshot_paint(struct snapshot *snapshot, uint8_t *rgba);

/* 0 when all are written, -EAGAIN if not in time, or -ENOMEM if something had to be left out. */
int snapshot_wait(struct snapshot *snapshot, int64_t patience_ns);

/* Keeps the scene's persistent timers in a directory. Writing happens on another thread. */
#pragma once

#include <uv.h>

#include "daemon/scene/scene.h"

/* Brings back what the directory holds. What goes wrong is logged, and shows in the status. */
struct store *store_create(uv_loop_t *loop, const char *path, struct scene *scene);

/* Not while it is saving. */
void store_destroy(struct store *store);

bool store_is_saving(const struct store *store);

/*
 * Takes what the scene holds now and writes it, unless the disk has just that. `done` is called
 * later, from the loop; `failure` is NULL, or says why the disk does not have it. One at a time.
 */
void store_save(struct store *store, const struct scene *scene,
		void (*done)(void *data, const struct problem *failure), void *data);

/* Whether a failed save may have left its content on the disk all the same. */
bool store_is_in_doubt(const struct store *store);

/* `ok`; `damaged` if a file was set aside at start; `failing` if the disk cannot be used. */
const char *store_status(const struct store *store);

/* Turns a scene into pixels, redrawing only what has changed. It knows no device. */
#pragma once

#include "daemon/render/raster/frame.h"
#include "daemon/view/view.h"

struct renderer *renderer_create(void);
void renderer_destroy(struct renderer *renderer);

/* For comparing frames: it uses these kernels, and waits for workers however long they take. */
struct kernels;
struct renderer *renderer_create_with(const struct kernels *kernels);

/*
 * Draws the scene as it is now. The damage is empty if nothing has changed; it is the whole frame
 * the first time, and after the screen has changed size, when the last frame is freed. Words or a
 * picture that are slow to make stay as they were, or are left out, until they are ready.
 */
const struct frame *renderer_draw(struct renderer *renderer, const struct scene *scene);

/*
 * From now on, all but light frames are painted on a thread. That, and the workers that make words
 * and pictures, call `done` after each job.
 */
void renderer_start_thread(struct renderer *renderer, void (*done)(void *data), void *data);

/*
 * renderer_draw() in two halves, between which the scene is free to change and the last frame must
 * not be read. The second gives NULL if the thread has not finished in time: call it again.
 */
void renderer_begin(struct renderer *renderer, const struct scene *scene);
const struct frame *renderer_end(struct renderer *renderer, int64_t patience_ns);

/* Whether the last frame lacks something for which there was no room. */
bool renderer_is_incomplete(const struct renderer *renderer);

/*
 * When the picture that was drawn last next changes with no request or input: no later than the
 * scene's time while something is animating, and NEVER when all is at rest.
 */
int64_t renderer_next_change_ns(const struct renderer *renderer);

/* Whether the last frame lacks something that a worker has yet to make. */
bool renderer_is_late(const struct renderer *renderer);

/* Each frame lays it out. */
struct view *renderer_view(const struct renderer *renderer);

/* view_lay_out() with this renderer's looks and fonts, and with no frame. */
const struct view_layout *renderer_lay_out(struct renderer *renderer, const struct scene *scene,
					   const struct layout_query *query);

/* Has the fonts loaded on another thread, if nothing has yet, and says whether they are ready. */
bool renderer_load_fonts(struct renderer *renderer);
bool renderer_is_loading_fonts(const struct renderer *renderer);

/*
 * -EINVAL for a font that is not installed; the empty name is the default font. Otherwise `warning`
 * names the package to install if some of the words have no font. Until the fonts are ready, it
 * finds no fault.
 */
int renderer_check_words(const char *font, const char *words, struct problem *problem,
			 struct problem *warning);

/* For snapshot.h, which shares them. */
struct sprites *renderer_sprites(const struct renderer *renderer);

/*
 * The sprite of each text, label, picture and icon. A subject gets a new one only when what it is
 * asked to show changes. Slow work is done by a worker; until that is done, the subject keeps the
 * sprite that it had. All calls are for the loop's thread.
 */
#pragma once

#include "daemon/render/sprites/sprite.h"

/* What look-ups have returned, held until the list is cleared. All zeroes is empty. */
struct sprite_list {
	struct sprite **items;
	size_t count;
	size_t capacity;
	size_t late; /* how many were not up to date */
};

void sprite_list_clear(struct sprite_list *list);
void sprite_list_finish(struct sprite_list *list);

struct sprites *sprites_create(void);

/* Call first, if at all: `ready` is then called on a worker whenever it has finished something. */
void sprites_set_listener(struct sprites *sprites, void (*ready)(void *data), void *data);

/* Every list must be finished first. */
void sprites_destroy(struct sprites *sprites);

/*
 * Clears the list. The next look-ups go into it, are for this screen, and may wait for workers this
 * long in all, or NEVER.
 */
void sprites_begin(struct sprites *sprites, struct sprite_list *list, const struct screen *screen,
		   int64_t patience_ns);

/* One subject may have several, of different `variant`. The style's scale is filled in. */
struct sprite *sprites_words(struct sprites *sprites, uint64_t subject, float variant,
			     struct block_style style, const char *words);

struct sprite *sprites_picture(struct sprites *sprites, uint64_t subject, float variant,
			       const struct sprite_source *source, const struct scaling *scaling);

/* The largest copy that fits in `limit`. All who ask for the same share it. */
struct sprite *sprites_icon(struct sprites *sprites, const struct sprite_source *source,
			    struct spot limit);

/* Spares a subject's sprites from the next sweep. */
void sprites_keep(struct sprites *sprites, uint64_t subject);

/* What is looked up from now until the sweep is the frame's. */
void sprites_begin_frame(struct sprites *sprites);

/*
 * Forgets those that have not been looked up since the last sweep. Returns whether it had to spare
 * any that are not the frame's, which only another sweep will free.
 */
bool sprites_sweep(struct sprites *sprites);

/* Whether all of a list have pixels, which no other thread is about to drop. */
bool sprites_are_at_hand(struct sprites *sprites, const struct sprite_list *list);

/* For one snapshot at a time: false if another has them. Sweeps then spare its scale's sprites. */
bool sprites_borrow(struct sprites *sprites);
void sprites_give_back(struct sprites *sprites);

/* Has the fonts loaded off this thread, and says whether they are ready. */
bool sprites_load_fonts(struct sprites *sprites);
bool sprites_are_loading_fonts(const struct sprites *sprites);

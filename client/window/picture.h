/*
 * What the window shows: the daemon's last frame, above a backdrop in a preview. It may be read at
 * any time. If the daemon is writing just then, the next frame's damage mends the tear.
 */
#pragma once

#include <pixman.h>

#include "client/window/backdrop.h"
#include "client/window/shm-buffer.h"
#include "protocol/window.h"

struct picture {
	struct backdrop *backdrop; /* NULL: transparent */
	void *memory;              /* the daemon's; NULL while there is no daemon */
	pixman_image_t *overlay;   /* that memory at the last frame's size, or NULL */
	pixman_region32_t touched; /* holds all of the overlay that is not transparent */
	pixman_region32_t damage;  /* what has changed; whoever draws it clears this */
	double zoom; /* the window's pixels for each of the daemon's; the regions have the window's
		      */
	bool shown;
	int64_t unmap_ns; /* when a window with nothing shown should go */
};

/* Takes over the backdrop, which may be NULL. */
void picture_init(struct picture *picture, struct backdrop *backdrop);
void picture_finish(struct picture *picture);

/* Maps the daemon's memory; the descriptor stays the caller's. */
int picture_attach(struct picture *picture, int memory_fd);
void picture_detach(struct picture *picture);

/* Initialises `region` with the frame's boxes, in the window's pixels. */
void picture_read_boxes(const struct picture *picture, const struct window_frame *frame, int count,
			pixman_region32_t *region);

/* Shrinks a preview's size to fit the desktop, if it is larger. Returns whether it was. */
bool picture_fit_desktop(struct picture *picture, int *width, int *height, int desktop_width,
			 int desktop_height);

static inline int picture_unzoom(const struct picture *picture, int position)
{
	return (int)(position / picture->zoom);
}

int picture_take_frame(struct picture *picture, const struct window_frame *frame, int box_count);

/* Whether an overlay needs a window now. If only for a while yet, `wake_ns` is lowered to that. */
bool picture_needs_window(const struct picture *picture, int64_t *wake_ns);

/* Adds to `region` what must be painted in a new buffer, which is transparent. */
void picture_add_content(const struct picture *picture, const struct shm_buffer *buffer,
			 pixman_region32_t *region);

/* Cuts `region` to the buffer, and paints that part. */
void picture_paint(struct picture *picture, struct shm_buffer *buffer, pixman_region32_t *region);

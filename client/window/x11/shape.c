#include "client/window/x11/shape.h"

#include <sys/param.h>
#include <xcb/shape.h>

#include "common/buffer.h"

#define RECTANGLES_PER_REQUEST 2048

/* The least alpha that is drawn, on even rows and on odd ones. */
static const uint32_t thresholds[] = {40, 176};

static uint32_t make_opaque(uint32_t pixel)
{
	uint32_t alpha = pixel >> 24;
	uint32_t opaque = 0xff000000;

	if (alpha == 0xff)
		return pixel;
	for (int shift = 0; shift < 24; shift += 8)
		opaque |= MIN((pixel >> shift & 0xff) * 0xff / alpha, 0xff) << shift;
	return opaque;
}

static void harden_row(uint32_t *row, pixman_box32_t span, struct buffer *runs)
{
	uint32_t least = thresholds[span.y1 % 2] << 24;

	for (int x = span.x1; x < span.x2; x++) {
		pixman_box32_t run = {x, span.y1, x, span.y2};

		for (; x < span.x2 && row[x] >= least; x++)
			row[x] = make_opaque(row[x]);
		run.x2 = x;
		if (run.x2 > run.x1)
			buffer_append(runs, &run, sizeof(run));
	}
}

int shape_harden(struct shm_buffer *buffer, pixman_region32_t *region, pixman_region32_t *opaque)
{
	struct buffer runs = {0};
	int count;
	const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);

	for (const pixman_box32_t *box = boxes; box < boxes + count; box++)
		for (int y = box->y1; y < box->y2; y++)
			harden_row(buffer->pixels + (ptrdiff_t)y * buffer->width,
				   (pixman_box32_t){box->x1, y, box->x2, y + 1}, &runs);

	bool whole = pixman_region32_init_rects(opaque, (const void *)runs.data,
						(int)(runs.length / sizeof(*boxes))) &&
		     !runs.failed;
	buffer_finish(&runs);
	return whole ? 0 : -ENOMEM;
}

void shape_send(xcb_connection_t *xcb, xcb_window_t window, uint8_t operation,
		pixman_region32_t *region)
{
	xcb_rectangle_t rectangles[RECTANGLES_PER_REQUEST];
	uint32_t gathered = 0;
	int count;
	const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);

	for (const pixman_box32_t *box = boxes; box < boxes + count; box++) {
		rectangles[gathered++] = (xcb_rectangle_t){(int16_t)box->x1, (int16_t)box->y1,
							   (uint16_t)(box->x2 - box->x1),
							   (uint16_t)(box->y2 - box->y1)};
		if (gathered < RECTANGLES_PER_REQUEST && box + 1 < boxes + count)
			continue;
		xcb_shape_rectangles(xcb, operation, XCB_SHAPE_SK_BOUNDING,
				     XCB_CLIP_ORDERING_YX_BANDED, window, 0, 0, gathered,
				     rectangles);
		gathered = 0;
	}
}

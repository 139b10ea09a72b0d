#include "daemon/output/surface.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/memory.h"

#define PIECE_WIDTH 256
#define PIECE_HEIGHT 16

struct surface *surface_create(const struct layout *layout, void *mapping, size_t mapping_size,
			       int card, uint32_t crtc_id)
{
	struct surface *surface = memory_new(sizeof *surface);

	surface->layout = *layout;
	surface->mapping = mapping;
	surface->mapping_size = mapping_size;
	surface->area = (pixman_box32_t){0, 0, layout->width, layout->height};
	surface->card = card < 0 ? -1 : fcntl(card, F_DUPFD_CLOEXEC, 0);
	surface->crtc_id = crtc_id;
	return surface;
}

void surface_destroy(struct surface *surface)
{
	if (!surface)
		return;
	save_under_destroy(surface->save_under);
	if (surface->mapping)
		munmap(surface->mapping, surface->mapping_size);
	if (surface->card >= 0)
		close(surface->card);
	free(surface);
}

static uint8_t *pixel_at(const struct surface *surface, int x, int y)
{
	return surface->mapping + (size_t)(y - surface->area.y1) * surface->stride +
	       (size_t)(x - surface->area.x1) * 4;
}

static bool paint_run(struct surface *surface, int x, int y, const uint32_t *source, ptrdiff_t step,
		      int count)
{
	if (surface->save_under)
		return save_under_blend(surface->save_under, x, y, source, step, count);

	uint8_t *target = pixel_at(surface, x, y);
	for (ptrdiff_t i = 0; i < count; i++)
		memcpy(target + i * 4, &source[i * step], sizeof *source);
	return false;
}

static bool paint_piece(struct surface *surface, const struct frame *frame, pixman_box32_t piece)
{
	struct layout back = {.rotate = (360 - surface->layout.rotate) % 360,
			      .width = frame->columns,
			      .height = frame->rows};
	pixman_box32_t box = layout_turn_box(&back, piece);
	int stride = box.x2 - box.x1;
	uint32_t pixels[PIECE_WIDTH * PIECE_HEIGHT];
	bool repainted = false;

	frame->read(frame, box, pixels, stride);
	for (int y = piece.y1; y < piece.y2; y++) {
		ptrdiff_t step;
		ptrdiff_t first = layout_locate(&surface->layout, stride, piece.x1, y, &step) -
				  (box.y1 * stride + box.x1);

		repainted |=
			paint_run(surface, piece.x1, y, pixels + first, step, piece.x2 - piece.x1);
	}
	return repainted;
}

/* What must be turned or blended goes through a buffer, a piece at a time. */
static bool paint_box(struct surface *surface, const struct frame *frame, pixman_box32_t box)
{
	bool repainted = false;

	if (!surface->save_under && surface->layout.rotate == 0 && surface->stride % 4 == 0) {
		frame->read(frame, box, (void *)pixel_at(surface, box.x1, box.y1),
			    (ptrdiff_t)surface->stride / 4);
		return false;
	}
	for (int y = box.y1; y < box.y2; y += PIECE_HEIGHT)
		for (int x = box.x1; x < box.x2; x += PIECE_WIDTH)
			repainted |=
				paint_piece(surface, frame,
					    (pixman_box32_t){x, y, MIN(x + PIECE_WIDTH, box.x2),
							     MIN(y + PIECE_HEIGHT, box.y2)});
	return repainted;
}

bool surface_paint(struct surface *surface, const struct frame *frame,
		   const pixman_region32_t *region)
{
	pixman_region32_t turned;
	bool repainted = false;
	int count;

	layout_turn_region(&surface->layout, region, &turned);
	const pixman_box32_t *boxes = pixman_region32_rectangles(&turned, &count);
	for (const pixman_box32_t *box = boxes; box < boxes + count; box++)
		repainted |= paint_box(surface, frame, *box);
	pixman_region32_fini(&turned);
	return repainted;
}

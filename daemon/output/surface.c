#include "daemon/output/surface.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "daemon/memory.h"

struct surface *surface_create(const struct layout *layout, void *mapping, size_t mapping_size,
			       int card, uint32_t crtc_id)
{
	struct surface *surface = memory_new(sizeof *surface);

	surface->layout = *layout;
	surface->mapping = surface->pixels = mapping;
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
	underlay_destroy(surface->underlay);
	munmap(surface->mapping, surface->mapping_size);
	if (surface->card >= 0)
		close(surface->card);
	free(surface);
}

static void copy_run(uint8_t *target, const uint32_t *source, ptrdiff_t step, int count)
{
	if (step == 1) {
		memcpy(target, source, (size_t)count * sizeof *source);
		return;
	}
	for (ptrdiff_t i = 0; i < count; i++)
		memcpy(target + i * 4, &source[i * step], sizeof *source);
}

static bool paint_run(struct surface *surface, const struct frame *frame, int x, int y, int count)
{
	ptrdiff_t step;
	const uint32_t *source =
		frame->pixels + layout_locate(&surface->layout, frame->stride, x, y, &step);

	if (surface->underlay)
		return underlay_blend(surface->underlay, x, y, source, step, count);
	copy_run(surface->pixels + (size_t)(y - surface->area.y1) * surface->stride +
			 (size_t)(x - surface->area.x1) * 4,
		 source, step, count);
	return false;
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
		for (int y = box->y1; y < box->y2; y++)
			repainted |= paint_run(surface, frame, box->x1, y, box->x2 - box->x1);
	pixman_region32_fini(&turned);
	return repainted;
}

#include "daemon/render/snapshot.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "daemon/memory.h"
#include "daemon/render/looks/looks.h"
#include "daemon/render/sprites/job-thread.h"

/* A larger screen is painted in bands, so that the canvas never holds more. */
#define BAND_PIXELS ((size_t)1920 * 1088)

struct snapshot {
	struct screen screen;
	struct figures figures;
	struct sketch sketch;
	struct canvas *canvas;
	uint8_t *rgba;
	struct job_thread *thread;
	struct job job;
};

struct snapshot *snapshot_create(struct renderer *renderer)
{
	if (!sprites_borrow(renderer_sprites(renderer)))
		return NULL;

	struct snapshot *snapshot = memory_new(sizeof(*snapshot));
	snapshot->sketch.figures = &snapshot->figures;
	snapshot->sketch.sprites = renderer_sprites(renderer);
	snapshot->sketch.view = renderer_view(renderer);
	snapshot->thread = job_thread_create("oozed-snapshot", NULL, NULL);
	return snapshot;
}

void snapshot_destroy(struct snapshot *snapshot)
{
	if (!snapshot)
		return;
	if (snapshot->canvas)
		snapshot->canvas->abandoned = true;
	job_thread_destroy(snapshot->thread);
	canvas_destroy(snapshot->canvas);
	sketch_finish(&snapshot->sketch);
	sprites_give_back(snapshot->sketch.sprites);
	free(snapshot);
}

bool snapshot_sketch(struct snapshot *snapshot, const struct scene *scene)
{
	snapshot->screen = scene->screen;
	snapshot->screen.columns = scene->screen.width;
	snapshot->screen.rows = scene->screen.height;
	sketch_scene(&snapshot->sketch, scene, &snapshot->screen, SKETCH_PATIENCE_NS);
	return !snapshot->sketch.used.late && !snapshot->sketch.unfinished;
}

/* A state for each tile and pixels for a band, on the canvas and again on its layer. */
size_t snapshot_working_bytes(const struct screen *screen)
{
	size_t pixels = (size_t)screen->width * (size_t)screen->height;

	return 2 * (pixels / TILE_AREA * sizeof(struct tile_state) + MIN(pixels, BAND_PIXELS) * 4);
}

static void write_straight(uint8_t *rgba, const uint32_t *pixels, size_t count)
{
	for (; count > 0; count--, pixels++, rgba += 4) {
		uint32_t alpha = *pixels >> 24;

		for (int i = 0; i < 3; i++) {
			uint32_t channel = *pixels >> (16 - 8 * i) & 0xff;
			rgba[i] = (uint8_t)(alpha % 255 ? (channel * 255 + alpha / 2) / alpha
							: channel);
		}
		rgba[3] = (uint8_t)alpha;
	}
}

static void write_covered(const struct frame *frame, uint8_t *rgba)
{
	uint32_t *line = memory_resize(NULL, (size_t)frame->columns, sizeof(*line));
	int count = 0;
	const pixman_box32_t *box =
		pixman_region32_rectangles((pixman_region32_t *)frame->covered, &count);

	for (; count > 0; count--, box++) {
		for (int y = box->y1; y < box->y2; y++) {
			frame->read(frame, (pixman_box32_t){box->x1, y, box->x2, y + 1}, line, 0);
			write_straight(rgba + ((ptrdiff_t)y * frame->columns + box->x1) * 4, line,
				       (size_t)(box->x2 - box->x1));
		}
	}
	free(line);
}

static void paint(void *data)
{
	struct snapshot *snapshot = data;
	struct canvas *canvas = snapshot->canvas;
	size_t width = (size_t)snapshot->screen.width;
	int band_rows = (int)(BAND_PIXELS / TILE_AREA) / canvas->tiles.right;

	memset(snapshot->rgba, 0, width * (size_t)snapshot->screen.height * 4);
	for (int top = 0; top < canvas->tiles.bottom && !canvas->abandoned; top += band_rows) {
		struct tile_box band = {0, top, canvas->tiles.right,
					int_min(top + band_rows, canvas->tiles.bottom)};

		tile_set_add(&canvas->marked, band);
		figures_paint(canvas, &snapshot->figures);
		canvas_settle(canvas);
		write_covered(&canvas->frame, snapshot->rgba);

		/* Marked and left unpainted, it is clear again. */
		tile_set_add(&canvas->marked, band);
		canvas_settle(canvas);
	}
}

void snapshot_paint(struct snapshot *snapshot, uint8_t *rgba)
{
	snapshot->canvas = canvas_create(&snapshot->screen, kernels_available(0));
	snapshot->rgba = rgba;
	snapshot->job.run = paint;
	snapshot->job.data = snapshot;
	job_thread_add(snapshot->thread, &snapshot->job);
}

int snapshot_wait(struct snapshot *snapshot, int64_t patience_ns)
{
	if (!job_thread_wait(snapshot->thread, &snapshot->job, &patience_ns))
		return -EAGAIN;
	return snapshot->canvas->incomplete ? -ENOMEM : 0;
}

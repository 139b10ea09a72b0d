#include "daemon/render/render.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/render/sketch.h"

/* Pages that a moving goo has left are kept this long, since it is likely to be back. */
#define RELEASE_DELAY_NS NS_PER_SECOND

struct renderer {
	const struct kernels *kernels;
	struct canvas *canvas;
	struct figures shown;
	struct figures spare;
	struct sketch sketch;
	int64_t next_change_ns;
	int64_t released_ns;
};

struct renderer *renderer_create(void)
{
	return renderer_create_with(kernels_available(0));
}

struct renderer *renderer_create_with(const struct kernels *kernels)
{
	struct renderer *renderer = memory_new(sizeof(*renderer));

	renderer->kernels = kernels;
	renderer->sketch.figures = &renderer->spare;
	renderer->sketch.sprites = sprites_create();
	renderer->next_change_ns = NEVER;
	return renderer;
}

void renderer_destroy(struct renderer *renderer)
{
	if (!renderer)
		return;
	canvas_destroy(renderer->canvas);
	figures_finish(&renderer->shown);
	figures_finish(&renderer->spare);
	sprites_destroy(renderer->sketch.sprites);
	free(renderer->sketch.timers);
	free(renderer);
}

/* Leaves the scene's figures in `spare`. */
static void sketch_scene(struct renderer *renderer, const struct scene *scene,
			 const struct canvas *canvas)
{
	struct sketch *sketch = &renderer->sketch;

	figures_clear(sketch->figures);
	sketch->scene = scene;
	sketch->scale = canvas->scale;
	sketch->next_change_ns = NEVER;
	sketch_cones(sketch);
	sketch_timers(sketch);
	sketch_pointers(sketch);
}

static void fit_canvas(struct renderer *renderer, const struct screen *screen)
{
	const struct canvas *canvas = renderer->canvas;

	if (canvas && canvas->screen.width == screen->width &&
	    canvas->screen.height == screen->height && canvas->screen.columns == screen->columns &&
	    canvas->screen.rows == screen->rows)
		return;
	canvas_destroy(renderer->canvas);
	renderer->canvas = canvas_create(screen, renderer->kernels);
	figures_clear(&renderer->shown);
}

/* There is no wake-up for this alone, so it is done before any long wait. */
static void release_pages(struct renderer *renderer, int64_t now_ns)
{
	if (renderer->next_change_ns - now_ns > RELEASE_DELAY_NS) {
		canvas_release(renderer->canvas, NEVER);
	} else if (now_ns - renderer->released_ns > RELEASE_DELAY_NS / 4) {
		canvas_release(renderer->canvas, now_ns - RELEASE_DELAY_NS);
		renderer->released_ns = now_ns;
	}
}

const struct frame *renderer_draw(struct renderer *renderer, const struct scene *scene)
{
	fit_canvas(renderer, &scene->screen);
	sketch_scene(renderer, scene, renderer->canvas);
	figures_draw(renderer->canvas, &renderer->shown, &renderer->spare);
	canvas_settle(renderer->canvas, scene->now_ns);
	sprites_sweep(renderer->sketch.sprites);

	struct figures drawn = renderer->spare;
	renderer->spare = renderer->shown;
	renderer->shown = drawn;
	renderer->next_change_ns = renderer->sketch.next_change_ns;
	release_pages(renderer, scene->now_ns);
	return &renderer->canvas->frame;
}

int64_t renderer_next_change_ns(const struct renderer *renderer, const struct scene *scene)
{
	return renderer->next_change_ns;
}

static void write_straight(uint8_t *rgba, uint32_t pixel)
{
	uint32_t alpha = pixel >> 24;

	for (int i = 0; i < 3; i++) {
		uint32_t channel = pixel >> (16 - 8 * i) & 0xff;
		rgba[i] = (uint8_t)(alpha ? (channel * 255 + alpha / 2) / alpha : 0);
	}
	rgba[3] = (uint8_t)alpha;
}

void renderer_snapshot(struct renderer *renderer, const struct scene *scene, uint8_t *rgba)
{
	struct screen screen = scene->screen;

	screen.columns = screen.width;
	screen.rows = screen.height;

	struct canvas *canvas = canvas_create(&screen, renderer->kernels);
	sketch_scene(renderer, scene, canvas);
	figures_draw(canvas, &(struct figures){0}, &renderer->spare);
	canvas_settle(canvas, scene->now_ns);
	memset(rgba, 0, (size_t)screen.width * (size_t)screen.height * 4);

	int count = 0;
	const pixman_box32_t *box = pixman_region32_rectangles(&canvas->covered.region, &count);
	for (; count > 0; count--, box++)
		for (ptrdiff_t y = box->y1; y < box->y2; y++)
			for (int x = box->x1; x < box->x2; x++)
				write_straight(&rgba[(y * screen.width + x) * 4],
					       canvas->pixels[y * canvas->frame.stride + x]);
	canvas_destroy(canvas);
}

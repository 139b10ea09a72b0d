#include "daemon/render/renderer.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/render/looks/looks.h"
#include "daemon/render/looks/stack.h"
#include "daemon/render/text/fonts.h"

/* For workers: enough for a few lines in a font that is open, and less than a frame. */
#define PATIENCE_NS (10 * NS_PER_MS)
#define RETRY_NS (20 * NS_PER_MS)

struct renderer {
	int64_t patience_ns;
	const struct kernels *kernels;
	struct canvas *canvas;
	struct figures shown;
	struct figures spare;
	struct sketch sketch;
	int64_t next_change_ns;
};

struct renderer *renderer_create(void)
{
	struct renderer *renderer = renderer_create_with(kernels_available(0));

	renderer->patience_ns = PATIENCE_NS;
	return renderer;
}

struct renderer *renderer_create_with(const struct kernels *kernels)
{
	struct renderer *renderer = memory_new(sizeof(*renderer));

	renderer->kernels = kernels;
	renderer->patience_ns = NEVER;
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
	free(renderer->sketch.placed);
	free(renderer);
}

/* Leaves the scene's figures in `spare`. */
static void sketch_scene(struct renderer *renderer, const struct scene *scene,
			 const struct canvas *canvas, int64_t patience_ns)
{
	struct sketch *sketch = &renderer->sketch;

	figures_clear(sketch->figures);
	sketch->scene = scene;
	sketch->scale = canvas->scale;
	sketch->next_change_ns = NEVER;
	sprites_begin(sketch->sprites, &scene->screen, patience_ns);
#define CALL_LOOK(look) look(sketch);
	LOOKS(CALL_LOOK)
	if (sprites_are_late(sketch->sprites))
		sketch_changes_at(sketch, scene->now_ns + RETRY_NS);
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

const struct frame *renderer_draw(struct renderer *renderer, const struct scene *scene)
{
	fit_canvas(renderer, &scene->screen);
	sketch_scene(renderer, scene, renderer->canvas, renderer->patience_ns);
	figures_draw(renderer->canvas, &renderer->shown, &renderer->spare);
	canvas_settle(renderer->canvas);
	sprites_sweep(renderer->sketch.sprites);

	struct figures drawn = renderer->spare;
	renderer->spare = renderer->shown;
	renderer->shown = drawn;
	renderer->next_change_ns = renderer->sketch.next_change_ns;
	return &renderer->canvas->frame;
}

int64_t renderer_next_change_ns(const struct renderer *renderer, const struct scene *scene)
{
	return renderer->next_change_ns;
}

bool renderer_locate(struct renderer *renderer, const struct scene *scene,
		     const struct object *const *objects, size_t count, struct box *boxes)
{
	struct sketch *sketch = &renderer->sketch;

	sketch->scene = scene;
	sprites_begin(sketch->sprites, &scene->screen, renderer->patience_ns);
	stack_locate(sketch, objects, count, boxes);
	return !sprites_are_late(sketch->sprites);
}

bool renderer_load_fonts(struct renderer *renderer)
{
	return sprites_load_fonts(renderer->sketch.sprites);
}

bool renderer_is_loading_fonts(const struct renderer *renderer)
{
	return sprites_are_loading_fonts(renderer->sketch.sprites);
}

int renderer_check_words(const char *font, const char *words, struct problem *problem,
			 struct problem *warning)
{
	warning->message[0] = '\0';
	return fonts_are_loaded() ? fonts_check(font, words, problem, warning) : 0;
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

void renderer_snapshot(struct renderer *renderer, const struct scene *scene, uint8_t *rgba)
{
	struct screen screen = scene->screen;

	screen.columns = screen.width;
	screen.rows = screen.height;

	struct canvas *canvas = canvas_create(&screen, renderer->kernels);
	sketch_scene(renderer, scene, canvas, NEVER);
	figures_draw(canvas, &(struct figures){0}, &renderer->spare);
	canvas_settle(canvas);
	memset(rgba, 0, (size_t)screen.width * (size_t)screen.height * 4);

	uint32_t *line = memory_resize(NULL, (size_t)screen.width, sizeof(*line));
	int count = 0;
	const pixman_box32_t *box = pixman_region32_rectangles(&canvas->covered.region, &count);
	for (; count > 0; count--, box++) {
		for (int y = box->y1; y < box->y2; y++) {
			canvas->frame.read(&canvas->frame,
					   (pixman_box32_t){box->x1, y, box->x2, y + 1}, line, 0);
			write_straight(rgba + ((ptrdiff_t)y * screen.width + box->x1) * 4, line,
				       (size_t)(box->x2 - box->x1));
		}
	}
	free(line);
	canvas_destroy(canvas);
}

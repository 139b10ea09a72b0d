#include "daemon/render/renderer.h"

#include <assert.h>
#include <stdlib.h>

#include "daemon/memory.h"
#include "daemon/render/looks/looks.h"
#include "daemon/render/looks/stack.h"
#include "daemon/render/sprites/job-thread.h"
#include "daemon/render/text/fonts.h"

#define RETRY_INCOMPLETE_NS (2 * NS_PER_SECOND)

/* A still picture has no next frame to free what this one had to spare. */
#define SWEEP_AGAIN_NS (50 * NS_PER_MS)

/* A frame within both takes about a millisecond, and is not worth waking the thread for. */
#define LIGHT_LIST_BYTES ((size_t)32 << 10)
#define LIGHT_TILES 4096

/* A larger list is freed after its frame. */
#define KEPT_LIST_BYTES ((size_t)1 << 20)

struct renderer {
	int64_t patience_ns;
	const struct kernels *kernels;
	struct sketch sketch;
	int64_t next_change_ns;
	bool incomplete;
	bool late;
	int64_t repaint_ns; /* when to try again what the canvas had no memory for */
	bool painting;      /* from renderer_begin() until renderer_end() returns the frame */
	struct job_thread *thread;
	struct job job;

	/* The job's, while it is unfinished. */
	struct canvas *canvas;
	struct figures shown;
	struct figures spare;
	bool marked;
};

static void paint(void *data)
{
	struct renderer *renderer = data;

	if (!renderer->marked)
		figures_mark(renderer->canvas, &renderer->shown, &renderer->spare);
	figures_paint(renderer->canvas, &renderer->spare);
	canvas_settle(renderer->canvas);
}

struct renderer *renderer_create(void)
{
	struct renderer *renderer = renderer_create_with(kernels_available(0));

	renderer->patience_ns = SKETCH_PATIENCE_NS;
	return renderer;
}

struct renderer *renderer_create_with(const struct kernels *kernels)
{
	struct renderer *renderer = memory_new(sizeof(*renderer));

	renderer->kernels = kernels;
	renderer->patience_ns = NEVER;
	renderer->sketch.figures = &renderer->spare;
	renderer->sketch.sprites = sprites_create();
	renderer->sketch.view = view_create();
	renderer->next_change_ns = renderer->repaint_ns = NEVER;
	renderer->job.run = paint;
	renderer->job.data = renderer;
	return renderer;
}

void renderer_start_thread(struct renderer *renderer, void (*done)(void *data), void *data)
{
	renderer->thread = job_thread_create("oozed-paint", done, data);
	sprites_set_listener(renderer->sketch.sprites, done, data);
}

void renderer_destroy(struct renderer *renderer)
{
	if (!renderer)
		return;
	if (renderer->canvas)
		renderer->canvas->abandoned = true;
	job_thread_destroy(renderer->thread);
	canvas_destroy(renderer->canvas);
	figures_finish(&renderer->shown);
	sketch_finish(&renderer->sketch);
	view_destroy(renderer->sketch.view);
	sprites_destroy(renderer->sketch.sprites);
	free(renderer);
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
	renderer->canvas->frame.painting = &renderer->painting;
	figures_clear(&renderer->shown);
}

/* It marks the canvas to find out, unless even that could take long. */
static bool is_light(struct renderer *renderer)
{
	if (figures_bytes(&renderer->shown) > LIGHT_LIST_BYTES ||
	    figures_bytes(&renderer->spare) > LIGHT_LIST_BYTES)
		return false;
	figures_mark(renderer->canvas, &renderer->shown, &renderer->spare);
	renderer->marked = true;

	size_t tiles = figures_count_tiles(renderer->canvas, &renderer->spare, LIGHT_TILES);
	return tiles <= LIGHT_TILES && (tiles == 0 || sprites_are_at_hand(renderer->sketch.sprites,
									  &renderer->sketch.used));
}

void renderer_begin(struct renderer *renderer, const struct scene *scene)
{
	struct sketch *sketch = &renderer->sketch;

	assert(!renderer->painting);
	fit_canvas(renderer, &scene->screen);
	sprites_begin_frame(sketch->sprites);
	sketch_scene(sketch, scene, &scene->screen, renderer->patience_ns);
	if (sprites_sweep(sketch->sprites))
		sketch_changes_at(sketch, scene->now_ns + SWEEP_AGAIN_NS);
	renderer->late = sketch->used.late > 0;
	if (scene->now_ns >= renderer->repaint_ns) {
		renderer->repaint_ns = NEVER;
		renderer->canvas->incomplete = false;
		tile_set_add(&renderer->canvas->marked, renderer->canvas->tiles);
	}
	renderer->painting = true;
	renderer->marked = false;
	if (!renderer->thread || is_light(renderer))
		paint(renderer);
	else
		job_thread_add(renderer->thread, &renderer->job);
}

static void plan_retries(struct renderer *renderer)
{
	struct sketch *sketch = &renderer->sketch;
	int64_t now_ns = sketch->scene->now_ns;

	if (renderer->canvas->incomplete && renderer->repaint_ns == NEVER)
		renderer->repaint_ns = now_ns + RETRY_INCOMPLETE_NS;
	sketch_changes_at(sketch, renderer->repaint_ns);
}

const struct frame *renderer_end(struct renderer *renderer, int64_t patience_ns)
{
	struct sketch *sketch = &renderer->sketch;

	assert(renderer->painting);
	if (renderer->thread && !job_thread_wait(renderer->thread, &renderer->job, &patience_ns))
		return NULL;
	renderer->painting = false;
	plan_retries(renderer);
	renderer->next_change_ns = sketch->next_change_ns;
	renderer->incomplete = renderer->canvas->incomplete || sketch->truncated;
	sprite_list_clear(&sketch->used);

	struct figures drawn = renderer->spare;
	renderer->spare = renderer->shown;
	renderer->shown = drawn;
	if (figures_bytes(&renderer->spare) > KEPT_LIST_BYTES)
		figures_finish(&renderer->spare);
	return &renderer->canvas->frame;
}

const struct frame *renderer_draw(struct renderer *renderer, const struct scene *scene)
{
	renderer_begin(renderer, scene);
	return renderer_end(renderer, NEVER);
}

bool renderer_is_incomplete(const struct renderer *renderer)
{
	return renderer->incomplete;
}

struct sprites *renderer_sprites(const struct renderer *renderer)
{
	return renderer->sketch.sprites;
}

int64_t renderer_next_change_ns(const struct renderer *renderer)
{
	return renderer->next_change_ns;
}

bool renderer_is_late(const struct renderer *renderer)
{
	return renderer->late;
}

struct view *renderer_view(const struct renderer *renderer)
{
	return renderer->sketch.view;
}

const struct view_layout *renderer_lay_out(struct renderer *renderer, const struct scene *scene,
					   const struct layout_query *query)
{
	struct sketch sketch = {scene, .sprites = renderer->sketch.sprites,
				.view = renderer->sketch.view};

	sprites_begin(sketch.sprites, &sketch.used, &scene->screen, renderer->patience_ns);

	const struct view_layout *layout = stack_lay_out(&sketch, query);
	sprite_list_finish(&sketch.used);
	return layout;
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

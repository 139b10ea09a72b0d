#include "daemon/render/sprites/sprites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "daemon/memory.h"
#include "daemon/render/sprites/job-thread.h"
#include "daemon/render/text/fonts.h"
#include "daemon/render/text/typeset.h"

#define BUCKETS 1021
#define BUDGET_BYTES ((size_t)48 << 20) /* and two pictures as large as the screen */
#define QUICK_PIXELS (512 * 512)        /* a scaling this small is not worth a thread */
#define PIXEL_ART_SIDE 32
#define ICON_SUBJECTS (UINT64_C(1) << 63)

/* A worker, with its own copy of all that its job reads. */
struct job {
	struct job_thread *thread;
	bool started;
	struct sprite *sprite; /* that it is for, unless that has gone */
	bool outdated;         /* the sprite has since been asked for something else */
	char *words;
	struct block_style style;
	struct scaling scaling;
	struct block result; /* a picture's source is here at the start */
};

struct sprites {
	struct sprite *buckets[BUCKETS];
	TAILQ_HEAD(, sprite) by_age;
	size_t bytes;
	size_t budget;
	uint64_t round;
	uintptr_t last_serial;
	struct spot scale;
	int64_t patience_ns;
	bool late;
	struct job typesetting; /* two, so that slow fonts hold up no picture */
	struct job scaling;
};

struct sprites *sprites_create(void)
{
	struct sprites *sprites = memory_new(sizeof(*sprites));

	TAILQ_INIT(&sprites->by_age);
	sprites->typesetting.thread = job_thread_create();
	sprites->scaling.thread = job_thread_create();
	return sprites;
}

static size_t bytes_of(pixman_image_t *pixels)
{
	return (size_t)pixman_image_get_stride(pixels) * (size_t)pixman_image_get_height(pixels);
}

static void drop_pixels(struct sprite *sprite)
{
	if (!sprite->pixels)
		return;
	sprite->sprites->bytes -= bytes_of(sprite->pixels);
	pixman_image_unref(sprite->pixels);
	sprite->pixels = NULL;
}

static void set_pixels(struct sprite *sprite, struct block block)
{
	struct sprites *sprites = sprite->sprites;

	drop_pixels(sprite);
	sprites->bytes += bytes_of(block.pixels);
	for (struct sprite *oldest = TAILQ_FIRST(&sprites->by_age);
	     oldest && sprites->bytes > sprites->budget; oldest = TAILQ_NEXT(oldest, age))
		drop_pixels(oldest);
	sprite->pixels = block.pixels;
	sprite->size = block.size;
	sprite->columns = pixman_image_get_width(block.pixels);
	sprite->rows = pixman_image_get_height(block.pixels);
}

static struct job *job_for(const struct sprite *sprite)
{
	return sprite->words ? &sprite->sprites->typesetting : &sprite->sprites->scaling;
}

static void job_prepare(struct job *job, const struct sprite *sprite)
{
	job->style = sprite->style;
	job->scaling = sprite->scaling;
	if (sprite->words)
		job->words = memory_copy_text(sprite->words);
	else
		job->result.pixels = scaling_copy_source(&job->scaling, sprite->source.rgba,
							 sprite->source.width);
}

static void job_run(void *data)
{
	struct job *job = data;

	if (job->words)
		job->result = typeset(&job->style, job->words);
	else
		job->result.pixels = scaling_apply(job->scaling, job->result.pixels);
}

static void job_clear(struct job *job)
{
	if (job->result.pixels)
		pixman_image_unref(job->result.pixels);
	free(job->words);
	*job = (struct job){.thread = job->thread};
}

/* Even an outdated result is nearer to what is wanted than the last one. */
static void job_collect(struct job *job, int64_t *patience_ns)
{
	if (!job->started || !job_thread_wait(job->thread, patience_ns))
		return;
	if (job->sprite) {
		set_pixels(job->sprite, job->result);
		job->result.pixels = NULL;
		job->sprite->serial = ++job->sprite->sprites->last_serial;
		job->sprite->pending = job->outdated;
	}
	job_clear(job);
}

static void make_here(struct sprite *sprite)
{
	struct job job = {0};

	job_prepare(&job, sprite);
	job_run(&job);
	set_pixels(sprite, job.result);
	free(job.words);
}

/* A job that was late once is slow, and holds up no second frame. */
static void make_by_worker(struct sprite *sprite)
{
	struct sprites *sprites = sprite->sprites;
	struct job *job = job_for(sprite);

	job_collect(job, &(int64_t){sprites->patience_ns == NEVER ? NEVER : 0});
	if (sprite->pending && !job->started) {
		job_prepare(job, sprite);
		job->started = true;
		job->sprite = sprite;
		job_thread_start(job->thread, job_run, job);
		job_collect(job, &sprites->patience_ns);
	}
	sprites->late |= sprite->pending;
}

static void load_fonts(void *data)
{
	fonts_load();
}

bool sprites_load_fonts(struct sprites *sprites)
{
	struct job *job = &sprites->typesetting;

	if (!fonts_are_loaded() && !job->started) {
		job->started = true;
		job_thread_start(job->thread, load_fonts, NULL);
	}
	return fonts_are_loaded();
}

bool sprites_are_loading_fonts(const struct sprites *sprites)
{
	return sprites->typesetting.started && !fonts_are_loaded();
}

static void outdate(struct sprite *sprite)
{
	sprite->pending = true;
	if (job_for(sprite)->sprite == sprite)
		job_for(sprite)->outdated = true;
}

static void abandon_job(struct sprite *sprite)
{
	if (job_for(sprite)->sprite == sprite)
		job_for(sprite)->sprite = NULL;
}

static void destroy(struct sprites *sprites, struct sprite *sprite)
{
	struct sprite **link = &sprites->buckets[sprite->key.subject % BUCKETS];

	while (*link != sprite)
		link = &(*link)->next;
	*link = sprite->next;
	TAILQ_REMOVE(&sprites->by_age, sprite, age);
	abandon_job(sprite);
	drop_pixels(sprite);
	free(sprite->words);
	free(sprite);
}

void sprites_sweep(struct sprites *sprites)
{
	for (struct sprite *sprite = TAILQ_FIRST(&sprites->by_age), *next; sprite; sprite = next) {
		next = TAILQ_NEXT(sprite, age);
		if (sprite->used_in != sprites->round)
			destroy(sprites, sprite);
	}
	sprites->round++;
}

void sprites_destroy(struct sprites *sprites)
{
	if (!sprites)
		return;
	sprites->round++;
	sprites_sweep(sprites);
	job_thread_destroy(sprites->typesetting.thread);
	job_thread_destroy(sprites->scaling.thread);
	job_clear(&sprites->typesetting);
	job_clear(&sprites->scaling);
	free(sprites);
}

void sprites_begin(struct sprites *sprites, const struct screen *screen, int64_t patience_ns)
{
	sprites->scale = (struct spot){(float)screen->columns / (float)screen->width,
				       (float)screen->rows / (float)screen->height};
	sprites->budget = BUDGET_BYTES + (size_t)screen->columns * (size_t)screen->rows * 8;
	sprites->patience_ns = patience_ns;
	sprites->late = false;
}

bool sprites_are_late(const struct sprites *sprites)
{
	return sprites->late;
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
	return memcmp(a, b, size) == 0;
}

static struct sprite *look_up(struct sprites *sprites, uint64_t subject, struct spot variant)
{
	struct sprite_key key = {subject, variant, sprites->scale};
	struct sprite **bucket = &sprites->buckets[subject % BUCKETS];
	struct sprite *sprite = *bucket;

	while (sprite && !same_bytes(&sprite->key, &key, sizeof(key)))
		sprite = sprite->next;
	if (!sprite) {
		sprite = memory_new(sizeof(*sprite));
		sprite->sprites = sprites;
		sprite->key = key;
		sprite->next = *bucket;
		*bucket = sprite;
		TAILQ_INSERT_TAIL(&sprites->by_age, sprite, age);
	}
	sprite->used_in = sprites->round;
	return sprite;
}

void sprites_keep(struct sprites *sprites, uint64_t subject)
{
	for (struct sprite *sprite = sprites->buckets[subject % BUCKETS]; sprite;
	     sprite = sprite->next)
		if (sprite->key.subject == subject && sprite->key.scale.x == sprites->scale.x &&
		    sprite->key.scale.y == sprites->scale.y)
			sprite->used_in = sprites->round;
}

struct sprite *sprites_words(struct sprites *sprites, uint64_t subject, float variant,
			     struct block_style style, const char *words)
{
	struct sprite *sprite = look_up(sprites, subject, (struct spot){variant, 0});

	style.scale = sprites->scale;
	if (!sprite->words || strcmp(sprite->words, words) != 0 ||
	    !same_bytes(&sprite->style, &style, sizeof(style))) {
		free(sprite->words);
		sprite->words = memory_copy_text(words);
		sprite->style = style;
		outdate(sprite);
	}
	if (sprite->pending)
		make_by_worker(sprite);
	return sprite;
}

/* Such a picture is drawn straight from its source, and is never copied. */
static bool is_unscaled(const struct sprite *sprite)
{
	const struct scaling *scaling = &sprite->scaling;
	struct box part = scaling->part;

	return !sprite->words && part.left == floorf(part.left) && part.top == floorf(part.top) &&
	       box_size(part).x == (float)scaling->columns &&
	       box_size(part).y == (float)scaling->rows;
}

static struct sprite *show_picture(struct sprite *sprite, const struct sprite_source *source,
				   const struct scaling *scaling)
{
	bool changed = sprite->source.serial != source->serial ||
		       !same_bytes(&sprite->scaling, scaling, sizeof(*scaling));
	struct spot part = box_size(scaling->part);

	sprite->source = *source;
	sprite->scaling = *scaling;
	if (changed &&
	    (is_unscaled(sprite) || (part.x * part.y <= QUICK_PIXELS &&
				     scaling->columns * scaling->rows <= QUICK_PIXELS))) {
		/* Its pixels are made when they are first read. */
		abandon_job(sprite);
		drop_pixels(sprite);
		sprite->pending = false;
		sprite->serial = ++sprite->sprites->last_serial;
		sprite->columns = scaling->columns;
		sprite->rows = scaling->rows;
	} else if (changed) {
		outdate(sprite);
	}
	if (sprite->pending)
		make_by_worker(sprite);
	return sprite;
}

struct sprite *sprites_picture(struct sprites *sprites, uint64_t subject,
			       const struct sprite_source *source, const struct scaling *scaling)
{
	return show_picture(look_up(sprites, subject, (struct spot){0}), source, scaling);
}

struct sprite *sprites_icon(struct sprites *sprites, const struct sprite_source *source,
			    struct spot limit)
{
	struct spot size = {(float)source->width, (float)source->height};
	float zoom = lesser(limit.x / size.x, limit.y / size.y);
	struct scaling scaling = {
		{0, 0, size.x, size.y},
		int_max((int)lroundf(size.x * zoom * sprites->scale.x), 1),
		int_max((int)lroundf(size.y * zoom * sprites->scale.y), 1),
		.sharp = greater(size.x, size.y) <= PIXEL_ART_SIDE,
	};

	return show_picture(look_up(sprites, ICON_SUBJECTS | source->serial, limit), source,
			    &scaling);
}

/* Where its pixels are, having made them again if they were dropped. NULL if it has none yet. */
static const uint8_t *find_pixels(struct sprite *sprite, ptrdiff_t *stride)
{
	struct sprites *sprites = sprite->sprites;
	struct box part = sprite->scaling.part;

	if (!sprite->pixels && sprite->pending)
		return NULL;
	if (is_unscaled(sprite)) {
		*stride = 4 * sprite->source.width;
		return sprite->source.rgba + (int)part.top * *stride + 4 * (int)part.left;
	}
	if (TAILQ_NEXT(sprite, age)) {
		TAILQ_REMOVE(&sprites->by_age, sprite, age);
		TAILQ_INSERT_TAIL(&sprites->by_age, sprite, age);
	}
	if (!sprite->pixels)
		make_here(sprite);
	*stride = 4 * sprite->columns;
	return (const uint8_t *)pixman_image_get_data(sprite->pixels);
}

bool sprite_read_tile(struct sprite *sprite, const struct canvas *canvas, struct spot center,
		      const struct tile *tile, uint32_t pixels[TILE_AREA])
{
	float left = floorf(center.x * canvas->scale.x - (float)sprite->columns / 2 + 0.5F);
	float top = floorf(center.y * canvas->scale.y - (float)sprite->rows / 2 + 0.5F);
	int x = tile->column * TILE_WIDTH - (int)between(left, -1e6F, 1e6F);
	int y = tile->row * TILE_HEIGHT - (int)between(top, -1e6F, 1e6F);
	struct tile_box part =
		tile_box_common((struct tile_box){0, 0, TILE_WIDTH, TILE_HEIGHT},
				(struct tile_box){-x, -y, sprite->columns - x, sprite->rows - y});
	ptrdiff_t stride = 0;
	const uint8_t *source = tile_box_empty(part) ? NULL : find_pixels(sprite, &stride);

	if (!source)
		return false;
	source += (y + part.top) * stride + 4 * (x + part.left);
	if ((part.right - part.left) * (part.bottom - part.top) == TILE_AREA) {
		for (int row = 0; row < TILE_HEIGHT; row++, source += stride)
			memcpy(&pixels[row * TILE_WIDTH], source, sizeof(uint32_t[TILE_WIDTH]));
	} else {
		memset(pixels, 0, sizeof(uint32_t[TILE_AREA]));
		for (int row = part.top; row < part.bottom; row++, source += stride)
			memcpy(&pixels[row * TILE_WIDTH + part.left], source,
			       (size_t)(part.right - part.left) * sizeof(*pixels));
	}
	if (!sprite->pixels)
		canvas->kernels->premultiply(pixels);
	return true;
}

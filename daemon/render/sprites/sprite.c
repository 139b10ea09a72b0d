#include "daemon/render/sprites/sprite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/render/text/typeset.h"

struct sprite *sprite_create(struct pixel_cache *cache, uintptr_t serial,
			     const struct sprite_content *content)
{
	size_t length = content->words ? strlen(content->words) + 1 : 0;
	struct sprite *sprite = memory_new(sizeof(*sprite) + length);

	memory_recharge(&sprite->charged_bytes, sizeof(*sprite) + length);
	sprite->serial = serial;
	sprite->columns = content->scaling.columns;
	sprite->rows = content->scaling.rows;
	sprite->content = *content;
	sprite->holders = 1;
	sprite->cache = cache;
	if (content->words)
		sprite->content.words = memcpy(sprite->words, content->words, length);
	if (content->source.rgba)
		image_hold_rgba(content->source.rgba);
	return sprite;
}

struct sprite *sprite_hold(struct sprite *sprite)
{
	sprite->holders++;
	return sprite;
}

static size_t bytes_of(pixman_image_t *pixels)
{
	return (size_t)pixman_image_get_stride(pixels) * (size_t)pixman_image_get_height(pixels);
}

/* This and the next need the lock. */
static void drop_pixels(struct pixel_cache *cache, struct sprite *sprite)
{
	TAILQ_REMOVE(&cache->by_age, sprite, age);
	cache->bytes -= bytes_of(sprite->pixels);
	memory_refund(bytes_of(sprite->pixels));
	pixman_image_unref(sprite->pixels);
	sprite->pixels = NULL;
}

static void drop_oldest(struct pixel_cache *cache, size_t room)
{
	while (!TAILQ_EMPTY(&cache->by_age) && cache->bytes + room > cache->budget)
		drop_pixels(cache, TAILQ_FIRST(&cache->by_age));
}

void sprite_release(struct sprite *sprite)
{
	if (!sprite || --sprite->holders > 0)
		return;
	pthread_mutex_lock(&sprite->cache->lock);
	if (sprite->pixels)
		drop_pixels(sprite->cache, sprite);
	pthread_mutex_unlock(&sprite->cache->lock);
	frame_cache_destroy(sprite->frames);
	stamps_destroy(sprite->stamps);
	image_release_rgba(sprite->content.source.rgba);
	memory_refund(sprite->charged_bytes);
	free(sprite);
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
	return memcmp(a, b, size) == 0;
}

bool sprite_shows(const struct sprite *sprite, const struct sprite_content *content)
{
	const struct sprite_content *own = &sprite->content;

	if (content->words)
		return own->words && strcmp(own->words, content->words) == 0 &&
		       same_bytes(&own->style, &content->style, sizeof(own->style));
	return own->source.serial == content->source.serial &&
	       same_bytes(&own->scaling, &content->scaling, sizeof(own->scaling));
}

/* Such a picture is drawn straight from its source, and is never copied. */
static bool is_unscaled(const struct sprite *sprite)
{
	return !sprite->content.words && scaling_is_identity(&sprite->content.scaling);
}

static struct block render(const struct sprite_content *content, bool may_stamp)
{
	if (content->words)
		return typeset(&content->style, content->words, may_stamp);
	return (struct block){.pixels = scaling_apply(content->scaling, content->source.rgba,
						      content->source.width)};
}

/* The caller is a user of the block's pixels, if there was memory for them. */
static struct block make(struct sprite *sprite, bool may_stamp)
{
	struct pixel_cache *cache = sprite->cache;
	struct block block = render(&sprite->content, may_stamp);

	if (!block.pixels && !block.stamps) {
		pthread_mutex_lock(&cache->lock);
		drop_oldest(cache, cache->budget);
		pthread_mutex_unlock(&cache->lock);
		block = render(&sprite->content, false);
	}
	pthread_mutex_lock(&cache->lock);
	if (block.pixels && !sprite->pixels) {
		drop_oldest(cache, bytes_of(block.pixels));
		cache->bytes += bytes_of(block.pixels);
		memory_charge(bytes_of(block.pixels));
		sprite->pixels = pixman_image_ref(block.pixels);
		TAILQ_INSERT_TAIL(&cache->by_age, sprite, age);
	}
	pthread_mutex_unlock(&cache->lock);
	return block;
}

void sprite_prepare(struct sprite *sprite)
{
	struct block block = make(sprite, true);

	if (sprite->content.words) {
		sprite->size = block.size;
		sprite->columns = block.columns;
		sprite->rows = block.rows;
		sprite->stamps = block.stamps;
	}
	sprite_close(&(struct sprite_reader){.sprite = sprite, .pixels = block.pixels});
}

bool sprite_has_pixels(struct sprite *sprite)
{
	pthread_mutex_lock(&sprite->cache->lock);

	bool has_pixels = sprite->pixels || sprite->stamps || is_unscaled(sprite);
	pthread_mutex_unlock(&sprite->cache->lock);
	return has_pixels;
}

static pixman_image_t *use_pixels(struct sprite *sprite)
{
	struct pixel_cache *cache = sprite->cache;

	pthread_mutex_lock(&cache->lock);

	pixman_image_t *pixels = sprite->pixels;
	if (pixels) {
		pixman_image_ref(pixels);
		TAILQ_REMOVE(&cache->by_age, sprite, age);
		TAILQ_INSERT_TAIL(&cache->by_age, sprite, age);
	}
	pthread_mutex_unlock(&cache->lock);
	return pixels ? pixels : make(sprite, false).pixels;
}

static int first_pixel(float middle, int count)
{
	return (int)between(floorf(middle - (float)count / 2 + 0.5F), -1e6F, 1e6F);
}

struct spot sprite_origin(const struct sprite *sprite, struct spot center, struct spot scale)
{
	return (struct spot){(float)first_pixel(center.x * scale.x, sprite->columns),
			     (float)first_pixel(center.y * scale.y, sprite->rows)};
}

void sprite_mark_changes(const struct sprite *sprite, struct canvas *canvas, struct spot center,
			 int before, int after)
{
	const struct animation *animation = sprite->content.source.animation;
	struct spot origin = sprite_origin(sprite, center, canvas->scale);
	struct box whole = {0, 0, (float)sprite->columns, (float)sprite->rows};
	float half = ANIMATION_BLOCK_SIDE / 2.0F;

	for (int i = 0; i < animation->columns * animation->rows; i++) {
		if (animation_blocks(animation, before)[i] == animation_blocks(animation, after)[i])
			continue;

		div_t at = div(i, animation->columns);
		struct spot middle = {(float)(2 * at.rem + 1) * half,
				      (float)(2 * at.quot + 1) * half};
		struct box box =
			box_common(whole, scaling_result_of(&sprite->content.scaling,
							    box_around(middle, half, half)));

		/* From the centre of its first pixel to that of its last. */
		if (box.left < box.right && box.top < box.bottom)
			canvas_mark(canvas,
				    (struct box){(origin.x + box.left + 0.5F) * canvas->pitch.x,
						 (origin.y + box.top + 0.5F) * canvas->pitch.y,
						 (origin.x + box.right - 0.5F) * canvas->pitch.x,
						 (origin.y + box.bottom - 0.5F) * canvas->pitch.y});
	}
}

struct sprite_reader sprite_open(struct sprite *sprite, struct canvas *canvas, struct spot center,
				 int frame)
{
	const struct sprite_content *content = &sprite->content;
	struct sprite_reader reader = {
		sprite,
		.frame = frame,
		.left = first_pixel(center.x * canvas->scale.x, sprite->columns),
		.top = first_pixel(center.y * canvas->scale.y, sprite->rows),
	};

	if (sprite->serial == 0 || sprite->stamps)
		return reader;
	if (content->source.animation) {
		reader.frames = atomic_exchange(&sprite->frames, NULL);
		if (!reader.frames)
			reader.frames =
				frame_cache_create(content->source.animation, &content->scaling);
		canvas->incomplete |= !reader.frames;
		return reader;
	}
	if (is_unscaled(sprite)) {
		reader.stride = 4 * content->source.width;
		reader.bytes = content->source.rgba +
			       (int)content->scaling.part.top * reader.stride +
			       4 * (int)content->scaling.part.left;
		return reader;
	}
	reader.pixels = use_pixels(sprite);
	reader.stride = 4 * sprite->columns;
	if (reader.pixels)
		reader.bytes = (const uint8_t *)pixman_image_get_data(reader.pixels);
	else
		canvas->incomplete = true;
	return reader;
}

void sprite_close(struct sprite_reader *reader)
{
	if (reader->frames)
		frame_cache_destroy(atomic_exchange(&reader->sprite->frames, reader->frames));
	if (!reader->pixels)
		return;
	pthread_mutex_lock(&reader->sprite->cache->lock);
	pixman_image_unref(reader->pixels);
	pthread_mutex_unlock(&reader->sprite->cache->lock);
}

/* The first pixel of an area of the sprite. The stride is in bytes. */
static const uint8_t *find_area(const struct sprite_reader *reader, struct tile_box area,
				ptrdiff_t *stride)
{
	*stride = reader->stride;
	if (!reader->frames)
		return reader->bytes + area.top * reader->stride + 4 * area.left;

	const uint32_t *pixels = frame_cache_read(reader->frames, reader->frame, area, stride);
	*stride *= 4;
	return (const uint8_t *)pixels;
}

bool sprite_read_tile(const struct sprite_reader *reader, const struct canvas *canvas,
		      const struct tile *tile, uint32_t pixels[TILE_AREA])
{
	const struct sprite *sprite = reader->sprite;
	int x = tile->column * TILE_WIDTH - reader->left;
	int y = tile->row * TILE_HEIGHT - reader->top;

	if (sprite && sprite->stamps)
		return stamps_read_tile(sprite->stamps, x, y, pixels);
	if (!sprite || (!reader->bytes && !reader->frames))
		return false;

	struct tile_box part =
		tile_box_common((struct tile_box){0, 0, TILE_WIDTH, TILE_HEIGHT},
				(struct tile_box){-x, -y, sprite->columns - x, sprite->rows - y});
	if (tile_box_empty(part))
		return false;

	ptrdiff_t stride;
	const uint8_t *source = find_area(
		reader,
		(struct tile_box){x + part.left, y + part.top, x + part.right, y + part.bottom},
		&stride);
	if ((part.right - part.left) * (part.bottom - part.top) == TILE_AREA) {
		for (int row = 0; row < TILE_HEIGHT; row++, source += stride)
			memcpy(&pixels[row * TILE_WIDTH], source, sizeof(uint32_t[TILE_WIDTH]));
	} else {
		memset(pixels, 0, sizeof(uint32_t[TILE_AREA]));
		for (int row = part.top; row < part.bottom; row++, source += stride)
			memcpy(&pixels[row * TILE_WIDTH + part.left], source,
			       (size_t)(part.right - part.left) * sizeof(*pixels));
	}
	if (!reader->pixels && !reader->frames)
		canvas->kernels->premultiply(pixels);
	return true;
}

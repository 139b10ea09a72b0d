#include "daemon/render/sprites/sprites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"
#include "daemon/render/raster/picture.h"
#include "daemon/render/text/typesetter.h"

#define BUCKETS 256
#define BUDGET_BYTES ((size_t)48 << 20)

struct sprites {
	struct sprite *buckets[BUCKETS];
	size_t count;
	size_t bytes;
	uint64_t round;
	uintptr_t last_serial;
	struct typesetter *typesetter;
	bool typesetting;
	struct sprite *awaited; /* the label that it is working on, unless that has gone */
	int64_t patience_ns;
};

struct sprites *sprites_create(void)
{
	struct sprites *sprites = memory_new(sizeof(*sprites));

	sprites->typesetter = typesetter_create();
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

void sprites_sweep(struct sprites *sprites)
{
	for (size_t i = 0; i < BUCKETS && sprites->count > 0; i++) {
		for (struct sprite **link = &sprites->buckets[i]; *link;) {
			struct sprite *sprite = *link;

			if (sprite->used_in == sprites->round) {
				link = &sprite->next;
				continue;
			}
			*link = sprite->next;
			sprites->count--;
			if (sprites->awaited == sprite)
				sprites->awaited = NULL;
			drop_pixels(sprite);
			free(sprite);
		}
	}
	sprites->round++;
}

void sprites_destroy(struct sprites *sprites)
{
	if (!sprites)
		return;
	sprites->round++;
	sprites_sweep(sprites);
	typesetter_destroy(sprites->typesetter);
	free(sprites);
}

static void keep_within_budget(struct sprites *sprites)
{
	for (size_t i = 0; i < BUCKETS && sprites->bytes > BUDGET_BYTES; i++)
		for (struct sprite *sprite = sprites->buckets[i]; sprite; sprite = sprite->next)
			drop_pixels(sprite);
}

/* Takes over `source`. */
static void set_pixels(struct sprite *sprite, pixman_image_t *source)
{
	struct sprites *sprites = sprite->sprites;
	struct sprite_key key = sprite->key;
	float width = (float)pixman_image_get_width(source);
	float height = (float)pixman_image_get_height(source);
	float zoom = lesser(key.limit.x / width, key.limit.y / height);
	if (!sprite->image)
		zoom = lesser(zoom, 1);
	sprite->size = (struct spot){width * zoom, height * zoom};
	keep_within_budget(sprites);
	sprite->pixels = picture_scale(source, int_max((int)lroundf(width * zoom * key.scale.x), 1),
				       int_max((int)lroundf(height * zoom * key.scale.y), 1));
	sprites->bytes += bytes_of(sprite->pixels);
	pixman_image_unref(source);
}

static void collect_label(struct sprites *sprites, int64_t *patience_ns)
{
	pixman_image_t *picture = NULL;

	if (!sprites->typesetting ||
	    !typesetter_collect(sprites->typesetter, patience_ns, &picture))
		return;
	if (sprites->awaited)
		sprites->awaited->pending = false;
	if (picture && sprites->awaited)
		set_pixels(sprites->awaited, picture);
	else if (picture)
		pixman_image_unref(picture);
	sprites->typesetting = false;
	sprites->awaited = NULL;
}

/* A label that was late once is slow, and holds up no second frame. */
static void make_label(struct sprite *sprite, int64_t *patience_ns)
{
	struct sprites *sprites = sprite->sprites;

	collect_label(sprites, &(int64_t){*patience_ns == NEVER ? NEVER : 0});
	if (!sprite->pending || sprites->typesetting)
		return;
	typesetter_start(sprites->typesetter, sprite->text, (int)sprite->key.font_size);
	sprites->typesetting = true;
	sprites->awaited = sprite;
	collect_label(sprites, patience_ns);
}

void sprites_set_patience(struct sprites *sprites, int64_t patience_ns)
{
	sprites->patience_ns = patience_ns;
}

static struct sprite **bucket_of(struct sprites *sprites, const struct sprite_key *key,
				 const char *text)
{
	uint64_t hash = key->image_serial * 31 + (uint64_t)key->limit.x;

	for (; *text; text++)
		hash = hash * 31 + (unsigned char)*text;
	return &sprites->buckets[hash % BUCKETS];
}

static bool same_key(const struct sprite_key *a, const struct sprite_key *b)
{
	return a->image_serial == b->image_serial && a->font_size == b->font_size &&
	       a->scale.x == b->scale.x && a->scale.y == b->scale.y && a->limit.x == b->limit.x &&
	       a->limit.y == b->limit.y;
}

static struct sprite *look_up(struct sprites *sprites, const struct sprite_key *key,
			      const char *text, const struct image *image)
{
	struct sprite **bucket = bucket_of(sprites, key, text);
	struct sprite *sprite = *bucket;

	while (sprite && !(same_key(&sprite->key, key) && strcmp(sprite->text, text) == 0))
		sprite = sprite->next;
	if (!sprite) {
		size_t size = strlen(text) + 1;

		sprite = memory_new(sizeof(*sprite) + size);
		sprite->serial = ++sprites->last_serial;
		sprite->sprites = sprites;
		sprite->key = *key;
		memcpy(sprite->text, text, size);
		sprite->next = *bucket;
		*bucket = sprite;
		sprites->count++;
		sprite->pending = !image;
	}
	sprite->image = image;
	sprite->used_in = sprites->round;
	return sprite;
}

struct sprite *sprites_icon(struct sprites *sprites, const struct image *image, struct spot limit,
			    struct spot scale)
{
	return look_up(sprites, &(struct sprite_key){image->object.serial, scale, limit, 0}, "",
		       image);
}

struct sprite *sprites_label(struct sprites *sprites, const char *text, int font_size,
			     struct spot limit, struct spot scale)
{
	struct sprite *sprite =
		look_up(sprites, &(struct sprite_key){0, scale, limit, font_size}, text, NULL);

	if (sprite->pending)
		make_label(sprite, &sprites->patience_ns);
	return sprite;
}

bool sprite_read_tile(struct sprite *sprite, const struct canvas *canvas, struct spot center,
		      const struct tile *tile, uint32_t pixels[TILE_AREA])
{
	if (!sprite->pixels && sprite->image) {
		set_pixels(sprite, picture_from_rgba(sprite->image->rgba, sprite->image->width,
						     sprite->image->height));
	} else if (!sprite->pixels) {
		sprite->pending = true;
		make_label(sprite, &(int64_t){NEVER});
	}
	if (!sprite->pixels)
		return false;

	int width = pixman_image_get_width(sprite->pixels);
	int height = pixman_image_get_height(sprite->pixels);
	float left = floorf(center.x * canvas->scale.x - (float)width / 2 + 0.5F);
	float top = floorf(center.y * canvas->scale.y - (float)height / 2 + 0.5F);
	int x = tile->column * TILE_WIDTH - (int)between(left, -1e6F, 1e6F);
	int y = tile->row * TILE_HEIGHT - (int)between(top, -1e6F, 1e6F);
	struct tile_box part = tile_box_common((struct tile_box){0, 0, TILE_WIDTH, TILE_HEIGHT},
					       (struct tile_box){-x, -y, width - x, height - y});
	if (tile_box_empty(part))
		return false;

	const uint32_t *source = pixman_image_get_data(sprite->pixels);
	memset(pixels, 0, sizeof(uint32_t[TILE_AREA]));
	for (int row = part.top; row < part.bottom; row++)
		memcpy(&pixels[row * TILE_WIDTH + part.left],
		       &source[(y + row) * width + x + part.left],
		       (size_t)(part.right - part.left) * sizeof(*pixels));
	return true;
}

#include "daemon/render/sprites/sprites.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "common/clock.h"
#include "daemon/memory.h"
#include "daemon/render/sprites/job-thread.h"
#include "daemon/render/text/fonts.h"

#define BUCKETS 4093
#define CACHE_BYTES ((size_t)48 << 20) /* at most; and two pictures as large as the screen */
#define CACHE_SHARE_OF_BUDGET 8
#define QUICK_PIXELS (512 * 512) /* a scaling this small is left to whoever paints it */
#define PIXEL_ART_SIDE 32
#define ICON_SUBJECTS (UINT64_C(1) << 63)

struct slot {
	struct slot *next; /* in its bucket */
	struct slot_key {
		uint64_t subject;
		struct spot variant;
		struct spot scale;
	} key;
	LIST_ENTRY(slot) link;
	uint64_t used_in;
	struct sprite *shown;
	struct sprite *coming; /* the job's */
	struct job job;
};

struct sprites {
	struct slot *buckets[BUCKETS];
	LIST_HEAD(, slot) slots;
	struct pixel_cache cache;
	struct sprite *nothing;
	uint64_t round;
	uintptr_t last_serial;
	bool borrowed;

	struct sprite_list *list;
	struct spot scale;
	int64_t patience_ns;

	struct job_thread *typesetter; /* two, so that slow fonts hold up no picture */
	struct job_thread *scaler;
	struct job font_loading;
	void (*ready)(void *data);
	void *ready_data;
};

void sprite_list_clear(struct sprite_list *list)
{
	while (list->count > 0)
		sprite_release(list->items[--list->count]);
	list->late = 0;
}

void sprite_list_finish(struct sprite_list *list)
{
	sprite_list_clear(list);
	free(list->items);
	*list = (struct sprite_list){0};
}

static void load_fonts(void *data)
{
	fonts_load();
}

static void announce(void *data)
{
	const struct sprites *sprites = data;

	if (sprites->ready)
		sprites->ready(sprites->ready_data);
}

void sprites_set_listener(struct sprites *sprites, void (*ready)(void *data), void *data)
{
	sprites->ready = ready;
	sprites->ready_data = data;
}

struct sprites *sprites_create(void)
{
	struct sprites *sprites = memory_new(sizeof(*sprites));

	pthread_mutex_init(&sprites->cache.lock, NULL);
	TAILQ_INIT(&sprites->cache.by_age);
	sprites->nothing = sprite_create(&sprites->cache, 0, &(struct sprite_content){0});
	sprites->typesetter = job_thread_create("oozed-words", announce, sprites);
	sprites->scaler = job_thread_create("oozed-pictures", announce, sprites);
	sprites->font_loading.run = load_fonts;
	return sprites;
}

bool sprites_load_fonts(struct sprites *sprites)
{
	if (!sprites->font_loading.unfinished && !fonts_are_loaded())
		job_thread_add(sprites->typesetter, &sprites->font_loading);
	return fonts_are_loaded();
}

bool sprites_are_loading_fonts(const struct sprites *sprites)
{
	return !fonts_are_loaded() && !job_thread_is_idle(sprites->typesetter);
}

/* All of a subject's are in one bucket, but for an icon's, which can have thousands of sizes. */
static struct slot **bucket_of(struct sprites *sprites, uint64_t subject, struct spot variant)
{
	if (subject & ICON_SUBJECTS)
		subject += (uint64_t)(variant.x * 4099 + variant.y * 17);
	return &sprites->buckets[subject % BUCKETS];
}

static void destroy_slot(struct sprites *sprites, struct slot *slot)
{
	struct slot **link = bucket_of(sprites, slot->key.subject, slot->key.variant);

	while (*link != slot)
		link = &(*link)->next;
	*link = slot->next;
	LIST_REMOVE(slot, link);
	sprite_release(slot->shown);
	sprite_release(slot->coming);
	free(slot);
}

void sprites_destroy(struct sprites *sprites)
{
	if (!sprites)
		return;
	job_thread_destroy(sprites->typesetter);
	job_thread_destroy(sprites->scaler);
	for (struct slot *slot = LIST_FIRST(&sprites->slots), *next; slot; slot = next) {
		next = LIST_NEXT(slot, link);
		destroy_slot(sprites, slot);
	}
	sprite_release(sprites->nothing);
	pthread_mutex_destroy(&sprites->cache.lock);
	free(sprites);
}

static struct job_thread *worker_for(const struct sprites *sprites, const struct sprite *sprite)
{
	return sprite->content.words ? sprites->typesetter : sprites->scaler;
}

static bool has_current_scale(const struct sprites *sprites, const struct slot *slot)
{
	return slot->key.scale.x == sprites->scale.x && slot->key.scale.y == sprites->scale.y;
}

void sprites_begin_frame(struct sprites *sprites)
{
	sprites->round++;
}

/* The round before a frame's is that of the questions and snapshots since the last frame. */
static bool is_needed_elsewhere(struct sprites *sprites, struct slot *slot)
{
	return slot->used_in == sprites->round - 1 ||
	       (sprites->borrowed && !has_current_scale(sprites, slot)) ||
	       (slot->coming &&
		!job_thread_withdraw(worker_for(sprites, slot->coming), &slot->job));
}

bool sprites_sweep(struct sprites *sprites)
{
	bool spared = false;

	for (struct slot *slot = LIST_FIRST(&sprites->slots), *next; slot; slot = next) {
		next = LIST_NEXT(slot, link);
		if (slot->used_in == sprites->round)
			continue;
		if (is_needed_elsewhere(sprites, slot))
			spared = true;
		else
			destroy_slot(sprites, slot);
	}
	sprites->round++;
	return spared;
}

void sprites_keep(struct sprites *sprites, uint64_t subject)
{
	for (struct slot *slot = *bucket_of(sprites, subject, (struct spot){0}); slot;
	     slot = slot->next)
		if (slot->key.subject == subject && has_current_scale(sprites, slot))
			slot->used_in = sprites->round;
}

bool sprites_borrow(struct sprites *sprites)
{
	bool were_free = !sprites->borrowed;

	sprites->borrowed = true;
	return were_free;
}

void sprites_give_back(struct sprites *sprites)
{
	sprites->borrowed = false;
}

bool sprites_are_at_hand(struct sprites *sprites, const struct sprite_list *list)
{
	if (list->count > 0 && (sprites->borrowed || !job_thread_is_idle(sprites->typesetter) ||
				!job_thread_is_idle(sprites->scaler)))
		return false;
	for (size_t i = 0; i < list->count; i++)
		if (!sprite_has_pixels(list->items[i]))
			return false;
	return true;
}

void sprites_begin(struct sprites *sprites, struct sprite_list *list, const struct screen *screen,
		   int64_t patience_ns)
{
	sprite_list_clear(list);
	sprites->list = list;
	sprites->scale = (struct spot){(float)screen->columns / (float)screen->width,
				       (float)screen->rows / (float)screen->height};
	sprites->patience_ns = patience_ns;
	sprites->cache.budget =
		MIN(CACHE_BYTES, memory_budget() / CACHE_SHARE_OF_BUDGET) +
		MIN((size_t)screen->columns * (size_t)screen->rows * 4, memory_budget() / 4) * 2;
}

static struct slot *find_slot(struct sprites *sprites, uint64_t subject, struct spot variant)
{
	struct slot **bucket = bucket_of(sprites, subject, variant);
	struct slot *slot = *bucket;

	while (slot && !(slot->key.subject == subject && slot->key.variant.x == variant.x &&
			 slot->key.variant.y == variant.y && has_current_scale(sprites, slot)))
		slot = slot->next;
	if (slot)
		return slot;
	slot = memory_new(sizeof(*slot));
	slot->key = (struct slot_key){subject, variant, sprites->scale};
	slot->next = *bucket;
	*bucket = slot;
	LIST_INSERT_HEAD(&sprites->slots, slot, link);
	return slot;
}

static void show(struct slot *slot, struct sprite *sprite)
{
	sprite_release(slot->shown);
	slot->shown = sprite;
}

/* Even an outdated result is nearer to what is wanted than the last one. */
static void collect(struct sprites *sprites, struct slot *slot, bool patiently)
{
	int64_t *patience_ns =
		patiently || sprites->patience_ns == NEVER ? &sprites->patience_ns : &(int64_t){0};

	if (slot->coming &&
	    job_thread_wait(worker_for(sprites, slot->coming), &slot->job, patience_ns)) {
		show(slot, slot->coming);
		slot->coming = NULL;
	}
}

static void prepare(void *sprite)
{
	sprite_prepare(sprite);
}

static bool is_quick(struct sprite *sprite)
{
	struct spot part = box_size(sprite->content.scaling.part);

	return !sprite->content.words &&
	       (sprite->content.source.animation || sprite_has_pixels(sprite) ||
		(part.x * part.y <= QUICK_PIXELS &&
		 sprite->columns * sprite->rows <= QUICK_PIXELS));
}

/* A worker that is still busy with something else is slow, and holds up no second frame. */
static void order(struct sprites *sprites, struct slot *slot, const struct sprite_content *content)
{
	struct sprite *sprite = sprite_create(&sprites->cache, ++sprites->last_serial, content);

	if (is_quick(sprite)) {
		show(slot, sprite);
		return;
	}

	bool was_idle = job_thread_is_idle(worker_for(sprites, sprite));
	slot->coming = sprite;
	slot->job.run = prepare;
	slot->job.data = sprite;
	job_thread_add(worker_for(sprites, sprite), &slot->job);
	collect(sprites, slot, was_idle);
}

static struct sprite *look_up(struct sprites *sprites, uint64_t subject, struct spot variant,
			      const struct sprite_content *content)
{
	struct sprite_list *list = sprites->list;
	struct slot *slot = find_slot(sprites, subject, variant);

	slot->used_in = sprites->round;
	collect(sprites, slot, false);
	if (!slot->coming && !(slot->shown && sprite_shows(slot->shown, content)))
		order(sprites, slot, content);
	list->late += slot->coming != NULL;
	if (!slot->shown)
		return sprites->nothing;
	list->items = memory_reserve(list->items, &list->capacity, list->count + 1, sizeof(void *));
	return list->items[list->count++] = sprite_hold(slot->shown);
}

struct sprite *sprites_words(struct sprites *sprites, uint64_t subject, float variant,
			     struct block_style style, const char *words)
{
	style.scale = sprites->scale;
	style.generation = fonts_generation();
	return look_up(sprites, subject, (struct spot){variant, 0},
		       &(struct sprite_content){.words = words, .style = style});
}

struct sprite *sprites_picture(struct sprites *sprites, uint64_t subject, float variant,
			       const struct sprite_source *source, const struct scaling *scaling)
{
	return look_up(sprites, subject, (struct spot){variant, 0},
		       &(struct sprite_content){.source = *source, .scaling = *scaling});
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

	return look_up(sprites, ICON_SUBJECTS | source->serial, limit,
		       &(struct sprite_content){.source = *source, .scaling = scaling});
}

#include "daemon/render/figures/figures.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"

/* A figure that has moved farther up the list than this is just erased and drawn afresh. */
#define LOOK_AHEAD 64

void figures_finish(struct figures *figures)
{
	free(figures->entries);
	free(figures->bytes);
	*figures = (struct figures){0};
}

void figures_clear(struct figures *figures)
{
	figures->count = 0;
	figures->used = 0;
}

void *figures_grow(struct figures *figures, size_t extra)
{
	struct figure_entry *entry = &figures->entries[figures->count - 1];

	entry->size += extra;
	figures->used = entry->offset + entry->size;
	if (figures->used > figures->room)
		figures->bytes = memory_reserve(figures->bytes, &figures->room, figures->used, 1);
	return figures->bytes + entry->offset;
}

void *figures_add(struct figures *figures, const struct figure_kind *kind, size_t size)
{
	size_t offset = (figures->used + 7) / 8 * 8;

	figures->entries = memory_reserve(figures->entries, &figures->capacity, figures->count + 1,
					  sizeof(*figures->entries));
	figures->entries[figures->count++] = (struct figure_entry){
		kind, figures->next_key++, offset, 0, figures->opacity, figures->clip};
	return memset(figures_grow(figures, size), 0, size);
}

static const void *figure_at(const struct figures *figures, size_t index)
{
	return figures->bytes + figures->entries[index].offset;
}

static size_t find(const struct figures *figures, size_t first, const struct figure_entry *wanted)
{
	for (size_t i = first; i < figures->count && i < first + LOOK_AHEAD; i++)
		if (figures->entries[i].key == wanted->key &&
		    figures->entries[i].kind == wanted->kind &&
		    figures->entries[i].opacity == wanted->opacity &&
		    box_holds(figures->entries[i].clip, wanted->clip) &&
		    box_holds(wanted->clip, figures->entries[i].clip))
			return i;
	return SIZE_MAX;
}

static void mark_gone(struct canvas *canvas, const struct figures *before, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++)
		before->entries[i].kind->mark(canvas, figure_at(before, i), NULL);
}

/* Figures are paired in order only, so two that change places are redrawn. */
void figures_mark(struct canvas *canvas, const struct figures *before, const struct figures *after)
{
	size_t unpaired = 0;

	for (size_t i = 0; i < after->count && !canvas->abandoned; i++) {
		const struct figure_entry *entry = &after->entries[i];
		size_t former = find(before, unpaired, entry);

		if (former == SIZE_MAX) {
			entry->kind->mark(canvas, NULL, figure_at(after, i));
			continue;
		}
		mark_gone(canvas, before, unpaired, former);
		unpaired = former + 1;
		if (before->entries[former].size != entry->size ||
		    memcmp(figure_at(before, former), figure_at(after, i), entry->size) != 0)
			entry->kind->mark(canvas, figure_at(before, former), figure_at(after, i));
	}
	mark_gone(canvas, before, unpaired, before->count);
}

static struct box bounds_at(const struct figures *figures, size_t index)
{
	return figures->entries[index].kind->bounds(figure_at(figures, index));
}

/* Paints the figures of one subject, and returns the index after them. */
static size_t paint_subject(struct canvas *canvas, const struct figures *figures, size_t first)
{
	const struct figure_entry *entries = figures->entries;
	bool may_need_layer =
		entries[first].opacity < 255 || !box_holds(entries[first].clip, BOX_EVERYWHERE);
	struct box bounds = may_need_layer ? bounds_at(figures, first) : (struct box){0};
	size_t end = first + 1;

	for (; may_need_layer && end < figures->count &&
	       entries[end].key >> 16 == entries[first].key >> 16;
	     end++)
		bounds = box_union(bounds, bounds_at(figures, end));

	bool on_layer = entries[first].opacity < 255 || !box_holds(entries[first].clip, bounds);
	if (on_layer)
		canvas_begin_layer(canvas);
	for (size_t i = first; i < end; i++)
		entries[i].kind->paint(canvas, figure_at(figures, i));
	if (on_layer)
		canvas_end_layer(canvas, bounds, entries[first].opacity, entries[first].clip);
	return end;
}

size_t figures_count_tiles(const struct canvas *canvas, const struct figures *figures, size_t most)
{
	size_t marked = tile_set_count(&canvas->marked);
	size_t total = 0;

	if (marked * figures->count <= most)
		return marked * figures->count;
	for (size_t i = 0; i < figures->count && total <= most; i++) {
		struct tile_box box = canvas_walk(canvas, bounds_at(figures, i)).box;
		size_t area = (size_t)(box.right - box.left) * (size_t)(box.bottom - box.top);

		total += area < marked ? area : marked;
	}
	return total;
}

void figures_paint(struct canvas *canvas, const struct figures *figures)
{
	if (tile_box_empty(canvas->marked.bounds))
		return;
	for (size_t i = 0; i < figures->count && !canvas->abandoned;)
		i = paint_subject(canvas, figures, i);
}

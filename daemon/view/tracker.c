#include "daemon/view/tracker.h"

#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/scene/widget/presence.h"

/* With more entries of one kind than this, what is removed goes without its fade. */
#define ENTRIES_MAX (LIMIT_WIDGETS + 1024)

/* What one layout may spend on filling in the clocks and {time}s of draw clients. */
#define FILLING_NS (5 * NS_PER_MS)

/* A modal that is deeper in panels than this lets no other pressable show. */
#define MODAL_DEPTH_MAX 16

struct entry {
	struct object key;
	struct placed placed;

	/* As the scene has it now. */
	uint64_t seen_in;  /* the last update that found it there */
	bool on;           /* whatever its panel does */
	int64_t switch_ns; /* when time alone may next change `on` */
	int64_t change_ns; /* the same for anything that it shows */
	struct timer_view timer_view;
	bool reserved; /* a timer that no draw client may change */

	uint64_t present_in; /* the last update that had it on the screen */
	uint64_t listed_in;
	bool fades; /* by itself, or with its panel */
	struct entry *first_child;
	struct entry *next_sibling;

	struct buffer words; /* a text's as they were filled in, or a timer's label */
	uint64_t words_version;
	int64_t words_until_ns;
	struct object *copy; /* while it is present and fades */
	uint64_t copy_revision;
	struct image image_copy;
	size_t charged_bytes;
};

struct tracker {
	struct object_table entries[PLACED_KIND_COUNT];
	struct placed_list outermost;
	struct placed_list contained;
	struct placed_list removed;
	struct placed_list siblings;
	uint64_t update;

	/* Of the update in progress. */
	const struct scene *scene;
	const struct layout_query *query;
	struct view_layout *layout;
	int64_t filling_ns;
	bool under_modal;
};

static struct entry *entry_of(const struct placed *placed)
{
	return (void *)((char *)placed - offsetof(struct entry, placed));
}

static void drop_copy(struct entry *entry)
{
	free(entry->copy);
	image_release_rgba(entry->image_copy.rgba);
	entry->copy = NULL;
	entry->image_copy.rgba = NULL;
}

static void finish_entry(void *object)
{
	struct entry *entry = object;

	drop_copy(entry);
	buffer_finish(&entry->words);
	memory_refund(entry->charged_bytes);
}

struct tracker *tracker_create(void)
{
	static const struct object_type type = {"entry", sizeof(struct entry), SIZE_MAX,
						.finish = finish_entry};
	struct tracker *tracker = memory_new(sizeof(*tracker));

	for (size_t i = 0; i < PLACED_KIND_COUNT; i++)
		object_table_init(&tracker->entries[i], &type, NULL);
	tracker->update = 1;
	return tracker;
}

void tracker_destroy(struct tracker *tracker)
{
	for (size_t i = 0; i < PLACED_KIND_COUNT; i++)
		object_table_finish(&tracker->entries[i]);
	free(tracker->outermost.items);
	free(tracker->contained.items);
	free(tracker->removed.items);
	free(tracker->siblings.items);
	free(tracker);
}

struct placed *tracker_find(const struct tracker *tracker, enum placed_kind kind, const char *name)
{
	struct entry *entry = object_table_find(&tracker->entries[kind], name);

	return entry ? &entry->placed : NULL;
}

static const struct object_table *table_of(const struct scene *scene, enum placed_kind kind)
{
	return kind == PLACED_TIMER ? timers_table(scene)
				    : widgets_table(scene, (enum widget_kind)kind);
}

static const struct object *next_object(const struct scene *scene, enum placed_kind kind,
					const struct object *previous)
{
	if (kind == PLACED_TIMER)
		return (const void *)timers_next_drawn(scene, (const struct timer *)previous);
	return previous ? object_table_next(previous) : object_table_first(table_of(scene, kind));
}

static void point_at(struct placed *placed, const struct object *object)
{
	const struct widget *widget = (const struct widget *)object;

	placed->object = object;
	placed->parent = NULL;
	placed->is_orphan = placed->is_here = false;
	if (placed->kind == PLACED_TIMER)
		placed->options = &((const struct timer *)object)->options;
	if (placed->kind == PLACED_GAUGE)
		placed->options = &((const struct gauge_widget *)object)->options;
	placed->placement =
		placed->options ? &placed->options->placement : widget_placement(widget);
	placed->plain = placed->options ? placed->options->plain : widget->plain;
	placed->protected =
		entry_of(placed)->reserved || object->protected ||
		(placed->options && (placed->options->persist || placed->options->protected));
}

static void read_object(const struct scene *scene, struct entry *entry)
{
	struct placed *placed = &entry->placed;
	const struct timer *timer =
		placed->kind == PLACED_TIMER ? (const void *)placed->object : NULL;

	entry->switch_ns = NEVER;
	entry->on = presence_is_on(scene, placed->placement, timer, &entry->switch_ns);
	entry->change_ns = entry->switch_ns;
	if (timer) {
		entry->timer_view = timer_view(timer, scene->now_ns);
		if (entry->on)
			lower_time(&entry->change_ns, entry->timer_view.next_change_ns);
		entry->on &= entry->timer_view.shown;
		lower_time(&entry->switch_ns, presence_timer_switch_ns(timer, &entry->timer_view));
	} else {
		lower_time(&entry->switch_ns, ((const struct widget *)placed->object)->end_ns);
	}
	if (placed->kind == PLACED_PICTURE)
		placed->image = picture_image(scene, (const struct picture_widget *)placed->object);
}

static void read_objects(struct tracker *tracker, enum placed_kind kind)
{
	struct object_table *entries = &tracker->entries[kind];
	struct entry *entry = object_table_first(entries);

	/* Both are in order of name, so the next entry is usually the right one. */
	for (const struct object *object = NULL;
	     (object = next_object(tracker->scene, kind, object));
	     entry = object_table_next(entry)) {
		if (!entry || entry->placed.serial != object->serial) {
			entry = object_table_find(entries, object->name);
			entry = entry ? entry
				      : memory_check(
						object_table_insert(entries, object->name, NULL));
			entry->placed.kind = kind;
			entry->placed.serial = object->serial;
			entry->placed.presses = 0;
			entry->reserved = kind == PLACED_TIMER &&
					  timers_reserve(tracker->scene, object->name);
			entry->placed.space = spaces_transform(tracker->scene, "");
		}
		entry->seen_in = tracker->update;
		point_at(&entry->placed, object);
		read_object(tracker->scene, entry);
	}
}

/* Turns to the copy of an object that has left the scene. False if there is nothing to fade. */
static bool outlive_object(struct tracker *tracker, struct entry *entry)
{
	struct object_table *entries = &tracker->entries[entry->placed.kind];

	if (!entry->copy || entry->present_in + 1 != tracker->update ||
	    entries->count > ENTRIES_MAX) {
		object_table_remove(entries, entry);
		return false;
	}
	point_at(&entry->placed, entry->copy);
	entry->placed.image = entry->image_copy.rgba ? &entry->image_copy : NULL;
	entry->on = false;
	entry->switch_ns = entry->change_ns = NEVER;
	placed_list_add(&tracker->removed, &entry->placed);
	return true;
}

static bool is_persistent(const struct placed *placed)
{
	return placed->options && placed->options->persist;
}

/*
 * A draw client can neither hold a protected object in a box of its own, nor push it about inside
 * another. The credit stands alone, rather than go missing with its box.
 */
static void find_parents(struct tracker *tracker)
{
	struct placed_list *contained = &tracker->contained;
	size_t count = contained->count;

	contained->count = 0;
	for (size_t i = 0; i < count; i++) {
		struct placed *placed = contained->items[i];
		struct placed *box = tracker_find(tracker, PLACED_BOX, placed->placement->in);

		placed->parent =
			box && placed->protected && box->object->by_draw_client ? NULL : box;
		placed->is_orphan = !placed->parent && !is_persistent(placed);
		placed_list_add(placed->parent ? contained : &tracker->outermost, placed);
	}
	for (size_t i = 0; i < contained->count; i++)
		for (struct placed *inner = contained->items[i];
		     inner->protected && inner->parent && !inner->parent->protected;
		     inner = inner->parent)
			inner->parent->protected = true;
}

/* Unless it names one, an object is on the screen of the pointer that it follows, or of its space.
 */
static int screen_of(const struct scene *scene, const struct placement *placement)
{
	const struct pointer *pointer = *placement->follow && !*placement->screen
						? pointers_find(scene, placement->follow)
						: NULL;

	return pointer ? spaces_find_screen(scene, pointer->look.space, pointer->look.screen)
		       : spaces_find_screen(scene, placement->space, placement->screen);
}

/* What has lost its screen is the main one's, which shows it only if it is the credit. */
static void keep_own_screen(struct tracker *tracker)
{
	struct placed_list *outermost = &tracker->outermost;
	size_t count = outermost->count;

	outermost->count = 0;
	for (size_t i = 0; i < count; i++) {
		struct placed *placed = outermost->items[i];
		int screen = screen_of(tracker->scene, placed->placement);

		placed->is_orphan |= screen < 0 && !is_persistent(placed);
		if ((screen < 0 ? 0 : (size_t)screen) == tracker->scene->screen_index)
			placed_list_add(outermost, placed);
	}
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* At one z, from the bottom. A panel goes above the bezels and veils that it is meant to cover. */
static int layer_of(const struct placed *placed)
{
	static const int layers[] = {[PLACED_BOX] = 0,
				     [PLACED_PICTURE] = 1,
				     [PLACED_GAUGE] = 2,
				     [PLACED_TIMER] = 3,
				     [PLACED_TEXT] = 5};

	return entry_of(placed)->first_child ? 4 : layers[placed->kind];
}

static int by_height(const struct placed *a, const struct placed *b)
{
	if (a->placement->z != b->placement->z)
		return COMPARE(a->placement->z, b->placement->z);
	if (layer_of(a) != layer_of(b))
		return layer_of(a) - layer_of(b);
	return strcmp(a->object->name, b->object->name);
}

/* The configuration's objects count as made first, in the order of their sections. */
static int by_order(const struct placed *a, const struct placed *b)
{
	if (a->placement->order != b->placement->order)
		return COMPARE(a->placement->order, b->placement->order);
	if (a->object->section_number != b->object->section_number)
		return COMPARE(a->object->section_number - 1, b->object->section_number - 1);
	return COMPARE(a->serial, b->serial);
}

static void build_tree(struct tracker *tracker)
{
	static const enum placed_kind kinds[] = {PLACED_BOX, PLACED_PICTURE, PLACED_GAUGE,
						 PLACED_TIMER, PLACED_TEXT};

	tracker->outermost.count = tracker->contained.count = tracker->removed.count = 0;
	for (size_t i = 0; i < ARRAY_LENGTH(kinds); i++) {
		read_objects(tracker, kinds[i]);
		FOR_EACH_OBJECT(struct entry, entry, &tracker->entries[kinds[i]]) {
			entry->first_child = NULL;
			if (entry->seen_in == tracker->update || outlive_object(tracker, entry))
				placed_list_add(*entry->placed.placement->in ? &tracker->contained
									     : &tracker->outermost,
						&entry->placed);
		}
	}
	find_parents(tracker);
	keep_own_screen(tracker);
	for (size_t i = tracker->contained.count; i-- > 0;) {
		struct entry *entry = entry_of(tracker->contained.items[i]);
		struct entry *parent = entry_of(entry->placed.parent);

		entry->next_sibling = parent->first_child;
		parent->first_child = entry;
	}
	placed_list_sort(&tracker->outermost, by_height);
}

/* Known before any fade moves, since it decides whether what is pressable may show. */
static bool has_modal(const struct placed_list *list)
{
	for (size_t i = 0; i < list->count; i++) {
		const struct placed *placed =
			list->items[i]->placement->modal ? list->items[i] : NULL;

		for (int depth = 0; placed && depth < MODAL_DEPTH_MAX && entry_of(placed)->on;
		     depth++, placed = placed->parent)
			if (!placed->parent && !placed->is_orphan)
				return true;
	}
	return false;
}

/* The contents of a panel that is fading out stay as they were. */
static void advance(struct tracker *tracker, struct entry *entry)
{
	struct placed *placed = &entry->placed;
	const struct placed *parent = placed->parent;
	struct motion *motion = &placed->motion;
	int64_t now_ns = tracker->scene->now_ns;
	bool barred = placed->is_orphan || (placed->kind == PLACED_PICTURE && !placed->image) ||
		      (parent && parent->protected && placed->object->by_draw_client);
	bool continues = entry->present_in + 1 == tracker->update;

	placed->advice = presence_unkept_advice(tracker->scene, placed->object, placed->placement,
						tracker->under_modal);
	if (tracker->scene->screen_index > 0 && placed->placement->pressable == PRESSABLE_YES)
		placed->advice = "only the main screen takes presses; use screen=main";
	entry->on &= !placed->advice;
	if (!continues || barred || (parent && !parent->present))
		motion_stop(motion);
	if (barred || (parent && !parent->shown))
		motion_hold(motion, now_ns);
	else
		motion_advance(motion, placed->placement, entry->on, now_ns);
	motion->switch_ns = entry->switch_ns;
	motion->glide_ns = continues ? placed->placement->glide_ns : 0;

	placed->present = motion_is_present(motion);
	placed->shown = placed->present && entry->on && (!parent || parent->shown);
	placed->takes_room =
		placed->present || (parent && !parent->present && entry->on && !barred);
	placed->opacity =
		motion_opacity(motion, placed->placement) * (parent ? parent->opacity : 1);
	entry->fades = placed->placement->fade_ns > 0 || (parent && entry_of(parent)->fades);
	if (placed->present)
		entry->present_in = tracker->update;
	if (!parent || parent->shown)
		lower_time(&tracker->layout->next_change_ns, entry->change_ns);
	lower_time(&tracker->layout->next_change_ns, motion_next_change_ns(motion));
}

/* Thousands of long clocks take more than a frame, so some of them wait for the next. */
static void fill_in_words(struct tracker *tracker, struct entry *entry,
			  const struct text_widget *text)
{
	const struct scene *scene = tracker->scene;
	uint64_t version = table_of(scene, PLACED_TEXT)->revision + timers_table(scene)->revision +
			   ((uint64_t)(scene->date_offset_ns / NS_PER_SECOND) << 32);
	bool rationed = text->widget.object.changed_by_draw_client;

	if (version != entry->words_version || scene->now_ns >= entry->words_until_ns) {
		if (rationed && tracker->filling_ns > FILLING_NS) {
			tracker->layout->unfinished = entry->placed.late = true;
			tracker->layout->next_change_ns = scene->now_ns;
			return;
		}

		int64_t start_ns = clock_now_ns();
		entry->words_version = version;
		entry->words_until_ns = text_fill_in(scene, text, &entry->words);
		tracker->filling_ns += clock_now_ns() - start_ns;
	}
	lower_time(&tracker->layout->next_change_ns, entry->words_until_ns);
}

/* Words and digits that are fading out stay as they were: input has often just set a timer back. */
static void update_content(struct tracker *tracker, struct entry *entry)
{
	struct placed *placed = &entry->placed;
	bool exists = entry->seen_in == tracker->update;
	bool current = exists && (placed->shown || !placed->present);
	const struct text_widget *text = (const void *)placed->object;
	const struct gauge_widget *gauge = (const void *)placed->object;

	if (placed->kind == PLACED_TEXT && !text_is_filled_in(text)) {
		placed->words = text->words;
	} else if (placed->kind == PLACED_TEXT) {
		if (current)
			fill_in_words(tracker, entry, text);
		placed->words = entry->words.data ? entry->words.data : "";
	} else if (placed->kind == PLACED_GAUGE) {
		placed->value = motion_glide(&placed->motion, GLIDE_VALUE, gauge->value);
		placed->view = gauge_view(gauge, placed->value);
	} else if (placed->kind == PLACED_TIMER && exists &&
		   (current || entry->timer_view.remaining_ns <= placed->view.remaining_ns)) {
		placed->view = entry->timer_view;
		buffer_truncate(&entry->words, 0);
		buffer_append_text(&entry->words, placed->view.label);
		placed->view.label = memory_check(entry->words.failed ? NULL : entry->words.data);
	}
}

static void keep_copy(struct tracker *tracker, struct entry *entry)
{
	const struct placed *placed = &entry->placed;
	const struct object_table *table = table_of(tracker->scene, placed->kind);
	uint64_t revision = table->revision + images_of(tracker->scene)->table.revision;
	bool needed = placed->present && entry->fades;

	if (!needed || revision != entry->copy_revision)
		drop_copy(entry);
	if (needed && !entry->copy) {
		entry->copy = memory_copy(placed->object, table->type->size);
		entry->copy_revision = revision;
		if (placed->image) {
			entry->image_copy = *placed->image;
			image_hold_rgba(placed->image->rgba);
		}
	}
	memory_recharge(&entry->charged_bytes,
			entry->words.capacity + (needed ? table->type->size : 0));
}

/* Any box may hold an object that is asked for. */
static bool is_asked_for(const struct layout_query *query, const struct placed *placed)
{
	return query &&
	       (placed->kind == PLACED_BOX ||
		(placed->kind == query->kind && text_match(query->pattern, placed->object->name)));
}

static void visit(struct tracker *tracker, struct entry *entry)
{
	struct placed *placed = &entry->placed;

	advance(tracker, entry);
	if (entry->seen_in == tracker->update)
		keep_copy(tracker, entry);
	if (!placed->takes_room && !is_asked_for(tracker->query, placed))
		return;
	placed->late = false;
	placed->is_here = true;
	placed->is_panel = entry->first_child ||
			   (placed->kind == PLACED_BOX &&
			    widget_given((const void *)placed->object, BOX_OPTION_LAYOUT));
	update_content(tracker, entry);
	entry->listed_in = tracker->update;
	placed_list_add(&tracker->layout->placed, placed);
}

/* Breadth first, so that the contents of each panel stand together in the list. */
static void visit_tree(struct tracker *tracker, struct entry *outermost)
{
	struct placed_list *list = &tracker->layout->placed;
	size_t next = list->count;

	for (visit(tracker, outermost); next < list->count; next++) {
		struct placed *placed = list->items[next];
		struct placed_list *siblings = &tracker->siblings;
		size_t first = list->count;

		siblings->count = 0;
		for (struct entry *child = entry_of(placed)->first_child; child;
		     child = child->next_sibling)
			placed_list_add(siblings, &child->placed);
		placed_list_sort(siblings, by_order);
		for (size_t i = 0; i < siblings->count; i++)
			visit(tracker, entry_of(siblings->items[i]));
		placed->contents = list->items + first;
		placed->content_count = list->count - first;
	}
}

void tracker_update(struct tracker *tracker, const struct scene *scene,
		    const struct layout_query *query, struct view_layout *layout)
{
	struct placed_list *list = &layout->placed;

	tracker->update++;
	tracker->scene = scene;
	tracker->query = query;
	tracker->layout = layout;
	tracker->filling_ns = 0;
	build_tree(tracker);
	tracker->under_modal = has_modal(&tracker->outermost) || has_modal(&tracker->contained);

	/* Panels point into the list, so it must not move as it grows. */
	list->items =
		memory_reserve(list->items, &list->capacity,
			       tracker->outermost.count + tracker->contained.count, sizeof(void *));
	list->count = 0;
	layout->next_change_ns = NEVER;
	layout->unfinished = false;
	for (size_t i = 0; i < tracker->outermost.count; i++)
		visit_tree(tracker, entry_of(tracker->outermost.items[i]));
	for (size_t i = 0; i < tracker->removed.count; i++) {
		struct entry *entry = entry_of(tracker->removed.items[i]);

		if (entry->listed_in != tracker->update)
			object_table_remove(&tracker->entries[entry->placed.kind], entry);
	}
}

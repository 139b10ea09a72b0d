#include "daemon/sections.h"

#include <stdlib.h>

#include "common/text.h"
#include "daemon/config/kinds.h"
#include "daemon/config/timer-length.h"
#include "daemon/log.h"
#include "daemon/memory.h"
#include "daemon/scene/pointer/pointer.h"
#include "daemon/scene/schedule/schedules.h"
#include "daemon/scene/timer/commands.h"
#include "daemon/scene/widget/widget.h"

static void set_configured(struct scene *scene, const char *name, bool configured)
{
	struct image *image = object_table_find(&images_of(scene)->table, name);

	if (image) {
		image->configured = configured;
		image->temporary = false;
	}
}

static const struct screen *screen_of(const struct configured_image *image,
				      const struct named_screen screens[LIMIT_SCREENS])
{
	for (size_t i = 1; image->screen && *image->screen && i < LIMIT_SCREENS; i++)
		if (strcmp(image->screen, screens[i].name) == 0)
			return &screens[i].screen;
	return &screens[0].screen;
}

bool sections_images_fit(const struct settings *settings,
			 const struct named_screen screens[LIMIT_SCREENS])
{
	for (const struct configured_image *each = settings->images; each; each = each->next)
		if (!configured_image_fits(each, screen_of(each, screens)))
			return false;
	return true;
}

void sections_fit_images(struct settings *settings,
			 const struct named_screen screens[LIMIT_SCREENS])
{
	struct problem problem;

	for (struct configured_image *each = settings->images; each; each = each->next)
		if (configured_image_fit(each, screen_of(each, screens), &problem))
			log_error("configuration: %s", problem.message);
}

/* Meanwhile they are not marked as configured, which would keep them from being replaced. */
void sections_give_images(struct scene *scene, struct settings *settings)
{
	for (struct configured_image *each = settings->images; each; each = each->next)
		set_configured(scene, each->name, false);
	for (struct configured_image *each = settings->images; each; each = each->next) {
		struct problem problem;

		if (each->file.rgba &&
		    !images_set_animated(scene, each->name,
					 (struct dimensions){each->file.width, each->file.height},
					 each->file.rgba, each->animation, &problem))
			log_error("configuration: %s", problem.message);
		configured_image_drop_pixels(each);
	}
	for (struct configured_image *each = settings->images; each; each = each->next)
		set_configured(scene, each->name, true);
}

/* An image that the configuration no longer names stays for as long as something shows it. */
static void apply_images(struct scene *scene, struct settings *settings)
{
	FOR_EACH_OBJECT(struct image, image, &images_of(scene)->table) {
		if (!image->configured ||
		    configured_images_have(settings->images, image->object.name))
			continue;
		image->configured = false;
		image->temporary = true;
		images_remove_if_unused(scene, image->object.name);
	}
	sections_give_images(scene, settings);
}

void sections_apply_looks(struct scene *scene, struct settings *settings)
{
	apply_images(scene, settings);
	pointers_unconfigure(scene);
	for (size_t i = 0; i < settings->pointers.count; i++) {
		const struct section *section = &settings->pointers.items[i];
		pointers_configure(scene, section->name, &section->options);
	}

	schedules_unconfigure(scene);
	for (size_t i = 0; i < settings->schedules.count; i++)
		schedules_configure(scene, settings->schedules.items[i].name,
				    settings->schedules.items[i].hours);

	styles_finish(timers_styles(scene));
	for (size_t i = 0; i < settings->styles.count; i++) {
		const struct section *section = &settings->styles.items[i];
		styles_define(timers_styles(scene), section->name, &section->options);
	}

	styles_finish(&timers_of(scene)->sections);
	for (size_t i = 0; i < settings->timers.count; i++) {
		const struct section *section = &settings->timers.items[i];
		styles_define(&timers_of(scene)->sections, section->name, &section->options);
	}
}

/* The section as it was before this reload, if its duration has changed. */
static const struct section *had_other_duration(const struct section *section,
						const struct settings *old)
{
	const struct section *before = old ? sections_find(&old->timers, section->name) : NULL;

	return before && strcmp(before->duration.text, section->duration.text) != 0 ? before : NULL;
}

static bool runs_to_a_time(const struct section *section)
{
	return *section->duration.text == '@';
}

/*
 * Anyone may have made a timer that is not persistent, so that gives way to one that is. A timer
 * that runs to a time of day has no next start to wait for.
 */
static bool needs_start(const struct scene *scene, const struct section *section, bool persists,
			const struct settings *old)
{
	const struct timer *timer = object_table_find(timers_table(scene), section->name);
	const struct section *changed = had_other_duration(section, old);

	if (changed && (runs_to_a_time(changed) || runs_to_a_time(section)))
		return !timer || !timer->options.persist;
	if (old && sections_find(&old->timers, section->name))
		return false;
	return !timer || timer->object.by_draw_client || (persists && !timer->options.persist);
}

/* Nobody is told of these, so they need not wait for the disk: a restart makes them again. */
void sections_start_timers(struct scene *scene, const struct settings *settings,
			   const struct settings *old, const struct problem *no_storage)
{
	for (size_t i = 0; i < settings->timers.count; i++) {
		const struct section *section = &settings->timers.items[i];
		bool persists = styles_give_flag(timers_styles(scene), &section->options,
						 TIMER_OPTION_PERSIST);
		struct problem problem = {0};

		if (had_other_duration(section, old) && !runs_to_a_time(section))
			timers_set_next_duration(scene, section->name,
						 section->duration.duration_ns);
		if (!needs_start(scene, section, persists, old))
			continue;
		scene_begin(scene);
		timers_cancel(scene, section->name, true, NULL);
		if (persists && no_storage) {
			problem = *no_storage;
		} else if (timers_start_for(scene, section->name, &section->duration,
					    &section->options, 0, &problem) == 0) {
			scene_commit(scene);
			continue;
		}
		scene_rollback(scene);
		log_error("configuration: %s: [timer %s] cannot start: %s", section->origin,
			  section->name, problem.message);
	}
	timers_reconfigure(scene);
	FOR_EACH_OBJECT(struct object, timer, timers_table(scene)) {
		const struct section *section = sections_find(&settings->timers, timer->name);

		timer->section_number = section ? section->number : 0;
	}
}

static const struct sections *widget_sections(const struct settings *settings,
					      enum widget_kind kind)
{
	const struct sections *const lists[WIDGET_KIND_COUNT] = {
		[WIDGET_BOX] = &settings->boxes,
		[WIDGET_PICTURE] = &settings->pictures,
		[WIDGET_GAUGE] = &settings->gauges,
		[WIDGET_TEXT] = &settings->texts,
	};

	return lists[kind];
}

/*
 * A section may give only the looks of something that a client fills in, as [text idle/title] can
 * give the kiosk's title a font. Such a client has given words, a value or a timer, and it keeps
 * all the options that were never the section's. Otherwise the widget is made anew. Returns the
 * text that `options` then points into, or NULL.
 */
static char *add_clients_options(const struct widget *widget, const struct settings *old,
				 const struct settings *settings, const struct section *section,
				 struct options *options)
{
	const struct section *before =
		sections_find(settings_list(old, section->kind), section->name);
	const struct option_table *table = section->kind->table;
	struct options merged = *options;
	struct options kept;
	struct buffer text = {0};
	bool filled_in = false;

	buffer_append_text(&text, "");
	widget_format(widget, &text);
	timer_options_parse(memory_check(text.failed ? NULL : text.data), table, &kept, NULL);
	for (size_t i = 0; i < table->count; i++) {
		const char *key = table->fields[i].name;

		if (!options_get(&kept, i) || section_giver(settings, section, key) ||
		    (before && section_giver(old, before, key)))
			continue;
		options_set(&merged, table, key, kept.values[i].text, NULL);
		filled_in |= text_equal(key, "text") || text_equal(key, "value") ||
			     text_equal(key, "timer");
	}
	if (filled_in)
		*options = merged;
	return text.data;
}

static void show_widget(struct scene *scene, enum widget_kind kind, const struct section *section,
			const struct settings *settings, const struct settings *old)
{
	const struct widget *widget = object_table_find(widgets_table(scene, kind), section->name);
	struct options options = section->options;
	char *kept = widget && old ? add_clients_options(widget, old, settings, section, &options)
				   : NULL;
	struct problem problem;

	scene_begin(scene);
	widgets_remove(scene, kind, section->name, NULL);

	int error = widgets_set(scene, kind, section->name, &options, 0, &problem);
	free(kept);
	if (!error) {
		struct object *object =
			object_table_find(widgets_table(scene, kind), section->name);

		object->section_number = section->number;
		scene_commit(scene);
		return;
	}
	scene_rollback(scene);
	log_error("configuration: %s: [%s %s] cannot be shown: %s", section->origin,
		  widget_types[kind]->object.noun, section->name, problem.message);
}

void sections_show_widgets(struct scene *scene, const struct settings *settings,
			   const struct settings *old)
{
	object_table_unprotect_all(&images_of(scene)->table);
	object_table_unprotect_all(&spaces_of(scene)->table);
	object_table_unprotect_all(&timers_of(scene)->followed);
	for (enum widget_kind kind = 0; kind < WIDGET_KIND_COUNT; kind++) {
		const struct sections *list = widget_sections(settings, kind);
		const struct sections *before = old ? widget_sections(old, kind) : NULL;

		object_table_unprotect_all(widgets_table(scene, kind));
		for (size_t i = 0; before && i < before->count; i++)
			if (!sections_find(list, before->items[i].name))
				widgets_remove(scene, kind, before->items[i].name, NULL);
		for (size_t i = 0; i < list->count; i++)
			show_widget(scene, kind, &list->items[i], settings, old);
	}
	sections_protect(scene, settings);
}

void sections_protect(struct scene *scene, const struct settings *settings)
{
	widgets_protect_credit(scene);
	for (enum widget_kind kind = 0; kind < WIDGET_KIND_COUNT; kind++) {
		const struct sections *list = widget_sections(settings, kind);

		for (size_t i = 0; i < list->count; i++) {
			const struct section *section = &list->items[i];
			const struct widget *widget =
				object_table_find(widgets_table(scene, kind), section->name);

			if (widget &&
			    (section->protected ||
			     (!section->protected_given &&
			      timers_any_persist(scene, widget_placement(widget)->timer))))
				widget_protect(scene, widget);
		}
	}
}

bool sections_button_is_on(const struct scene *scene, const struct section *button)
{
	const char *during = section_text(button, BUTTON_OPTION_DURING);

	return !during || schedules_allow(scene, during);
}

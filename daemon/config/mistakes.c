/*
 * What a section would do is tried on a scratch scene, so that whatever the real one would refuse
 * is found, in the same words.
 */
#include "daemon/config/mistakes.h"

#include <string.h>

#include "common/text.h"
#include "daemon/config/completion.h"
#include "daemon/config/kinds.h"
#include "daemon/config/screens.h"
#include "daemon/config/timer-length.h"
#include "daemon/config/unused-keys.h"
#include "daemon/log.h"
#include "daemon/render/text/fonts.h"
#include "daemon/scene/kinds.h"
#include "daemon/scene/timer/commands.h"
#include "daemon/scene/widget/widget.h"
#include "daemon/store/decimal.h"

static struct scene *create_scratch_scene(const struct settings *settings)
{
	static const uint8_t pixel[4];
	struct scene *scene = scene_create(&(struct screen){1, 1, 1, 1, 0}, scene_kinds);

	scene_set_date(scene, time(NULL) * NS_PER_SECOND);
	for (const struct configured_image *image = settings->images; image; image = image->next)
		if (*image->name)
			images_set(scene, image->name, (struct dimensions){1, 1}, pixel, NULL);
	for (size_t i = 0; i < settings->styles.count; i++)
		styles_define(timers_styles(scene), settings->styles.items[i].name,
			      &settings->styles.items[i].options);
	return scene;
}

static int check_font(const struct value *font, struct problem *problem)
{
	if (!font || *font->text == '\0')
		return 0;
	fonts_load();
	return fonts_check(font->text, "", problem, &(struct problem){0});
}

/* The timers stay in the scene, for the requests that are tried later. */
static int try_to_show(struct scene *scene, const struct section *section, struct problem *problem)
{
	for (enum widget_kind kind = 0; kind < WIDGET_KIND_COUNT; kind++)
		if (section->kind->table == widget_types[kind]->options)
			return widgets_set(scene, kind, section->name, &section->options, 0,
					   problem);
	return timers_start_for(scene, section->name, &section->duration, &section->options, 0,
				problem);
}

static int check_payment(const struct settings *settings, const struct request *request,
			 struct problem *problem)
{
	struct nearest nearest = {.word = request->arguments[0].text};

	if (request_option(request, "once"))
		return problem_set(problem, -EINVAL,
				   "with once=, only the first payment would count");
	if (decimal_parse_money(request_option(request, "value")->text, settings->books.currency,
				&(struct decimal){0}, problem))
		return -EINVAL;
	if (settings_have_persistent_timer(settings, nearest.word))
		return 0;
	for (size_t i = 0; i < settings->timers.count; i++)
		if (strcmp(settings->timers.items[i].name, nearest.word) != 0)
			nearest_offer(&nearest, settings->timers.items[i].name);
	return problem_set(problem, -EINVAL,
			   "a request with value= needs a [timer %s] that has persist%s",
			   nearest.word, nearest_hint(&nearest, ""));
}

static int try_on_timers(struct scene *scene, const struct request *request,
			 struct problem *problem)
{
	const struct value *arguments = request->arguments;
	const struct options *options = &request->options;
	const struct value *force = request_option(request, "force");
	struct addition addition = {.force = force && force->boolean};

	switch (request->id) {
	case REQUEST_TIMER_START:
		return timers_start_for(scene, arguments[0].text, &arguments[1], options, 0,
					problem);
	case REQUEST_TIMER_SET:
		return timers_set(scene, arguments[0].text, options, 0, problem);
	case REQUEST_TIMER_CANCEL:
		return timers_cancel(scene, arguments[0].text, addition.force, problem);
	case REQUEST_TIMER_USE:
		return timers_use(scene, arguments[0].text, problem);
	case REQUEST_TIMER_ADD:
		addition.amount_ns = arguments[1].duration_ns;
		return timers_add(scene, arguments[0].text, &addition, problem);
	default:
		return 0;
	}
}

static int check_request(const struct settings *settings, struct scene *scene,
			 const struct request *request, struct problem *problem)
{
	const struct value *style = request_option(request, "style");
	const struct value *screen = request_option(request, "screen");

	if (check_font(request_option(request, "font"), problem) ||
	    settings_check_during(settings, request_option(request, "during"), problem) ||
	    (screen && screens_check_name(settings, screen->text, problem)) ||
	    (style && settings_check_style(settings, style->text, problem)) ||
	    unused_keys_check_request(settings, request, problem))
		return -EINVAL;
	if (request->id == REQUEST_TIMER_ADD && request_option(request, "value") &&
	    check_payment(settings, request, problem))
		return -EINVAL;

	int error = try_on_timers(scene, request, problem);

	/* What is missing, not ready or full now need not be so later. */
	return error == -EINVAL || error == -EACCES ? -EINVAL : 0;
}

/* A later [device] that matches the same device would take the place of this one. */
static int check_device(const struct settings *settings, const char *name, struct problem *problem)
{
	const struct sections *devices = &settings->devices;
	const struct section *device = name ? sections_find(devices, name) : NULL;

	if (!device)
		return 0;
	for (; device < devices->items + devices->count; device++)
		if (!options_flag(&device->options, DEVICE_OPTION_IGNORE))
			return 0;
	return problem_set(problem, -EINVAL, "it is never pressed, since [device %s] has ignore",
			   name);
}

static int check_requests(const struct settings *settings, struct scene *scene,
			  const char *const *texts, size_t count, struct problem *problem)
{
	int error = 0;

	scene_begin(scene);
	for (size_t i = 0; i < count && !error; i++) {
		struct configured_request parsed;

		error = configured_request_parse(&parsed, texts[i], problem);
		if (!error)
			error = check_request(settings, scene, &parsed.request, problem);
		configured_request_finish(&parsed);
	}
	scene_rollback(scene);
	return error;
}

static int check_button(const struct settings *settings, struct scene *scene,
			const struct section *button, struct problem *problem)
{
	const char *request = section_text(button, BUTTON_OPTION_REQUEST);

	if (check_requests(settings, scene, &request, 1, problem))
		return -EINVAL;
	return check_device(settings, section_text(button, BUTTON_OPTION_DEVICE), problem);
}

static int check_section(const struct settings *settings, struct scene *scene,
			 const struct section *section, struct problem *problem)
{
	if (section->kind->table == &button_option_table)
		return check_button(settings, scene, section, problem);
	if (section->trigger)
		return check_requests(settings, scene, section->requests, section->request_count,
				      problem);
	if ((section->kind->drawn && try_to_show(scene, section, problem)) ||
	    unused_keys_check_section(settings, section, problem))
		return -EINVAL;
	return check_font(section_value(section, "font"), problem);
}

/* Requests are not parsed for this: at worst the fonts are loaded for nothing. */
static bool may_name_font(const struct section *section)
{
	const struct value *request = section_value(section, "request");
	bool names =
		section_value(section, "font") || (request && strcasestr(request->text, "font"));

	for (size_t i = 0; i < section->request_count; i++)
		names |= strcasestr(section->requests[i], "font") != NULL;
	return names;
}

int mistakes_load_fonts(const struct settings *settings, struct problem *problem)
{
	struct problem cause;

	if (fonts_configure(settings->font_paths.data ? settings->font_paths.data : "", &cause))
		return problem_set(problem, -EINVAL, "[fonts]: %s", cause.message);
	FOR_EACH_SECTION(section, settings) {
		if (may_name_font(section))
			fonts_load();
	}
	return 0;
}

/* Logs them all if `first` is NULL. */
static int check_all(const struct settings *settings, struct problem *first)
{
	struct scene *scene = create_scratch_scene(settings);
	struct problem problem;
	int error = 0;

	FOR_EACH_SECTION(section, settings) {
		if (error || !check_section(settings, scene, section, &problem))
			continue;
		problem_set(&problem, -EINVAL, "%s: [%s %s]: %s", section->origin,
			    section->kind->name, section->name, problem.message);
		if (first)
			error = problem_set(first, -EINVAL, "%s", problem.message);
		else
			log_up_to(100, LEVEL_ERROR, "configuration: %s", problem.message);
	}
	scene_destroy(scene);
	return error;
}

int mistakes_find(const struct settings *settings, struct problem *problem)
{
	return check_all(settings, problem);
}

void mistakes_log(const struct settings *settings)
{
	struct problem problem;

	if (mistakes_load_fonts(settings, &problem))
		log_error("configuration: %s", problem.message);
	check_all(settings, NULL);
}

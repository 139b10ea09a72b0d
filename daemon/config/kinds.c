#include "daemon/config/kinds.h"

#include <math.h>
#include <string.h>

#include "common/calendar.h"
#include "common/number.h"
#include "common/text.h"
#include "daemon/config/hours-text.h"
#include "daemon/memory.h"
#include "daemon/memory/budget.h"
#include "protocol/limit.h"

#define SECTIONS_MAX 1024
#define REQUESTS_MAX 256

static int parse_boolean(const struct assignment *assignment, bool *flag, struct problem *problem)
{
	static const struct field field = {.type = VALUE_BOOLEAN};
	struct value value;
	int error = value_parse(&field, assignment->is_bare ? "yes" : assignment->text, &value,
				problem);

	if (!error)
		*flag = value.boolean;
	return error;
}

/* The unit is required, and however it is spelled it is a power of 1024, as systemd's is. */
static int set_memory(const struct assignment *assignment, struct problem *problem)
{
	static const char *const units[] = {"M", "MB", "MiB", "G", "GB", "GiB"};
	const char *text = assignment->text;
	double number = 0;
	const char *unit = number_scan(text, true, &number);
	double mib = NAN;

	for (size_t i = 0; unit && i < ARRAY_LENGTH(units); i++)
		if (text_equal(unit + strspn(unit, " "), units[i]))
			mib = units[i][0] == 'G' ? number * 1024 : number;
	if (isnan(mib))
		return problem_set(problem, -EINVAL, "'%.64s' is not a size, such as 128M or 1.5G",
				   text);
	if (mib < MEMORY_BUDGET_MIN_MIB || mib > MEMORY_BUDGET_MAX_MIB)
		return problem_set(problem, -EINVAL, "'%.64s' is not between %dM and %dG", text,
				   MEMORY_BUDGET_MIN_MIB, MEMORY_BUDGET_MAX_MIB / 1024);
	assignment->settings->memory_bytes = (uint64_t)(mib * 1024 * 1024);
	return 0;
}

static int set_volatile(const struct assignment *assignment, struct problem *problem)
{
	return parse_boolean(assignment, &assignment->settings->volatile_storage, problem);
}

static int set_day_starts(const struct assignment *assignment, struct problem *problem)
{
	struct time_of_day time;
	const char *end = calendar_scan_time(assignment->text, &time);

	if (!end || *end || time.seconds == SECONDS_PER_DAY)
		return problem_set(problem, -EINVAL, "'%.64s' is not a time of day, such as 04:00",
				   assignment->text);
	assignment->settings->books.day_starts_s = time.seconds / 60 * 60;
	return 0;
}

static int set_currency(const struct assignment *assignment, struct problem *problem)
{
	const char *text = assignment->text;
	char code[4] = "";

	for (size_t i = 0; i < 3 && (text[i] | 0x20) >= 'a' && (text[i] | 0x20) <= 'z'; i++)
		code[i] = (char)(text[i] & ~0x20);
	if (*text && (strlen(code) != 3 || text[3]))
		return problem_set(problem, -EINVAL,
				   "'%.64s' is not a currency's code, such as EUR", text);
	memcpy(assignment->settings->books.currency, code, sizeof(code));
	return 0;
}

static int set_csv(const struct assignment *assignment, struct problem *problem)
{
	static const char *const choices[] = {"comma", "semicolon", NULL};
	static const struct field field = {.name = "csv", .type = VALUE_CHOICE, .choices = choices};
	struct value value;
	int error = value_parse(&field, assignment->text, &value, problem);

	if (!error)
		assignment->settings->books.semicolons = value.choice == 1;
	return error;
}

static int set_protected(const struct assignment *assignment, struct problem *problem)
{
	assignment->section->protected_given = true;
	return parse_boolean(assignment, &assignment->section->protected, problem);
}

static int set_duration(const struct assignment *assignment, struct problem *problem)
{
	return value_parse(&request_table[REQUEST_TIMER_START].arguments[1], assignment->text,
			   &assignment->section->duration, problem);
}

static int decode_files(struct settings *settings, struct section *section, const char *key,
			struct configured_image *files, int count, const struct size *size, int fit,
			struct problem *problem)
{
	char name[LIMIT_NAME_BYTES + 1];
	int error =
		configured_images_decode(settings->images, files, count, size, fit, name, problem);

	return error ? error
		     : options_set(&section->options, section->kind->table, key,
				   settings_keep(settings, name), problem);
}

int section_set_icon(struct settings *settings, struct section *section, const char *origin,
		     const char *path, struct problem *problem)
{
	struct size size = {.width = {IMAGE_TARGET_ICON.width},
			    .height = {IMAGE_TARGET_ICON.height}};
	int error = configured_images_read(&settings->images, origin, path, problem);

	return error ? error
		     : decode_files(settings, section, "icon", settings->images, 1, &size,
				    PICTURE_FIT_CONTAIN, problem);
}

int section_decode_files(struct settings *settings, struct section *section,
			 struct problem *problem)
{
	const struct value *size = section_inherited(settings, section, "size");
	const struct value *fit = section_inherited(settings, section, "fit");
	const struct value *screen = section_inherited(settings, section, "screen");
	struct configured_image *image = section->files;

	for (int i = 0; screen && i < section->file_count; i++, image = image->next)
		image->screen = screen->text;
	return decode_files(settings, section, "image", section->files, section->file_count,
			    size ? &size->size : NULL, fit ? (int)fit->choice : PICTURE_FIT_CONTAIN,
			    problem);
}

static int read_files(const struct assignment *assignment, const char *const *paths, size_t count,
		      struct problem *problem)
{
	int error = 0;

	if (count > LIMIT_SLIDES)
		return problem_set(problem, -E2BIG, "a slideshow may have %d files", LIMIT_SLIDES);
	for (size_t i = 0; !error && i < count; i++)
		error = configured_images_read(&assignment->settings->images, assignment->origin,
					       paths[i], problem);
	assignment->section->files = assignment->settings->images;
	assignment->section->file_count = (int)count;
	return error;
}

static int set_file(const struct assignment *assignment, struct problem *problem)
{
	if (*assignment->text == '\0')
		return problem_set(problem, -EINVAL, "'file' needs the path of an image");
	return read_files(assignment, &assignment->text, 1, problem);
}

static int set_slides(const struct assignment *assignment, struct problem *problem)
{
	char *line = settings_keep(assignment->settings, assignment->text);
	struct words paths = {0};
	int error = words_split(&paths, line, strlen(line), problem);

	if (!error && paths.count == 0)
		error = problem_set(problem, -EINVAL, "give the paths of some images");
	if (!error)
		error = read_files(assignment, (const char *const *)paths.items, paths.count,
				   problem);
	words_finish(&paths);
	return error;
}

static int add_fonts(const struct assignment *assignment, struct problem *problem)
{
	char whole[PATH_MAX];

	if (*assignment->text == '\0' || strchr(assignment->text, '\n'))
		return problem_set(problem, -EINVAL, "[fonts] needs a path, on one line");
	configured_path(whole, assignment->origin, assignment->text);
	buffer_printf(&assignment->settings->font_paths, "%s\n", whole);
	return 0;
}

static struct hours *hours_of(struct section *section)
{
	if (!section->hours)
		section->hours = memory_new(sizeof(*section->hours));
	return section->hours;
}

static int add_hours(const struct assignment *assignment, struct problem *problem)
{
	struct hours *hours = hours_of(assignment->section);

	if (assignment->is_first)
		hours->span_count = 0;
	return hours_parse(hours, assignment->text, problem);
}

static int add_exceptions(const struct assignment *assignment, struct problem *problem)
{
	struct hours *hours = hours_of(assignment->section);

	if (assignment->is_first)
		hours->exception_count = 0;
	return hours_parse_exceptions(hours, assignment->is_bare ? "yes" : assignment->text,
				      problem);
}

static int set_trigger(const struct assignment *assignment, struct problem *problem)
{
	struct section *section = assignment->section;

	if (!section->trigger)
		section->trigger = memory_new(sizeof(*section->trigger));
	return trigger_parse(section->trigger,
			     settings_keep(assignment->settings, assignment->text), problem);
}

static int add_request(const struct assignment *assignment, struct problem *problem)
{
	struct section *section = assignment->section;
	const char *text = assignment->text;

	if (assignment->is_first)
		section->request_count = 0;
	if (section->request_count == REQUESTS_MAX)
		return problem_set(problem, -E2BIG, "there are more than %d", REQUESTS_MAX);
	section->requests = (const char **)memory_resize(
		(void *)section->requests, section->request_count + 1, sizeof(*section->requests));
	section->requests[section->request_count++] = text;
	return configured_request_check(text, "rule", problem);
}

/* clang-format off */
#define LIST(member, most) .offset = offsetof(struct settings, member), .limit = (most)
#define KEYS(...) .keys = (const struct section_key[]){__VA_ARGS__, {0}}
#define WIDGET(noun, list) \
	.name = #noun, LIST(list, LIMIT_WIDGETS), .table = &noun##_option_table, .drawn = true
#define PROTECTED {"protected", .set = set_protected}

const struct section_kind section_kinds[] = {
	{.name = "display", .display = true},
	{.name = "screen", LIST(screens, LIMIT_SCREENS - 1), .display = true},
	{.name = "limits", KEYS({"memory", .set = set_memory})},
	{.name = "storage", KEYS({"volatile", .set = set_volatile})},
	{.name = "books",
		KEYS({"day-starts", .set = set_day_starts}, {"currency", .set = set_currency}, {"csv", .set = set_csv})},
	{.name = "fonts", KEYS({"file", add_fonts, true}, {"folder", add_fonts, true})},
	{.name = "pointer", LIST(pointers, LIMIT_POINTERS), .table = &pointer_option_table},
	{.name = "style", LIST(styles, SECTIONS_MAX), .table = &style_option_table},
	{.name = "timer", LIST(timers, LIMIT_TIMERS), .table = &timer_option_table, .drawn = true,
		KEYS({"duration", .set = set_duration})},
	{WIDGET(text, texts), KEYS(PROTECTED)},
	{WIDGET(picture, pictures), KEYS({"file", .set = set_file}, {"slides", .set = set_slides}, PROTECTED)},
	{WIDGET(box, boxes), KEYS(PROTECTED)},
	{WIDGET(gauge, gauges), KEYS(PROTECTED)},
	{.name = "device", LIST(devices, SECTIONS_MAX), .table = &device_option_table,
		.refine = device_option_refine},
	{.name = "button", LIST(buttons, SECTIONS_MAX), .table = &button_option_table,
		.refine = button_option_refine},
	{.name = "schedule", LIST(schedules, SECTIONS_MAX),
		KEYS({"hours", add_hours, true}, {"except", add_exceptions, true})},
	{.name = "rule", LIST(rules, 4 * (size_t)SECTIONS_MAX), .table = &rule_option_table,
		KEYS({"on", .set = set_trigger}, {"request", add_request, true})},
	{0},
};
/* clang-format on */

const struct value *section_value(const struct section *section, const char *key)
{
	return options_named(&section->options, section->kind->table, key);
}

const struct section *section_giver(const struct settings *settings, const struct section *section,
				    const char *key)
{
	if (!section->kind->table || options_find(section->kind->table, key, strlen(key)) < 0)
		return NULL;
	while (section && !section_value(section, key)) {
		const struct value *style = section_value(section, "style");

		section = style && !text_equal(style->text, "plain")
				  ? sections_find(&settings->styles, style->text)
				  : NULL;
	}
	return section;
}

const struct value *section_inherited(const struct settings *settings,
				      const struct section *section, const char *key)
{
	const struct section *giver = section_giver(settings, section, key);

	return giver ? section_value(giver, key) : NULL;
}

const char *section_inherited_text(const struct settings *settings, const struct section *section,
				   const char *key)
{
	const struct value *value = section_inherited(settings, section, key);

	return value ? value->text : "";
}

#include "daemon/output/settings.h"

#include <stdio.h>
#include <string.h>

#include "common/text.h"

#define SIDE_MAX 16384
#define ASPECT_MAX 16.0
#define SAFE_AREA_MAX_PERCENT 40

enum key {
	KEY_OUTPUT,
	KEY_SIZE,
	KEY_CARD,
	KEY_CONNECTOR,
	KEY_FRAMEBUFFER,
	KEY_ROTATE,
	KEY_ASPECT,
	KEY_SAFE_AREA,
	KEY_CROP,
	KEY_TAKE_MASTER,
};

const char *const output_settings_keys[] = {
	"output", "size",      "card", "connector",   "framebuffer", "rotate",
	"aspect", "safe-area", "crop", "take-master", NULL,
};

void output_settings_init(struct output_settings *settings)
{
	*settings = (struct output_settings){.width = 1920, .height = 1080};
}

bool output_settings_use_devices(const struct output_settings *settings)
{
	return settings->kind == OUTPUT_AUTO || settings->kind == OUTPUT_DRM ||
	       settings->kind == OUTPUT_FBDEV || settings->kind == OUTPUT_PRIMARY;
}

static int set_name(char *name, size_t size, const char *text, struct problem *problem)
{
	if (strlen(text) >= size)
		return problem_set(problem, -EINVAL, "'%s' is over %zu bytes long", text, size - 1);
	snprintf(name, size, "%s", text_equal(text, "auto") ? "" : text);
	return 0;
}

static int set_aspect(struct output_settings *settings, const char *text, struct problem *problem)
{
	double width = 0;
	double height = 1;

	if (!*text || text_equal(text, "auto")) {
		settings->aspect = 0;
		return 0;
	}
	const char *end = number_scan(text, true, &width);
	if (end && *end == ':')
		end = number_scan(end + 1, true, &height);
	if (!end || *end || height <= 0 || width > height * ASPECT_MAX ||
	    height > width * ASPECT_MAX)
		return problem_set(problem, -EINVAL, "'%s' is not an aspect, such as 4:3", text);
	settings->aspect = width / height;
	return 0;
}

static int set_safe_area(struct output_settings *settings, const char *text,
			 struct problem *problem)
{
	double percent = 0;
	const char *end = number_scan(text, true, &percent);

	if (!end || strcmp(end, percent == 0 && !*end ? "" : "%") != 0 || percent < 0 ||
	    percent > SAFE_AREA_MAX_PERCENT)
		return problem_set(problem, -EINVAL, "'%s' is not a share from 0%% to %d%%", text,
				   SAFE_AREA_MAX_PERCENT);
	settings->safe_area = percent / 100;
	return 0;
}

static bool parse_corner(const char **text, struct point *corner)
{
	static const struct field field = {.name = "crop", .type = VALUE_POINT};
	char word[64] = "";
	size_t length = strcspn(*text, " \t");
	struct value value;

	if (length >= sizeof word)
		return false;
	memcpy(word, *text, length);
	*text += length + strspn(*text + length, " \t");
	if (value_parse(&field, word, &value, NULL) < 0)
		return false;
	*corner = value.point;
	return true;
}

/* Lengths in different units can be compared only once the screen is known. */
static bool can_precede(struct length first, struct length second)
{
	return first.amount >= 0 && second.amount > 0 &&
	       (first.percent != second.percent || first.amount < second.amount);
}

static int set_crop(struct output_settings *settings, const char *text, struct problem *problem)
{
	struct point *crop = settings->crop;
	const char *rest = text;

	settings->crop_mode = !*text                     ? CROP_BY_DRIVER
			      : text_equal(text, "auto") ? CROP_AUTO
							 : CROP_FIXED;
	settings->cropped = settings->crop_mode == CROP_FIXED && !text_equal(text, "none");
	if (!settings->cropped ||
	    (parse_corner(&rest, &crop[0]) && parse_corner(&rest, &crop[1]) && !*rest &&
	     can_precede(crop[0].x, crop[1].x) && can_precede(crop[0].y, crop[1].y)))
		return 0;
	return problem_set(problem, -EINVAL,
			   "'%s' is not auto, none, or a top left and a bottom right corner, "
			   "such as '75%%,0 100%%,25%%'",
			   text);
}

static int set_plain(struct output_settings *settings, enum key key, const char *text,
		     struct problem *problem)
{
	static const char *const kinds[] = {"auto",    "drm",    "fbdev", "headless",
					    "primary", "window", NULL};
	static const char *const turns[] = {"0", "90", "180", "270", NULL};
	static const struct field fields[] = {
		[KEY_OUTPUT] = {.name = "output", .type = VALUE_CHOICE, .choices = kinds},
		[KEY_SIZE] = {.name = "size", .type = VALUE_DIMENSIONS, .max = SIDE_MAX},
		[KEY_ROTATE] = {.name = "rotate", .type = VALUE_CHOICE, .choices = turns},
		[KEY_TAKE_MASTER] = {.name = "take-master", .type = VALUE_BOOLEAN},
	};
	struct value value;
	int error = value_parse(&fields[key], text, &value, problem);

	if (error < 0)
		return error;
	if (key == KEY_OUTPUT) {
		settings->kind = (enum output_kind)value.choice;
	} else if (key == KEY_SIZE) {
		settings->width = value.dimensions.width;
		settings->height = value.dimensions.height;
	} else if (key == KEY_ROTATE) {
		settings->rotate = value.choice * 90;
	} else {
		settings->take_master = value.boolean;
	}
	return 0;
}

static int set_key(struct output_settings *settings, enum key key, const char *text,
		   struct problem *problem)
{
	switch (key) {
	case KEY_CARD:
		return set_name(settings->card, sizeof settings->card, text, problem);
	case KEY_CONNECTOR:
		return set_name(settings->connector, sizeof settings->connector, text, problem);
	case KEY_FRAMEBUFFER:
		return set_name(settings->framebuffer, sizeof settings->framebuffer, text, problem);
	case KEY_ASPECT:
		return set_aspect(settings, text, problem);
	case KEY_SAFE_AREA:
		return set_safe_area(settings, text, problem);
	case KEY_CROP:
		return set_crop(settings, text, problem);
	default:
		return set_plain(settings, key, text, problem);
	}
}

int output_settings_set(struct output_settings *settings, const char *key, const char *text,
			struct problem *problem)
{
	struct nearest nearest = {.word = key};

	for (enum key i = 0; output_settings_keys[i]; i++) {
		nearest_offer(&nearest, output_settings_keys[i]);
		if (!text_equal(key, output_settings_keys[i]))
			continue;
		struct output_settings changed = *settings;
		int error = set_key(&changed, i, text, problem);
		if (error == 0)
			*settings = changed;
		return error;
	}
	return problem_set(problem, -EINVAL, "unknown key '%s'%s", key, nearest_hint(&nearest, ""));
}

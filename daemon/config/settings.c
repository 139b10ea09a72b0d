#include "daemon/config/settings.h"

#include <stdlib.h>
#include <string.h>

#include "daemon/memory.h"

struct kept_text {
	struct kept_text *next;
	char text[];
};

char *settings_keep(struct settings *settings, const char *text)
{
	size_t size = strlen(text) + 1;
	struct kept_text *kept = memory_new(sizeof(*kept) + size);

	kept->next = settings->kept;
	settings->kept = kept;
	return memcpy(kept->text, text, size);
}

void settings_destroy(struct settings *settings)
{
	if (!settings)
		return;
	while (settings->kept) {
		struct kept_text *kept = settings->kept;

		settings->kept = kept->next;
		free(kept);
	}

	const struct sections lists[] = {settings->screens, settings->pointers,  settings->styles,
					 settings->timers,  settings->texts,     settings->pictures,
					 settings->boxes,   settings->gauges,    settings->devices,
					 settings->buttons, settings->schedules, settings->rules};
	for (const struct sections *list = lists; list < lists + ARRAY_LENGTH(lists); list++) {
		for (size_t i = 0; i < list->count; i++) {
			free(list->items[i].hours);
			free(list->items[i].trigger);
			free((void *)list->items[i].requests);
		}
		free(list->items);
	}
	buffer_finish(&settings->font_paths);
	configured_images_destroy(settings->images);
	free(settings);
}

const struct section *sections_find(const struct sections *sections, const char *name)
{
	for (size_t i = 0; i < sections->count; i++)
		if (strcmp(sections->items[i].name, name) == 0)
			return &sections->items[i];
	return NULL;
}

const char *section_text(const struct section *section, size_t index)
{
	const struct value *value = options_get(&section->options, index);

	return value && *value->text ? value->text : NULL;
}

#include <inttypes.h>

#include "common/digest.h"
#include "daemon/memory.h"
#include "daemon/scene/space.h"
#include "daemon/scene/timer/once.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/store/state-file.h"
#include "protocol/field.h"
#include "protocol/words.h"

static void begin_line(struct buffer *text, const char *kind, const char *word)
{
	buffer_printf(text, "\n%s ", kind);
	words_quote(text, word);
}

static void write_seconds(struct buffer *text, const char *key, int64_t duration_ns)
{
	field_key(text, key);
	number_format_fixed(text, duration_ns, 9);
}

static void write_timer(struct buffer *text, const struct timer *timer, int64_t now_ns)
{
	begin_line(text, "timer", timer->object.name);
	write_seconds(text, "duration", timer->duration_ns);
	write_seconds(text, "remaining", timer_remaining_ns(timer, now_ns));
	field_integer(text, "ready", timer->charges);
	field_boolean(text, "paused", timer->paused);
	field_boolean(text, "armed", timer->armed);
	field_boolean(text, "expired", timer->expired);
	field_boolean(text, "warned", timer->warned);
	if (timer->gauge)
		field_number(text, "gauge", timer->gauge_progress);
	timer_options_format(&timer->options, text);
	for (size_t i = 0; i < once_list_count(timer->once); i++)
		begin_line(text, "once", once_list_at(timer->once, i));
}

static void write_image(const struct image *image, void *text)
{
	begin_line(text, "image", image->object.name);
	buffer_printf(text, " %dx%d %016" PRIx64, image->width, image->height, image->digest);
}

void state_file_each_image(const struct scene *scene,
			   void (*visit)(const struct image *image, void *data), void *data)
{
	FOR_EACH_OBJECT(const struct image, image, &images_of(scene)->table) {
		if (references_are_stored(&images_of(scene)->references, image->object.name))
			visit(image, data);
	}
}

void state_file_write(const struct scene *scene, struct buffer *text)
{
	buffer_printf(text, "ooze-state %d", STATE_FILE_VERSION);
	FOR_EACH_OBJECT(const struct space, space, &spaces_of(scene)->table) {
		if (!references_are_stored(&spaces_of(scene)->references, space->object.name))
			continue;
		begin_line(text, "space", space->object.name);
		buffer_printf(text, " %dx%d %s", space->size.width, space->size.height,
			      space_option_table.fields[SPACE_OPTION_FIT].choices[space->fit]);
	}
	state_file_each_image(scene, write_image, text);
	FOR_EACH_OBJECT(const struct timer, timer, timers_table(scene))
		if (timer->options.persist)
			write_timer(text, timer, scene->now_ns);
	buffer_append_text(text, "\n");
	buffer_printf(text, "end %016" PRIx64 "\n", digest_bytes(text->data, text->length));
	if (text->failed)
		memory_check(NULL);
}

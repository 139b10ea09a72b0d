#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/digest.h"
#include "daemon/memory.h"
#include "daemon/scene/space.h"
#include "daemon/scene/timer/once.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/store/state-file.h"
#include "protocol/request.h"

#define HEADING "ooze-state "
#define ENDING_LENGTH (sizeof("end 0123456789abcdef\n") - 1)

struct reader {
	struct scene *scene;
	icon_reader read_icon;
	void *data;
	struct problem *problem;
	struct words words;
	struct timer *timer; /* the one that `once` lines belong to */
};

enum {
	DURATION,
	REMAINING,
	READY,
	PAUSED,
	ARMED,
	EXPIRED,
	WARNED,
	GAUGE
};

static const struct field state_fields[] = {
	[DURATION] = {.name = "duration", .type = VALUE_DURATION},
	[REMAINING] = {.name = "remaining", .type = VALUE_DURATION},
	[READY] = {.name = "ready", .type = VALUE_INTEGER, .max = 1e6},
	[PAUSED] = {.name = "paused", .type = VALUE_BOOLEAN},
	[ARMED] = {.name = "armed", .type = VALUE_BOOLEAN},
	[EXPIRED] = {.name = "expired", .type = VALUE_BOOLEAN},
	[WARNED] = {.name = "warned", .type = VALUE_BOOLEAN},
	[GAUGE] = {.name = "gauge", .type = VALUE_NUMBER, .max = 1},
};

static const struct option_table state_table = {state_fields, ARRAY_LENGTH(state_fields)};

static int refuse(const struct reader *reader, const char *why)
{
	return problem_set(reader->problem, -EINVAL, "%s", why);
}

/* Parses a word as the same argument of the request that makes such an object. */
static int read_argument(const struct reader *reader, enum request_id request, size_t index,
			 struct value *value)
{
	return value_parse(&request_table[request].arguments[index], reader->words.items[index + 1],
			   value, reader->problem);
}

static int read_space(struct reader *reader)
{
	struct value name;
	struct value size;
	struct value fit;

	if (reader->words.count != 4 || read_argument(reader, REQUEST_SPACE_SET, 0, &name) ||
	    read_argument(reader, REQUEST_SPACE_SET, 1, &size) ||
	    value_parse(&space_option_table.fields[SPACE_OPTION_FIT], reader->words.items[3], &fit,
			NULL))
		return refuse(reader, "the space is malformed");
	return spaces_set(reader->scene, name.text, size.dimensions, (enum space_fit)fit.choice,
			  reader->problem);
}

static int read_image(struct reader *reader)
{
	struct value name;
	struct value size;

	if (reader->words.count != 4 || read_argument(reader, REQUEST_IMAGE_SET, 0, &name) ||
	    read_argument(reader, REQUEST_IMAGE_SET, 1, &size))
		return refuse(reader, "the image is malformed");

	uint8_t *rgba = reader->read_icon(strtoull(reader->words.items[3], NULL, 16),
					  image_bytes(size.dimensions), reader->data);
	if (!rgba)
		return 0;

	/* It was stored for a timer's sake alone. */
	struct image *image =
		images_set(reader->scene, name.text, size.dimensions, rgba, reader->problem);
	if (image)
		image->temporary = true;
	free(rgba);
	return image ? 0 : -EINVAL;
}

static int read_fields(const struct reader *reader, struct options *state, struct options *options)
{
	for (size_t i = 2; i < reader->words.count; i++) {
		const char *word = reader->words.items[i];
		int error = options_find(&state_table, word, strcspn(word, "=")) >= 0
				    ? options_set_word(state, &state_table, word, reader->problem)
				    : options_set_word(options, &timer_option_table, word,
						       reader->problem);
		if (error)
			return error;
	}
	return 0;
}

/* The checksum was right, so one odd timer must not cost the others their credit. */
static void make_possible(struct timer *timer)
{
	if (timer->duration_ns < timer->remaining_ns)
		timer->duration_ns = timer->remaining_ns;
	if (timer->duration_ns == 0 && (timer->options.repeat || timer->gauge))
		timer->duration_ns = NS_PER_SECOND;
	if (timer->charges > timer->options.charges)
		timer->charges = timer->options.charges;
}

static int read_timer(struct reader *reader)
{
	struct value name;
	struct options state = {0};
	struct options options = {0};

	if (read_argument(reader, REQUEST_TIMER_START, 0, &name) ||
	    read_fields(reader, &state, &options))
		return -EINVAL;

	struct timer timer = {
		.duration_ns = state.values[DURATION].duration_ns,
		.remaining_ns = state.values[REMAINING].duration_ns,
		.charges = state.values[READY].integer,
		.paused = options_flag(&state, PAUSED),
		.armed = options_flag(&state, ARMED),
		.expired = options_flag(&state, EXPIRED),
		.warned = options_flag(&state, WARNED),
		.gauge = options_get(&state, GAUGE) != NULL,
		.gauge_progress = state.values[GAUGE].number,
	};
	snprintf(timer.object.name, sizeof(timer.object.name), "%s", name.text);
	timer_options_init(&timer.options);
	timer_options_apply(&timer.options, &options);
	if (!timer.options.persist)
		return refuse(reader, "the timer is not persistent");
	make_possible(&timer);
	reader->timer = timers_restore(reader->scene, &timer, reader->problem);
	return reader->timer ? 0 : -EINVAL;
}

static int read_once(struct reader *reader)
{
	if (!reader->timer || reader->words.count != 2 ||
	    strlen(reader->words.items[1]) > LIMIT_ONCE_BYTES)
		return refuse(reader, "the ID is malformed");
	object_table_edit(timers_table(reader->scene), reader->timer);
	once_list_add(&reader->timer->once, reader->words.items[1], &reader->scene->undo_log);
	return 0;
}

static int read_line(struct reader *reader, char *line, size_t length)
{
	static const struct {
		const char *kind;
		int (*read)(struct reader *reader);
	} kinds[] = {
		{"once", read_once},
		{"timer", read_timer},
		{"image", read_image},
		{"space", read_space},
	};

	if (words_split(&reader->words, line, length, reader->problem))
		return -EINVAL;
	for (size_t i = 0; reader->words.count >= 2 && i < ARRAY_LENGTH(kinds); i++)
		if (strcmp(reader->words.items[0], kinds[i].kind) == 0)
			return kinds[i].read(reader);
	return refuse(reader, "it is of no known kind");
}

/* `body` ends in a newline. */
static int read_body(struct reader *reader, char *body, size_t length)
{
	char *line = (char *)memchr(body, '\n', length) + 1;

	for (size_t number = 2; line < body + length; number++) {
		char *end = memchr(line, '\n', (size_t)(body + length - line));
		if (read_line(reader, line, (size_t)(end - line)))
			return problem_set(reader->problem, -EINVAL, "line %zu: %s", number,
					   reader->problem->message);
		line = end + 1;
	}
	return 0;
}

static int check_frame(const char *text, size_t length, struct problem *problem)
{
	char expected[ENDING_LENGTH + 1];

	if (length <= strlen(HEADING) + ENDING_LENGTH ||
	    memcmp(text, HEADING, strlen(HEADING)) != 0)
		return problem_set(problem, -EINVAL, "it is not a whole state file");

	/* Every version ends alike, so that a damaged number is not taken for a later version. */
	size_t body_length = length - ENDING_LENGTH;
	snprintf(expected, sizeof(expected), "end %016" PRIx64 "\n",
		 digest_bytes(text, body_length));
	if (text[body_length - 1] != '\n' ||
	    memcmp(text + body_length, expected, ENDING_LENGTH) != 0)
		return problem_set(problem, -EINVAL, "its checksum is wrong");

	long version = strtol(text + strlen(HEADING), NULL, 10);
	if (version > STATE_FILE_VERSION)
		return problem_set(problem, -ENOTSUP, "a later release wrote it, in format %ld",
				   version);
	return version < 1 ? problem_set(problem, -EINVAL, "it has no version") : 0;
}

int state_file_read(struct scene *scene, const char *text, size_t length, icon_reader read_icon,
		    void *data, struct problem *problem)
{
	int error = check_frame(text, length, problem);
	if (error)
		return error;

	struct reader reader = {scene, read_icon, data, problem, {0}, NULL};
	char *body = memory_copy(text, length - ENDING_LENGTH);
	scene_begin(scene);
	error = read_body(&reader, body, length - ENDING_LENGTH);
	if (error)
		scene_rollback(scene);
	else
		scene_commit(scene);
	words_finish(&reader.words);
	free(body);
	return error;
}

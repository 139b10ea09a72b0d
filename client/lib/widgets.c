/* The typed calls for text, pictures, boxes and gauges. */
#include <math.h>

#include "client/lib/internal.h"

/* `first` is the option that the call has a parameter for, or one with no key. */
static int set(struct ooze *ooze, enum request_id id, const char *pattern, struct ooze_option first,
	       const struct ooze_option *options)
{
	if (!ooze)
		return -EINVAL;
	line_begin(ooze, id);
	line_name(ooze, pattern);
	line_options(ooze, (struct ooze_option[]){first, OOZE_END});
	return line_send(ooze, options);
}

static int get(struct ooze *ooze, enum request_id id, const char *name, struct ooze_widget *widget)
{
	int result = request_answer(ooze, id, name, widget);

	if (result < 0 || !widget)
		return result;
	return request_decoded(ooze, ooze_fields_widget(&ooze->reply->fields, widget));
}

int ooze_fields_widget(const struct ooze_fields *fields, struct ooze_widget *widget)
{
	struct ooze_widget read = {
		.x = ooze_fields_number(fields, "x", NAN),
		.y = ooze_fields_number(fields, "y", NAN),
		.width = ooze_fields_number(fields, "width", NAN),
		.height = ooze_fields_number(fields, "height", NAN),
		.shown = ooze_fields_flag(fields, "shown"),
	};

	if (!widget)
		return -EINVAL;
	if (isnan(read.x + read.y + read.width + read.height))
		return -EPROTO;
	*widget = read;
	return 0;
}

int ooze_text_set(struct ooze *ooze, const char *pattern, const char *words,
		  const struct ooze_option *options)
{
	return set(ooze, REQUEST_TEXT_SET, pattern,
		   (struct ooze_option)OOZE_TEXT(words ? "text" : NULL, words), options);
}

int ooze_picture_set(struct ooze *ooze, const char *pattern, const char *image,
		     const struct ooze_option *options)
{
	return set(ooze, REQUEST_PICTURE_SET, pattern,
		   (struct ooze_option)OOZE_TEXT(image ? "image" : NULL, image), options);
}

int ooze_box_set(struct ooze *ooze, const char *pattern, const struct ooze_option *options)
{
	return request_by_name(ooze, REQUEST_BOX_SET, pattern, options);
}

int ooze_gauge_set(struct ooze *ooze, const char *pattern, double value,
		   const struct ooze_option *options)
{
	return set(ooze, REQUEST_GAUGE_SET, pattern,
		   (struct ooze_option)OOZE_NUMBER("value", value), options);
}

int ooze_text_get(struct ooze *ooze, const char *name, struct ooze_widget *widget)
{
	return get(ooze, REQUEST_TEXT_GET, name, widget);
}

int ooze_text_list(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_TEXT_LIST, pattern, NULL);
}

int ooze_text_remove(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_TEXT_REMOVE, pattern, NULL);
}

int ooze_picture_get(struct ooze *ooze, const char *name, struct ooze_widget *widget)
{
	return get(ooze, REQUEST_PICTURE_GET, name, widget);
}

int ooze_picture_list(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_PICTURE_LIST, pattern, NULL);
}

int ooze_picture_remove(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_PICTURE_REMOVE, pattern, NULL);
}

int ooze_box_get(struct ooze *ooze, const char *name, struct ooze_widget *widget)
{
	return get(ooze, REQUEST_BOX_GET, name, widget);
}

int ooze_box_list(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_BOX_LIST, pattern, NULL);
}

int ooze_box_remove(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_BOX_REMOVE, pattern, NULL);
}

int ooze_gauge_get(struct ooze *ooze, const char *name, struct ooze_widget *widget)
{
	return get(ooze, REQUEST_GAUGE_GET, name, widget);
}

int ooze_gauge_list(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_GAUGE_LIST, pattern, NULL);
}

int ooze_gauge_remove(struct ooze *ooze, const char *pattern)
{
	return request_by_name(ooze, REQUEST_GAUGE_REMOVE, pattern, NULL);
}

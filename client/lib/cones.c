/* The calls for cones that take more than a row of the description can say. */
#include <string.h>

#include "client/lib/internal.h"

int ooze_cone_set(struct ooze *ooze, const char *pattern, const struct ooze_cone *cone,
		  const struct ooze_option *options)
{
	if (!ooze)
		return -EINVAL;
	line_begin(ooze, REQUEST_CONE_SET);
	line_name(ooze, pattern);
	if (cone) {
		const struct ooze_option shape[] = {
			OOZE_POINT("at", cone->eye.x, cone->eye.y),
			OOZE_NUMBER("facing", cone->facing),
			OOZE_NUMBER("fov", cone->fov),
			OOZE_NUMBER("range", cone->range),
			OOZE_END,
		};
		line_options(ooze, shape);
	}
	return line_send(ooze, options);
}

static void begin_sees(struct ooze *ooze, const char *cone, const bool *visible)
{
	line_begin(ooze, REQUEST_SEES);
	line_check_answer(ooze, visible);
	line_name(ooze, cone);
	if (cone && strchr(cone, '*'))
		line_fault(ooze, -EINVAL, "ask about a pattern of cones with ooze_request()");
	if (ooze->batch.open)
		line_fault(ooze, -EINVAL, "'sees' cannot be part of a batch");
}

static int finish_sees(struct ooze *ooze, int result, bool *visible, size_t count)
{
	if (result < 0 || !visible)
		return result;
	return request_decoded(ooze, ooze_fields_visible(&ooze->reply->fields, visible, count));
}

int ooze_sees(struct ooze *ooze, const char *cone, double x, double y, bool *visible)
{
	return ooze_sees_points(ooze, cone, &(struct ooze_point){x, y}, 1, visible);
}

int ooze_sees_target(struct ooze *ooze, const char *cone, const char *target, bool *visible)
{
	if (!ooze)
		return -EINVAL;
	begin_sees(ooze, cone, visible);
	line_name(ooze, target);
	return finish_sees(ooze, line_send(ooze, NULL), visible, 1);
}

int ooze_sees_points(struct ooze *ooze, const char *cone, const struct ooze_point *points,
		     size_t count, bool *visible)
{
	if (!ooze)
		return -EINVAL;

	struct buffer text = {0};
	struct exchange exchange = {.text = &text, .form = REPLY_JOINED};
	int result = 0;
	size_t done = 0;
	do {
		begin_sees(ooze, cone, visible);
		done += line_points(ooze, points, done, count);
		result = line_end(ooze);
		buffer_append(&text, ooze->line.data, ooze->line.length);
		exchange.requests++;
	} while (result == 0 && done < count);

	if (result == 0 && text.failed)
		result = problem_set(&ooze->problem, -ENOMEM, "out of memory");
	if (result == 0)
		result = exchange_run(ooze, &exchange);
	buffer_finish(&text);
	return finish_sees(ooze, result, visible, count);
}

int ooze_fields_visible(const struct ooze_fields *fields, bool *visible, size_t count)
{
	const char *list = ooze_fields_text(fields, "visible");

	if (!visible)
		return -EINVAL;
	if (!list || list[strspn(list, "01,")] || (strlen(list) + 1) / 2 != count)
		return -EPROTO;
	for (size_t i = 0; i < count; i++)
		visible[i] = list[2 * i] == '1';
	return 0;
}

#include "daemon/scene/widget/panels.h"

#include "common/text.h"
#include "daemon/scene/schedule/schedules.h"
#include "daemon/scene/timer/timers.h"
#include "daemon/scene/widget/widget.h"

/* It goes by names, since a box that is about to be made may have contents already. */
static int check_circle(const struct object_table *table, const char *boxes, const char *outer,
			struct problem *problem)
{
	const char *name = outer;

	for (size_t steps = 0; *name && steps <= table->count; steps++) {
		const struct box_widget *box = object_table_find(table, name);

		if (text_match(boxes, name) && (box || !text_is_pattern(boxes)))
			return problem_set(problem, -EINVAL,
					   "with in=%s, the box '%s' would be inside itself", outer,
					   name);
		name = box ? box->placement.in : "";
	}
	return 0;
}

/* The request's own value, or else its style's. An unknown style is refused elsewhere. */
static const struct value *value_of(const struct scene *scene, const struct options *options,
				    enum placement_option option, struct options *styled)
{
	const struct value *style = options_get(options, PLACEMENT_OPTION_STYLE);

	if (!style || options_get(options, option))
		return options_get(options, option);

	struct options named = {0};
	options_put(&named, PLACEMENT_OPTION_STYLE, style);
	return styles_expand(timers_styles(scene), &named, styled, NULL)
		       ? NULL
		       : options_get(styled, option);
}

int panels_check(const struct scene *scene, const char *boxes, const struct options *options,
		 struct problem *problem)
{
	const struct object_table *table = widgets_table(scene, WIDGET_BOX);
	bool by_draw_client = scene->undo_log.by_draw_client;
	struct options styled;
	const struct value *modal = value_of(scene, options, PLACEMENT_OPTION_MODAL, &styled);

	if (by_draw_client && modal && modal->choice == MODAL_ALL)
		return problem_raise(
			problem, ERROR_DRAW_SOCKET, "",
			"the draw socket does not take modal=all; that takes the group ooze");

	if (schedules_require(scene, options_get(options, PLACEMENT_OPTION_DURING), problem))
		return -ENOENT;

	const struct value *in = value_of(scene, options, PLACEMENT_OPTION_IN, &styled);
	if (!in || *in->text == '\0')
		return 0;
	if (boxes && check_circle(table, boxes, in->text, problem))
		return -EINVAL;

	const struct object *box = object_table_require(table, in->text, problem);
	if (box && box->protected && by_draw_client)
		return problem_raise(
			problem, ERROR_DRAW_SOCKET, "",
			"the draw socket cannot put anything in the protected box '%s'", in->text);
	return box ? 0 : -ENOENT;
}

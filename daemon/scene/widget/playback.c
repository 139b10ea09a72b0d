#include "daemon/scene/widget/playback.h"

#include <sys/param.h>

#include "common/text.h"
#include "daemon/scene/widget/presence.h"
#include "daemon/scene/widget/widget.h"

#define PANEL_DEPTH_MAX 64

struct players {
	bool any_moves;
	uint64_t playback_revision;
	int64_t wake_ns;
};

static bool is_on(const struct scene *scene, const struct placement *placement, int64_t *switch_ns)
{
	for (int depth = 0; depth < PANEL_DEPTH_MAX; depth++) {
		if (!presence_is_on(scene, placement, NULL, switch_ns))
			return false;
		if (*placement->in == '\0')
			return true;

		const struct widget *box =
			object_table_find(widgets_table(scene, WIDGET_BOX), placement->in);
		if (!box)
			return false;
		placement = widget_placement(box);
	}
	return false;
}

/* Returns when it must next be updated. */
static int64_t update_player(struct scene *scene, struct picture_widget *picture)
{
	struct player *player = &picture->player;
	const struct image *image = object_table_find(&images_of(scene)->table, picture->image);
	uint64_t serial = image ? image->object.serial : 0;
	int64_t switched_ns = MIN(player->switch_ns, scene->now_ns);

	player->moves = image ? image->animation != NULL : text_is_pattern(picture->image);
	player->switch_ns = NEVER;

	bool on = player->moves && is_on(scene, &picture->placement, &player->switch_ns);
	if (on && (!player->on || serial != player->image_serial)) {
		object_table_edit(widgets_table(scene, WIDGET_PICTURE), picture);
		player->since_ns = switched_ns;
		player->image_serial = serial;
		player->ended = false;
	}

	bool plays = (on || player->on) && !player->ended;
	int64_t end_ns = plays ? picture_playback(scene, picture, NULL).end_ns : NEVER;
	player->on = on;
	if (end_ns <= (on ? scene->now_ns : switched_ns)) {
		player->ended = true;
		scene_emit_named(scene, EVENT_PICTURE_ENDED, picture->widget.object.name);
	}
	return on && !player->ended ? MIN(end_ns, player->switch_ns) : player->switch_ns;
}

static void settle(struct scene *scene)
{
	struct players *players = scene_state(scene, &playback_kind);
	const struct images *images = images_of(scene);
	bool any_may_start = images->playback_revision != players->playback_revision;

	if (!players->any_moves && !any_may_start)
		return;
	*players =
		(struct players){.playback_revision = images->playback_revision, .wake_ns = NEVER};
	FOR_EACH_OBJECT(struct picture_widget, picture, widgets_table(scene, WIDGET_PICTURE)) {
		if (picture->player.moves || any_may_start)
			lower_time(&players->wake_ns, update_player(scene, picture));
		players->any_moves |= picture->player.moves;
	}
}

static void advance(struct scene *scene, int64_t from_ns)
{
	settle(scene);
}

static int64_t next_wake_ns(const struct scene *scene)
{
	return ((const struct players *)scene_state(scene, &playback_kind))->wake_ns;
}

static void init(struct scene *scene)
{
	((struct players *)scene_state(scene, &playback_kind))->wake_ns = NEVER;
}

const struct scene_kind playback_kind = {sizeof(struct players), .init = init, .advance = advance,
					 .next_wake_ns = next_wake_ns, .settle = settle};

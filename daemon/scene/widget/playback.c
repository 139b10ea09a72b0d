#include "daemon/scene/widget/playback.h"

#include <stdlib.h>
#include <sys/param.h>

#include "common/text.h"
#include "daemon/memory.h"
#include "daemon/scene/widget/presence.h"
#include "daemon/scene/widget/widget.h"
#include "protocol/field.h"

#define DEFAULT_EACH_NS (8 * NS_PER_SECOND)
#define PANEL_DEPTH_MAX 64

struct players {
	bool any_moves;
	uint64_t animations_made;
	int64_t wake_ns;
};

struct slides {
	const struct image *images[LIMIT_SLIDES];
	int count;
};

/* NEVER if that is beyond the clock. */
static int64_t after_plays(int64_t since_ns, int64_t plays, int64_t length_ns)
{
	return plays > 0 && plays < (NEVER - since_ns) / length_ns ? since_ns + plays * length_ns
								   : NEVER;
}

static struct playback play_image(const struct image *image, int plays, int64_t since_ns,
				  int64_t now_ns)
{
	const struct animation *animation = image ? image->animation : NULL;
	struct playback playback = {image,
				    {image, 0},
				    .mix = 1,
				    .count = image != NULL,
				    .next_change_ns = NEVER,
				    .end_ns = NEVER};

	if (!animation)
		return playback;

	int64_t length_ns = animation_end_ns(animation, animation->count - 1);
	int64_t into_ns = (now_ns - since_ns) % length_ns;
	playback.end_ns = after_plays(since_ns, plays < 0 ? animation->plays : plays, length_ns);
	playback.count = animation->count;
	playback.position = now_ns < playback.end_ns ? animation_frame_at(animation, into_ns)
						     : animation->count - 1;
	playback.shown.frame = playback.position;

	int64_t change_ns = now_ns - into_ns + animation_end_ns(animation, playback.position);
	playback.next_change_ns = change_ns < playback.end_ns ? change_ns : NEVER;
	return playback;
}

/* A slide fades in over the start of its time, and plays from then on if it is an animation. */
static struct playback play_slides(const struct picture_widget *picture,
				   const struct slides *slides, int plays, int64_t now_ns)
{
	int64_t each_ns = picture->each_ns > 0 ? picture->each_ns : DEFAULT_EACH_NS;
	int64_t fade_ns = MIN(picture->placement.fade_ns, each_ns);
	int64_t last = plays == 1 || slides->count == 1 ? slides->count - 1 : INT64_MAX;
	int64_t step = MIN((now_ns - picture->player.since_ns) / each_ns, last);
	int64_t since_ns = picture->player.since_ns + step * each_ns;
	struct playback playback =
		play_image(slides->images[step % slides->count], -1, since_ns, now_ns);

	playback.first = slides->images[0];
	playback.step = step;
	playback.position = (int)(step % slides->count);
	playback.count = slides->count;
	playback.end_ns =
		after_plays(picture->player.since_ns, plays == 1 ? slides->count : 0, each_ns);
	if (step < last) {
		playback.coming.image = slides->images[(step + 1) % slides->count];
		playback.next_change_ns = MIN(playback.next_change_ns, since_ns + each_ns);
	}
	if (step > 0 && now_ns - since_ns < fade_ns) {
		playback.leaving = play_image(slides->images[(step - 1) % slides->count], -1,
					      since_ns - each_ns, now_ns)
					   .shown;
		playback.mix = (double)(now_ns - since_ns) / (double)fade_ns;
		playback.next_change_ns = now_ns;
	}
	return playback;
}

static int add_slide(void *image, void *data)
{
	struct slides *slides = data;

	slides->images[slides->count++] = image;
	return slides->count == LIMIT_SLIDES ? -E2BIG : 0;
}

struct playback playback_of(const struct scene *scene, const struct picture_widget *picture,
			    const struct image *removed)
{
	int plays = widget_given(&picture->widget, PICTURE_OPTION_LOOP) ? !picture->loop : -1;
	struct slides slides;

	slides.count = 0;
	object_table_each(&images_of(scene)->table, picture->image, add_slide, &slides, NULL);
	if (slides.count > 0 && text_is_pattern(picture->image))
		return play_slides(picture, &slides, plays, scene->now_ns);
	return play_image(slides.count > 0 ? slides.images[0] : removed, plays,
			  picture->player.since_ns, scene->now_ns);
}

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

static void emit_ended(struct scene *scene, const char *name)
{
	struct buffer fields = {0};

	field_text(&fields, "name", name);
	scene_emit(scene, EVENT_PICTURE_ENDED, name, memory_check(fields.data));
	buffer_finish(&fields);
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
	int64_t end_ns = plays ? playback_of(scene, picture, NULL).end_ns : NEVER;
	player->on = on;
	if (end_ns <= (on ? scene->now_ns : switched_ns)) {
		player->ended = true;
		emit_ended(scene, picture->widget.object.name);
	}
	return on && !player->ended ? MIN(end_ns, player->switch_ns) : player->switch_ns;
}

static void settle(struct scene *scene)
{
	struct players *players = scene_state(scene, &playback_kind);
	const struct images *images = images_of(scene);
	bool any_may_start = images->animations_made != players->animations_made;

	if (!players->any_moves && !any_may_start)
		return;
	*players = (struct players){.animations_made = images->animations_made, .wake_ns = NEVER};
	FOR_EACH_OBJECT(struct picture_widget, picture, widgets_table(scene, WIDGET_PICTURE)) {
		if (picture->player.moves || any_may_start)
			lower_time(&players->wake_ns, update_player(scene, picture));
		players->any_moves |= picture->player.moves;
	}
}

void playback_take_options(struct scene *scene, struct picture_widget *picture,
			   const struct options *options)
{
	if (!options_get(options, PICTURE_OPTION_IMAGE) &&
	    !options_get(options, PICTURE_OPTION_LOOP) &&
	    !options_get(options, PICTURE_OPTION_EACH))
		return;

	const struct image *image = object_table_find(&images_of(scene)->table, picture->image);
	struct players *players = scene_state(scene, &playback_kind);

	picture->player = (struct player){
		.moves = !image || image->animation, .since_ns = scene->now_ns, .switch_ns = NEVER};
	players->any_moves |= picture->player.moves;
}

static void advance(struct scene *scene, int64_t from_ns)
{
	settle(scene);
}

static int64_t next_wake_ns(const struct scene *scene)
{
	return ((const struct players *)scene_state(scene, &playback_kind))->wake_ns;
}

static void *create(struct scene *scene)
{
	return memory_copy(&(struct players){.wake_ns = NEVER}, sizeof(struct players));
}

const struct scene_kind playback_kind = {create, free, advance, next_wake_ns, .settle = settle};

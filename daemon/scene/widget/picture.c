#include "daemon/scene/widget/picture.h"

#include <sys/param.h>

#include "common/text.h"
#include "protocol/field.h"

#define DEFAULT_EACH_NS (8 * NS_PER_SECOND)

static const struct option_slot slots[] = {PICTURE_OPTION_SLOTS(struct picture_widget){0}};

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

struct playback picture_playback(const struct scene *scene, const struct picture_widget *picture,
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

void picture_take_options(struct scene *scene, struct picture_widget *picture,
			  const struct options *options)
{
	if (!options_get(options, PICTURE_OPTION_IMAGE) &&
	    !options_get(options, PICTURE_OPTION_LOOP) &&
	    !options_get(options, PICTURE_OPTION_EACH))
		return;

	const struct image *image = object_table_find(&images_of(scene)->table, picture->image);

	picture->player = (struct player){
		.moves = !image || image->animation, .since_ns = scene->now_ns, .switch_ns = NEVER};
	images_of(scene)->playback_revision += picture->player.moves;
}

static int apply(struct widget *widget, const struct options *options, struct problem *problem)
{
	const struct picture_widget *picture = (struct picture_widget *)widget;
	const char *star = strchr(picture->image, '*');

	if (*picture->image == '\0')
		return problem_set(problem, -EINVAL, "the picture '%s' needs an image: image=NAME",
				   widget->object.name);
	if (star && (star == picture->image || strcmp(star - 1, "/*") != 0))
		return problem_set(problem, -EINVAL, "a slideshow's images are given as FOLDER/*");
	if (options_get(options, PICTURE_OPTION_EACH) && picture->each_ns < NS_PER_MS)
		return problem_set(problem, -EINVAL, "each: a slide needs 1ms or more");
	return 0;
}

static void describe(const struct scene *scene, const struct widget *widget, struct buffer *fields)
{
	const struct picture_widget *picture = (const struct picture_widget *)widget;
	struct playback playback = picture_playback(scene, picture, NULL);
	const struct field *options = picture_option_table.fields;

	field_text(fields, "image", picture->image);
	field_integer(fields, "frame",
		      picture->player.on ? playback.position + 1 : playback.count > 0);
	field_integer(fields, "frames", playback.count);
	field_text(fields, "fit", options[PICTURE_OPTION_FIT].choices[picture->fit]);
	if (placement_given(&picture->placement, PLACEMENT_OPTION_SIZE)) {
		field_key(fields, "size");
		value_format(&options[PLACEMENT_OPTION_SIZE],
			     &(struct value){.size = picture->placement.size}, fields);
	}
}

const struct widget_type picture_type = {
	.object = {"picture", sizeof(struct picture_widget), .limit = LIMIT_WIDGETS},
	.options = &picture_option_table,
	.slots = slots,
	.placement_offset = offsetof(struct picture_widget, placement),
	.image_offset = offsetof(struct picture_widget, image),
	.apply = apply,
	.describe = describe,
};

#include "common/image-file/decoder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/clock.h"
#include "common/image-file/exif.h"

#define MEGAPIXEL 1e6
#define SOURCE_SIDE_MAX 65535
#define STREAMED_MEGAPIXELS_MAX 256
#define WHOLE_MEGAPIXELS_MAX 32
#define ANIMATION_MEGAPIXELS_MAX 2000

/* Files are made for browsers, which show a frame of 10 ms or less for 100 ms. */
#define TOO_SHORT_MS 10
#define DEFAULT_DELAY_MS 100

void decoding_finish(struct decoding *decoding)
{
	profile_destroy(decoding->profile);
	shrinker_finish(&decoding->shrinker);
	free(decoding->row);
	free(decoding->frame.image.rgba);
}

int decoding_damaged(const struct decoding *decoding, const char *cause)
{
	return problem_set(decoding->problem, -EINVAL, "%s is a damaged %s: %s", decoding->name,
			   decoding->format, cause);
}

int decoding_out_of_memory(const struct decoding *decoding)
{
	return problem_set(decoding->problem, -ENOMEM, "out of memory");
}

static int check_limits(const struct decoding *decoding, double width, double height)
{
	int most = decoding->whole ? WHOLE_MEGAPIXELS_MAX : STREAMED_MEGAPIXELS_MAX;
	int count = decoding->frame.count;

	if (count > IMAGE_FILE_FRAMES_MAX)
		return problem_set(decoding->problem, -E2BIG, "%s has more than %d frames",
				   decoding->name, IMAGE_FILE_FRAMES_MAX);
	if (!decoding->scalable &&
	    (fmax(width, height) > SOURCE_SIDE_MAX || width * height > most * MEGAPIXEL))
		return problem_set(decoding->problem, -E2BIG,
				   "%s is %.0fx%.0f, and the limit for such a file is %d "
				   "megapixels, and %d on a side",
				   decoding->name, width, height, most, SOURCE_SIDE_MAX);
	if (count > 1 && count * width * height > ANIMATION_MEGAPIXELS_MAX * MEGAPIXEL)
		return problem_set(decoding->problem, -E2BIG,
				   "%s has %d frames of %.0fx%.0f, and the limit is %d megapixels "
				   "in all",
				   decoding->name, count, width, height, ANIMATION_MEGAPIXELS_MAX);
	if (!decoding->target.width && fmax(width, height) > IMAGE_FILE_SIDE_MAX)
		return problem_set(decoding->problem, -E2BIG,
				   "%s is %.0fx%.0f, and the limit is %dx%d; a picture that is "
				   "given a size, such as full, is scaled to it",
				   decoding->name, width, height, IMAGE_FILE_SIDE_MAX,
				   IMAGE_FILE_SIDE_MAX);
	return 0;
}

static double choose_zoom(const struct decoding *decoding, double width, double height)
{
	const struct image_target *target = &decoding->target;
	bool on_its_side = exif_is_on_its_side(decoding->orientation);
	double across = (on_its_side ? target->height : target->width) / width;
	double down = (on_its_side ? target->width : target->height) / height;
	double most = IMAGE_FILE_SIDE_MAX / fmax(width, height);
	double zoom = fmin(target->cover ? fmax(across, down) : fmin(across, down), most);

	return decoding->scalable ? zoom : fmin(zoom, 1);
}

int decoding_plan(struct decoding *decoding, double width, double height)
{
	if (!(width > 0 && height > 0) || decoding->frame.count < 1)
		return decoding_damaged(decoding, "it has no pixels");

	int error = check_limits(decoding, width, height);
	if (error)
		return error;

	decoding->frame.fitted =
		decoding->target.width &&
		(decoding->scalable || decoding->target.shrink || decoding->frame.count > 1 ||
		 fmax(width, height) > IMAGE_FILE_SIDE_MAX);

	double zoom = decoding->frame.fitted ? choose_zoom(decoding, width, height) : 1;
	decoding->frame.image.width = (int)fmax(round(width * zoom), 1);
	decoding->frame.image.height = (int)fmax(round(height * zoom), 1);
	return 0;
}

int decoding_begin(struct decoding *decoding, int width, int height)
{
	decoding->row = malloc((size_t)width * 4);
	if (!decoding->row ||
	    !shrinker_init(&decoding->shrinker, width, height, &decoding->frame.image))
		return decoding_out_of_memory(decoding);
	return 0;
}

/* In place, to the middle part that has the target's shape. */
static void crop(struct image_file *image, const struct image_target *target)
{
	double zoom =
		fmin((double)image->width / target->width, (double)image->height / target->height);
	ptrdiff_t width = (ptrdiff_t)fmax(round(target->width * zoom), 1);
	ptrdiff_t height = (ptrdiff_t)fmax(round(target->height * zoom), 1);
	const uint8_t *first =
		image->rgba +
		((image->height - height) / 2 * image->width + (image->width - width) / 2) * 4;

	for (ptrdiff_t y = 0; y < height; y++)
		memmove(image->rgba + y * width * 4, first + y * image->width * 4,
			(size_t)width * 4);
	*image = (struct image_file){(int)width, (int)height, image->rgba};
}

static int deliver(struct decoding *decoding)
{
	struct image_frame frame = decoding->frame;
	int result = exif_turn_upright(&frame.image, decoding->orientation, decoding->problem);

	if (result == 0 && frame.fitted && decoding->target.crop)
		crop(&frame.image, &decoding->target);
	if (result == 0)
		result = decoding->sink.take(&frame, decoding->sink.data);
	decoding->frame.image.rgba = frame.image.rgba;
	decoding->frame.index++;
	return result;
}

int decoding_put_row(struct decoding *decoding)
{
	struct image_file *image = &decoding->frame.image;

	if (!image->rgba)
		image->rgba = malloc((size_t)image->width * (size_t)image->height * 4);
	if (!image->rgba)
		return decoding_out_of_memory(decoding);
	if (decoding->profile)
		profile_apply(decoding->profile, decoding->row, decoding->shrinker.width);
	return shrinker_put(&decoding->shrinker, decoding->row) ? deliver(decoding) : 0;
}

int decoding_put_frame(struct decoding *decoding, const uint8_t *rgba, double delay_ms)
{
	size_t stride = (size_t)decoding->shrinker.width * 4;
	int result = 0;

	decoding->frame.delay_ns =
		llround((delay_ms > TOO_SHORT_MS ? delay_ms : DEFAULT_DELAY_MS) * NS_PER_MS);
	for (int y = 0; result == 0 && y < decoding->shrinker.height; y++, rgba += stride) {
		memcpy(decoding->row, rgba, stride);
		result = decoding_put_row(decoding);
	}
	return result;
}

#include "client/window/picture.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

#include "client/window/wake.h"

/* Something that blinks would otherwise make a new window, and end direct scan-out, each time. */
#define LINGER_NS NS_PER_SECOND

/* The rest is left for the window's frame, and the desktop's bars. */
#define DESKTOP_SHARE 0.85

void picture_init(struct picture *picture, struct backdrop *backdrop)
{
	*picture = (struct picture){.backdrop = backdrop, .zoom = 1};
	pixman_region32_init(&picture->touched);
	pixman_region32_init(&picture->damage);
}

void picture_finish(struct picture *picture)
{
	picture_detach(picture);
	backdrop_destroy(picture->backdrop);
	pixman_region32_fini(&picture->touched);
	pixman_region32_fini(&picture->damage);
}

int picture_attach(struct picture *picture, int memory_fd)
{
	void *memory = mmap(NULL, WINDOW_MEMORY_BYTES, PROT_READ, MAP_SHARED, memory_fd, 0);

	if (memory == MAP_FAILED)
		return -errno;
	picture->memory = memory;
	return 0;
}

static void reset(struct picture *picture)
{
	pixman_region32_union(&picture->damage, &picture->damage, &picture->touched);
	pixman_region32_clear(&picture->touched);
	if (picture->overlay)
		pixman_image_unref(picture->overlay);
	picture->overlay = NULL;
}

void picture_detach(struct picture *picture)
{
	reset(picture);
	if (picture->memory)
		munmap(picture->memory, WINDOW_MEMORY_BYTES);
	picture->memory = NULL;
	picture->shown = false;
	picture->unmap_ns = 0;
}

bool picture_fit_desktop(struct picture *picture, int *width, int *height, int desktop_width,
			 int desktop_height)
{
	double zoom = fmin((double)desktop_width / *width, (double)desktop_height / *height);

	if (zoom >= 1 || zoom <= 0)
		return false;
	picture->zoom = zoom * DESKTOP_SHARE;
	*width = (int)ceil(*width * picture->zoom);
	*height = (int)ceil(*height * picture->zoom);
	return true;
}

/* Each pixel is the mean of those that it covers, so thin lines and small words stay whole. */
static void set_zoom(pixman_image_t *image, double zoom)
{
	pixman_fixed_t scale = pixman_double_to_fixed(1 / zoom);
	pixman_transform_t transform;
	int count;
	pixman_fixed_t *filter = pixman_filter_create_separable_convolution(
		&count, scale, scale, PIXMAN_KERNEL_BOX, PIXMAN_KERNEL_BOX, PIXMAN_KERNEL_BOX,
		PIXMAN_KERNEL_BOX, 2, 2);

	pixman_transform_init_scale(&transform, scale, scale);
	pixman_image_set_transform(image, &transform);
	pixman_image_set_repeat(image, PIXMAN_REPEAT_PAD);
	if (filter)
		pixman_image_set_filter(image, PIXMAN_FILTER_SEPARABLE_CONVOLUTION, filter, count);
	free(filter);
}

void picture_read_boxes(const struct picture *picture, const struct window_frame *frame, int count,
			pixman_region32_t *region)
{
	pixman_box32_t boxes[WINDOW_BOXES_MAX];
	double zoom = picture->zoom;
	int blur = zoom < 1 ? 2 : 0;

	for (int i = 0; i < count; i++) {
		const struct window_box *box = &frame->boxes[i];

		boxes[i] = (pixman_box32_t){
			(int)(box->x1 * zoom) - blur, (int)(box->y1 * zoom) - blur,
			(int)(box->x2 * zoom) + blur, (int)(box->y2 * zoom) + blur};
	}
	pixman_region32_init_rects(region, boxes, count);
}

int picture_take_frame(struct picture *picture, const struct window_frame *frame, int box_count)
{
	pixman_region32_t changed;
	bool shown = frame->flags & WINDOW_FRAME_SHOWN;

	if (frame->flags & WINDOW_FRAME_RESET)
		reset(picture);
	if (!picture->overlay && window_size_is_valid(frame->width, frame->height)) {
		picture->overlay =
			pixman_image_create_bits(PIXMAN_a8r8g8b8, frame->width, frame->height,
						 picture->memory, frame->width * 4);
		if (picture->overlay && picture->zoom < 1)
			set_zoom(picture->overlay, picture->zoom);
	}
	if (!picture->overlay && box_count > 0)
		return -EPROTO;

	picture_read_boxes(picture, frame, box_count, &changed);
	pixman_region32_union(&picture->damage, &picture->damage, &changed);
	pixman_region32_union(&picture->touched, &picture->touched, &changed);
	pixman_region32_fini(&changed);

	if (!shown)
		pixman_region32_clear(&picture->touched);
	if (picture->shown && !shown)
		picture->unmap_ns = clock_now_ns() + LINGER_NS;
	picture->shown = shown;
	return 0;
}

bool picture_needs_window(const struct picture *picture, int64_t *wake_ns)
{
	return picture->shown || !is_due(picture->unmap_ns, wake_ns);
}

void picture_add_content(const struct picture *picture, const struct shm_buffer *buffer,
			 pixman_region32_t *region)
{
	if (picture->backdrop)
		pixman_region32_union_rect(region, region, 0, 0, (unsigned)buffer->width,
					   (unsigned)buffer->height);
	else
		pixman_region32_union(region, region, (pixman_region32_t *)&picture->touched);
}

/* Outside its source, pixman takes transparent pixels. */
static void composite(pixman_op_t op, pixman_image_t *source, struct shm_buffer *buffer,
		      pixman_region32_t *region)
{
	int count;
	const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);

	for (const pixman_box32_t *box = boxes; box < boxes + count; box++)
		pixman_image_composite32(op, source, NULL, buffer->image, box->x1, box->y1, 0, 0,
					 box->x1, box->y1, box->x2 - box->x1, box->y2 - box->y1);
}

void picture_paint(struct picture *picture, struct shm_buffer *buffer, pixman_region32_t *region)
{
	pixman_image_t *backdrop =
		picture->backdrop ? backdrop_image(picture->backdrop, buffer->width, buffer->height)
				  : NULL;

	pixman_region32_intersect_rect(region, region, 0, 0, (unsigned)buffer->width,
				       (unsigned)buffer->height);
	if (backdrop)
		composite(PIXMAN_OP_SRC, backdrop, buffer, region);
	if (picture->overlay)
		composite(backdrop ? PIXMAN_OP_OVER : PIXMAN_OP_SRC, picture->overlay, buffer,
			  region);
	else if (!backdrop)
		composite(PIXMAN_OP_CLEAR, buffer->image, buffer, region);
}

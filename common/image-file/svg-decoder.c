/*
 * SVG, through librsvg. A few lines of SVG can ask for any amount of memory and time, and librsvg
 * aborts when it cannot allocate. So a child process draws it, under limits, into shared memory.
 *
 * librsvg is given no base address, and then refuses every reference but a `data:` one.
 */
#include <fcntl.h>
#include <librsvg/rsvg.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/image-file/decoder.h"
#include "common/io.h"

/* clang-format off */
#define FUNCTIONS(X) \
	X(rsvg_handle_new_from_data) X(rsvg_handle_set_dpi) X(rsvg_handle_render_document) \
	X(rsvg_handle_get_intrinsic_size_in_pixels) X(rsvg_handle_get_intrinsic_dimensions) \
	X(cairo_image_surface_create_for_data) X(cairo_create) X(cairo_scale)
/* clang-format on */

enum {
	MEMORY_MIB_MAX = 320,
	PROCESSOR_SECONDS_MAX = 5,
	SECONDS_MAX =
		30, /* for a child that waits on a lock which another thread held at the fork */
	CSS_DPI = 96,
	CSS_WIDTH = 300, /* of a drawing that gives no size at all */
	CSS_HEIGHT = 150,
};

/* Only the pages that are written take memory. */
struct shared {
	bool finished;
	struct problem problem;
	int width;
	int height;
	uint32_t pixels[IMAGE_FILE_SIDE_MAX * IMAGE_FILE_SIDE_MAX]; /* premultiplied ARGB */
};

struct rsvg {
	FUNCTIONS(LIBRARY_MEMBER)
};

static RsvgRectangle natural_size(const struct rsvg *call, RsvgHandle *handle)
{
	RsvgRectangle size = {0};
	gboolean has_view_box = FALSE;

	call->rsvg_handle_set_dpi(handle, CSS_DPI);
	if (call->rsvg_handle_get_intrinsic_size_in_pixels(handle, &size.width, &size.height))
		return size;
	call->rsvg_handle_get_intrinsic_dimensions(handle, NULL, NULL, NULL, NULL, &has_view_box,
						   &size);
	return has_view_box ? (RsvgRectangle){0, 0, size.width, size.height}
			    : (RsvgRectangle){0, 0, CSS_WIDTH, CSS_HEIGHT};
}

static int refuse_cost(const struct decoding *decoding)
{
	return problem_set(decoding->problem, -E2BIG,
			   "%s is an SVG that needs more than %d MiB or %d s to draw",
			   decoding->name, MEMORY_MIB_MAX, PROCESSOR_SECONDS_MAX);
}

static int refuse(const struct decoding *decoding, GError *cause)
{
	const char *message = cause ? cause->message : "no cause is known";

	if (strstr(message, "NoMemory"))
		return refuse_cost(decoding);
	return problem_set(decoding->problem, -EINVAL, "%s is an SVG that cannot be drawn: %.*s",
			   decoding->name, (int)strcspn(message, "\n"), message);
}

/* In the child, which frees nothing. */
static int draw(struct decoding *decoding, struct shared *shared)
{
	static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
	static const struct library library = {"librsvg-2.so.2", "librsvg2-2", names};
	struct rsvg call;
	GError *cause = NULL;
	int error = library_load(&library, &call, decoding->name, decoding->problem);

	if (error)
		return error;

	RsvgHandle *handle =
		call.rsvg_handle_new_from_data(decoding->bytes, decoding->size, &cause);
	if (!handle)
		return refuse(decoding, cause);

	RsvgRectangle size = natural_size(&call, handle);
	error = decoding_plan(decoding, size.width, size.height);
	if (error)
		return error;
	shared->width = decoding->frame.image.width;
	shared->height = decoding->frame.image.height;

	cairo_t *cairo = call.cairo_create(call.cairo_image_surface_create_for_data(
		(unsigned char *)shared->pixels, CAIRO_FORMAT_ARGB32, shared->width, shared->height,
		shared->width * 4));
	call.cairo_scale(cairo, shared->width / size.width, shared->height / size.height);
	return call.rsvg_handle_render_document(handle, cairo, &size, &cause)
		       ? 0
		       : refuse(decoding, cause);
}

/* What counts against RLIMIT_DATA already. */
static rlim_t data_bytes(void)
{
	char line[256];
	const char *kib = io_find_line("/proc/self/status", "VmData:", line, sizeof(line));

	return kib ? (rlim_t)strtoull(kib, NULL, 10) << 10 : 0;
}

static void confine(void)
{
	rlim_t bytes = data_bytes() + ((rlim_t)MEMORY_MIB_MAX << 20);

	setrlimit(RLIMIT_DATA, &(struct rlimit){bytes, bytes});
	setrlimit(RLIMIT_CPU, &(struct rlimit){PROCESSOR_SECONDS_MAX, PROCESSOR_SECONDS_MAX});
	setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
	alarm(SECONDS_MAX);
	dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
	closefrom(STDERR_FILENO + 1);
}

static int draw_in_child(struct decoding *decoding, struct shared *shared)
{
	pid_t child = fork();

	if (child < 0)
		return decoding_out_of_memory(decoding);
	if (child == 0) {
		confine();
		decoding->problem = &shared->problem;
		draw(decoding, shared);
		shared->finished = true;
		_exit(0);
	}
	while (waitpid(child, NULL, 0) < 0 && errno == EINTR)
		continue;
	if (!shared->finished)
		return refuse_cost(decoding);
	return shared->problem.error ? problem_set(decoding->problem, shared->problem.error, "%s",
						   shared->problem.message)
				     : 0;
}

static int put_rows(struct decoding *decoding, const struct shared *shared)
{
	const uint32_t *pixel = shared->pixels;

	decoding->frame.image = (struct image_file){shared->width, shared->height, NULL};

	int result = decoding_begin(decoding, shared->width, shared->height);
	for (int y = 0; result == 0 && y < shared->height; y++) {
		uint8_t *out = decoding->row;

		for (int x = 0; x < shared->width; x++, pixel++) {
			uint32_t alpha = *pixel >> 24;

			for (int shift = 16; shift >= 0; shift -= 8)
				*out++ = (uint8_t)(((*pixel >> shift & 0xff) * 255 + alpha / 2) /
						   MAX(alpha, 1));
			*out++ = (uint8_t)alpha;
		}
		result = decoding_put_row(decoding);
	}
	return result;
}

int decode_svg(struct decoding *decoding)
{
	struct shared *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (shared == MAP_FAILED)
		return decoding_out_of_memory(decoding);
	decoding->scalable = true;
	decoding->frame.fitted = decoding->target.width != 0;

	int result = draw_in_child(decoding, shared);
	if (result == 0)
		result = put_rows(decoding, shared);
	munmap(shared, sizeof(*shared));
	return result;
}

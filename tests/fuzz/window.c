/*
 * Each end of protocol/window.h takes any messages from the other, and ooze-window any flags.
 * The input is a run of packets, each after a byte that gives its length.
 */
#include <getopt.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/window/arguments.h"
#include "client/window/channel.h"
#include "common/fd-passing.h"
#include "daemon/output/window/window.h"
#include "tests/fuzz/fuzz.h"

enum {
	SIDE = 16 /* of the part that is painted */
};

struct packets {
	const uint8_t *data;
	size_t size;
	int ends[2]; /* they are sent into the first, and read from the second */
};

static struct packets packets_open(const uint8_t *data, size_t size)
{
	struct packets packets = {data, size, {0}};

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, packets.ends))
		abort();
	return packets;
}

static bool packets_send_next(struct packets *packets)
{
	if (packets->size == 0 || packets->data[0] >= packets->size)
		return false;

	size_t length = packets->data[0];
	packets->data += 1 + length;
	packets->size -= 1 + length;
	return send(packets->ends[0], packets->data - length, length, MSG_NOSIGNAL) >= 0;
}

static void on_draw(struct backend *backend)
{
	abort(); /* no frame was asked for */
}

static void on_point(struct backend *backend, const struct session_pointer *pointer)
{
	const struct screen *screen = &backend->report.layout.screen;

	assert(pointer->x >= 0 && pointer->x < screen->width);
	assert(pointer->y >= 0 && pointer->y < screen->height);
}

static void on_changed(uv_async_t *changed)
{
	struct backend *backend = changed->data;
	const struct screen *screen = &backend->report.layout.screen;

	window_backend.dispatch(backend);
	assert(window_size_is_valid(screen->columns, screen->rows));
	assert(memchr(backend->report.connector, 0, sizeof(backend->report.connector)));
}

/* A window that stands by is sent a frame at once, so there is one to answer. */
static void check_daemons_end(const uint8_t *data, size_t size)
{
	struct packets packets = packets_open(data, size);
	struct backend *backend = calloc(1, window_backend.size);
	struct output_settings settings;
	uv_loop_t *loop = uv_default_loop();
	uv_async_t changed = {.data = backend};

	output_settings_init(&settings);
	settings.rotate = (int)(size % 4) * 90;
	uv_async_init(loop, &changed, on_changed);
	*backend = (struct backend){.ops = &window_backend,
				    .loop = loop,
				    .settings = &settings,
				    .changed = &changed,
				    .draw = on_draw,
				    .point = on_point};
	window_backend.init(backend);
	window_backend.configure(backend);
	if (window_attach(backend, (enum window_kind)(size % 3), packets.ends[1], true, NULL))
		abort();
	while (packets_send_next(&packets))
		for (int turn = 0; turn < 3; turn++)
			uv_run(loop, UV_RUN_NOWAIT);

	close(packets.ends[0]);
	uv_run(loop, UV_RUN_NOWAIT);
	assert(backend->report.reason == REASON_NO_WINDOW);
	window_backend.finish(backend);
	uv_close((uv_handle_t *)&changed, NULL);
	uv_run(loop, UV_RUN_NOWAIT);
	free(backend);
}

static void greet(int socket)
{
	int memory = memfd_create("overlay", 0);

	if (ftruncate(memory, WINDOW_MEMORY_BYTES) ||
	    send_with_fd(socket, &(struct window_hello){WINDOW_VERSION},
			 sizeof(struct window_hello), memory) < 0)
		abort();
	close(memory);
}

static void check_windows_end(const uint8_t *data, size_t size)
{
	struct packets packets = packets_open(data, size);
	struct shm_buffer buffer = {
		.width = SIDE,
		.height = SIDE,
		.image = pixman_image_create_bits(PIXMAN_a8r8g8b8, SIDE, SIDE, NULL, 0),
	};
	struct picture picture;
	struct channel channel;
	struct problem problem = {0};
	int result;

	picture_init(&picture, NULL);
	channel_init(&channel, FUZZ_NO_SOCKET, WINDOW_X11, &picture);
	channel.fd = packets.ends[1];
	if (size % 8 != 0)
		greet(packets.ends[0]);
	do {
		result = channel_receive(&channel, &problem);
		picture_paint(&picture, &buffer, &picture.damage);
	} while (result == 0 && packets_send_next(&packets));
	if (result < 0)
		fuzz_check_refusal(result, &problem);

	close(packets.ends[0]);
	channel_finish(&channel);
	picture_finish(&picture);
	pixman_image_unref(buffer.image);
}

static void check_flags(const uint8_t *data, size_t size)
{
	struct arguments arguments;
	struct problem problem = {0};
	int count;
	char **argv = fuzz_arguments(data, size, &count);

	optind = 0;
	int result = arguments_parse(&arguments, count, argv, &problem);
	if (result < 0)
		fuzz_check_refusal(result, &problem);
	else if (arguments.width)
		assert(arguments.preview &&
		       window_size_is_valid(arguments.width, arguments.height));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	check_daemons_end(data, size);
	check_windows_end(data, size);
	check_flags(data, size);
	return 0;
}

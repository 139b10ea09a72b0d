#include "daemon/output/window/attachment.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/fd-passing.h"
#include "common/text.h"
#include "daemon/handle.h"
#include "daemon/log.h"

/* Less than the 2 s for which `status` waits. */
#define PATIENCE_MS 1500

#define MESSAGES_PER_TURN 64

static bool drop(struct attachment *attachment, const char *why)
{
	if (why)
		log_warning("client: a window is dropped, because %s", why);
	attachment->listener->lost(attachment);
	return false;
}

static const char *take_state(struct attachment *attachment, struct window_state state)
{
	if (!window_size_is_valid(state.width, state.height))
		return "its size is past the limit";
	if (state.rotate % 90 != 0 || state.rotate >= 360 ||
	    state.visibility >= WINDOW_VISIBILITY_COUNT ||
	    !memchr(state.connector, 0, sizeof(state.connector)))
		return "its state makes no sense";
	if (!attachment->busy)
		uv_timer_stop(attachment->deadline);
	attachment->state = state;
	text_make_printable(attachment->state.connector, sizeof(state.connector), state.connector);
	attachment->listener->changed(attachment);
	return NULL;
}

static const char *take_done(struct attachment *attachment)
{
	bool was_stalled = attachment->stalled;

	if (!attachment->busy)
		return "it answered a frame that was not sent";
	uv_timer_stop(attachment->deadline);
	attachment->busy = attachment->stalled = false;
	if (was_stalled)
		attachment->listener->changed(attachment);
	attachment->listener->done(attachment);
	return NULL;
}

/* Returns what is wrong with it, or NULL. */
static const char *take(struct attachment *attachment, const struct window_message *message)
{
	switch (message->type) {
	case WINDOW_STATE:
		return take_state(attachment, message->state);
	case WINDOW_DONE:
		return take_done(attachment);
	case WINDOW_CONTACT:
		if (message->contact.slot >= WINDOW_CONTACTS_MAX ||
		    message->contact.phase > WINDOW_CANCEL)
			return "its contact makes no sense";
		__attribute__((fallthrough));
	case WINDOW_POINTER:
	case WINDOW_ACTIVITY:
		attachment->listener->input(attachment, message);
		return NULL;
	default:
		return "it sent a message of an unknown type";
	}
}

/*
 * Returns whether the attachment is still there. The window may have kept a copy of this end, and
 * with it the power to clear O_NONBLOCK.
 */
static bool receive(struct attachment *attachment)
{
	for (int i = 0; i < MESSAGES_PER_TURN; i++) {
		struct window_message message;
		ssize_t length = recv(attachment->socket, &message, sizeof(message),
				      MSG_DONTWAIT | MSG_TRUNC);

		if (length < 0 && errno == EAGAIN)
			break;
		if (length <= 0)
			return drop(attachment, NULL);

		const char *fault = (size_t)length == sizeof(message)
					    ? take(attachment, &message)
					    : "it sent a message of the wrong length";
		if (fault)
			return drop(attachment, fault);
	}
	return true;
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
	if (status < 0)
		drop(poll->data, NULL);
	else
		receive(poll->data);
}

/* It may be the daemon that was held up, so an answer that is waiting still counts. */
static void on_deadline(uv_timer_t *timer)
{
	struct attachment *attachment = timer->data;

	if (!receive(attachment))
		return;
	if (attachment->state.width == 0) {
		drop(attachment, "it never gave its size");
	} else if (attachment->busy) {
		attachment->stalled = true;
		attachment->listener->changed(attachment);
	}
}

static void start_deadline(struct attachment *attachment)
{
	uv_update_time(attachment->deadline->loop);
	uv_timer_start(attachment->deadline, on_deadline, PATIENCE_MS, 0);
}

static bool has_option(int socket, int name, int wanted)
{
	int value = -1;
	socklen_t size = sizeof(value);

	return getsockopt(socket, SOL_SOCKET, name, &value, &size) == 0 && value == wanted;
}

/* Only the pages that are painted take any memory. */
static int greet(struct attachment *attachment, struct problem *problem)
{
	static const struct window_hello hello = {WINDOW_VERSION};

	if (!has_option(attachment->socket, SO_DOMAIN, AF_UNIX) ||
	    !has_option(attachment->socket, SO_TYPE, SOCK_SEQPACKET))
		return problem_set(problem, -EINVAL,
				   "a window needs one end of a SOCK_SEQPACKET pair");
	attachment->memory = memfd_create("ooze-overlay", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (attachment->memory < 0 || ftruncate(attachment->memory, WINDOW_MEMORY_BYTES) < 0 ||
	    fcntl(attachment->memory, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) < 0)
		return problem_set(problem, -E2BIG, "cannot make the window's memory: %s",
				   strerror(errno));
	if (send_with_fd(attachment->socket, &hello, sizeof(hello), attachment->memory) < 0)
		return problem_set(problem, -EINVAL, "cannot write to the window: %s",
				   strerror(errno));
	return 0;
}

static int watch(struct attachment *attachment, uv_loop_t *loop, struct problem *problem)
{
	attachment->poll = handle_new_poll(loop, attachment->socket, attachment);
	if (!attachment->poll)
		return problem_set(problem, -E2BIG, "cannot watch the window: %s", strerror(errno));
	uv_poll_start(attachment->poll, UV_READABLE, on_readable);
	start_deadline(attachment);
	return 0;
}

int attachment_create(uv_loop_t *loop, enum window_kind kind, int socket,
		      const struct attachment_listener *listener, struct attachment **created,
		      struct problem *problem)
{
	struct attachment *attachment = memory_new(sizeof(*attachment));

	*attachment = (struct attachment){
		.kind = kind,
		.listener = listener,
		.socket = socket,
		.memory = -1,
		.deadline = handle_new_timer(loop, attachment),
		.repeat = handle_new_timer(loop, attachment),
	};
	pixman_region32_init(&attachment->input_region);
	pixman_region32_init(&attachment->unpainted);
	pixman_region32_init(&attachment->painted);

	int error = greet(attachment, problem);
	if (!error)
		error = watch(attachment, loop, problem);
	if (error)
		attachment_destroy(attachment);
	else
		*created = attachment;
	return error;
}

void attachment_destroy(struct attachment *attachment)
{
	attachment_set_layout(attachment, NULL);
	handle_destroy(attachment->poll);
	handle_destroy(attachment->deadline);
	handle_destroy(attachment->repeat);
	pixman_region32_fini(&attachment->input_region);
	close(attachment->socket);
	if (attachment->memory >= 0)
		close(attachment->memory);
	pixman_region32_fini(&attachment->unpainted);
	pixman_region32_fini(&attachment->painted);
	free(attachment);
}

/* The loop then finds the socket closed, and drops the window where that is safe. */
static void hang_up(struct attachment *attachment, const char *what)
{
	if (errno != EPIPE && errno != ECONNRESET)
		log_warning("a window is dropped: cannot %s: %s", what, strerror(errno));
	shutdown(attachment->socket, SHUT_RDWR);
}

void attachment_set_layout(struct attachment *attachment, const struct layout *layout)
{
	struct surface *old = attachment->surface;

	if (old && layout ? layout_equal(&old->layout, layout) : !old && !layout)
		return;
	surface_destroy(old);
	attachment->surface = NULL;
	attachment->needs_reset = true;
	pixman_region32_clear(&attachment->painted);
	fallocate(attachment->memory, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0,
		  WINDOW_MEMORY_BYTES);
	if (!layout)
		return;

	size_t stride = (size_t)layout->width * 4;
	size_t size = stride * (size_t)layout->height;
	void *mapping = mmap(NULL, size, PROT_WRITE, MAP_SHARED, attachment->memory, 0);
	if (mapping == MAP_FAILED) {
		hang_up(attachment, "map its memory");
		return;
	}
	attachment->surface = surface_create(layout, mapping, size, -1, 0);
	attachment->surface->stride = stride;
}

/* Returns their number. A region of too many is sent as the one box that holds it. */
static int set_boxes(struct window_frame *message, pixman_region32_t *region)
{
	int count;
	const pixman_box32_t *boxes = pixman_region32_rectangles(region, &count);

	if (count > WINDOW_BOXES_MAX) {
		boxes = pixman_region32_extents(region);
		count = 1;
	}
	for (int i = 0; i < count; i++)
		message->boxes[i] =
			(struct window_box){boxes[i].x1, boxes[i].y1, boxes[i].x2, boxes[i].y2};
	return count;
}

static void send_input_region(uv_timer_t *repeat)
{
	struct attachment *attachment = repeat->data;
	struct window_frame message = {.flags = WINDOW_FRAME_INPUT};
	int count = set_boxes(&message, &attachment->input_region);

	if (send_with_fd(attachment->socket, &message, WINDOW_FRAME_BYTES(count), -1) < 0)
		hang_up(attachment, "send it the input region");
	else if (count > 0)
		uv_timer_start(repeat, send_input_region, WINDOW_REGION_REPEAT_MS, 0);
}

/* Empty regions can differ in their extents, and then are not equal. */
void attachment_set_input_region(struct attachment *attachment, pixman_region32_t *region)
{
	pixman_region32_t *old = &attachment->input_region;

	if (pixman_region32_not_empty(region) ? pixman_region32_equal(old, region)
					      : !pixman_region32_not_empty(old))
		return;
	pixman_region32_copy(old, region);
	send_input_region(attachment->repeat);
}

void attachment_add_damage(struct attachment *attachment, const pixman_region32_t *damage)
{
	if (attachment->surface)
		pixman_region32_union(&attachment->unpainted, &attachment->unpainted,
				      (pixman_region32_t *)damage);
}

/* Returns the number of boxes. What was transparent and still is, is left alone. */
static int paint(struct attachment *attachment, const struct frame *frame,
		 struct window_frame *message)
{
	const struct layout *layout = &attachment->surface->layout;
	pixman_region32_t *covered = (pixman_region32_t *)frame->covered;
	pixman_region32_t *region = &attachment->unpainted;
	pixman_region32_t turned;

	message->width = layout->width;
	message->height = layout->height;
	if (pixman_region32_not_empty(covered))
		message->flags |= WINDOW_FRAME_SHOWN;
	if (attachment->needs_reset)
		pixman_region32_copy(region, covered);
	if (!frame_is_readable(frame))
		return 0;
	pixman_region32_union(&attachment->painted, &attachment->painted, covered);
	pixman_region32_intersect(region, region, &attachment->painted);
	pixman_region32_copy(&attachment->painted, covered);
	surface_paint(attachment->surface, frame, region);
	layout_turn_region(layout, region, &turned);
	pixman_region32_clear(region);

	int count = set_boxes(message, &turned);
	pixman_region32_fini(&turned);
	return count;
}

bool attachment_send(struct attachment *attachment, const struct frame *frame, bool probe)
{
	const struct surface *surface = attachment->surface;
	bool standby = !surface;
	struct window_frame message;

	if (attachment->busy || attachment->state.width == 0)
		return false;
	/* After a change of size, a frame of the new size is on its way. */
	if (surface && (frame->columns != surface->layout.screen.columns ||
			frame->rows != surface->layout.screen.rows))
		return false;

	memset(&message, 0, WINDOW_FRAME_BYTES(0));
	int count = surface ? paint(attachment, frame, &message) : 0;
	if (count == 0 && !probe && !attachment->needs_reset && standby == attachment->told_standby)
		return false;
	if (attachment->needs_reset)
		message.flags |= WINDOW_FRAME_RESET;
	if (standby)
		message.flags |= WINDOW_FRAME_STANDBY;
	if (send_with_fd(attachment->socket, &message, WINDOW_FRAME_BYTES(count), -1) < 0)
		hang_up(attachment, "send it a frame");
	attachment->needs_reset = false;
	attachment->told_standby = standby;
	attachment->busy = true;
	start_deadline(attachment);
	return true;
}

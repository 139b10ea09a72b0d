#include "client/window/channel.h"

#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "client/lib/internal.h"
#include "common/fd-passing.h"

#define RETRY_NS (250 * NS_PER_MS)
#define REFUSED_RETRY_NS (2 * NS_PER_SECOND)

void channel_init(struct channel *channel, const char *socket_path, enum window_kind kind,
		  struct picture *picture)
{
	*channel = (struct channel){
		.socket_path = socket_path, .kind = kind, .picture = picture, .fd = -1};
	pixman_region32_init(&channel->input_region);
}

void channel_finish(struct channel *channel)
{
	if (channel->fd >= 0)
		close(channel->fd);
	channel->fd = -1;
	channel->frame_waiting = channel->done_unsent = channel->standby = false;
	channel_cancel_contacts(channel);
	pixman_region32_clear(&channel->input_region);
	channel->input_region_changed = true;
	picture_detach(channel->picture);
}

static bool send_message(const struct channel *channel, struct window_message message)
{
	return channel->fd >= 0 && send(channel->fd, &message, sizeof(message), MSG_NOSIGNAL) > 0;
}

/* The state goes first, so that an answer never vouches for a window that is known to be hidden. */
static void flush(struct channel *channel)
{
	if (channel->state_unsent &&
	    !send_message(channel, (struct window_message){WINDOW_STATE, .state = channel->state}))
		return;
	channel->state_unsent = false;
	if (channel->pointer_unsent &&
	    send_message(channel,
			 (struct window_message){WINDOW_POINTER, .pointer = channel->pointer}))
		channel->pointer_unsent = false;
	if (channel->activity_unsent &&
	    send_message(channel, (struct window_message){.type = WINDOW_ACTIVITY}))
		channel->activity_unsent = false;
	if (channel->done_unsent &&
	    send_message(channel, (struct window_message){.type = WINDOW_DONE}))
		channel->done_unsent = false;
}

void channel_set_state(struct channel *channel, const struct window_state *state)
{
	channel->state_unsent |= memcmp(&channel->state, state, sizeof(*state)) != 0;
	channel->state = *state;
}

/* A press or a release goes at once, or a quick click would be lost. */
void channel_move_pointer(struct channel *channel, int x, int y, bool pressed)
{
	bool clicked = pressed != channel->pointer.pressed;

	channel->pointer = (struct window_pointer){picture_unzoom(channel->picture, x),
						   picture_unzoom(channel->picture, y), pressed};
	channel->pointer_unsent = true;
	if (clicked)
		flush(channel);
}

void channel_report_activity(struct channel *channel)
{
	channel->activity_unsent = channel->fd >= 0;
}

static uint32_t find_slot(const struct channel *channel, bool down, int64_t id)
{
	uint32_t slot = 0;

	while (slot < WINDOW_CONTACTS_MAX &&
	       (channel->contacts[slot].down != down || (down && channel->contacts[slot].id != id)))
		slot++;
	return slot;
}

void channel_report_contact(struct channel *channel, int64_t id, enum window_phase phase, int x,
			    int y)
{
	struct window_contact contact = {picture_unzoom(channel->picture, x),
					 picture_unzoom(channel->picture, y),
					 find_slot(channel, true, id), phase};

	if (contact.slot == WINDOW_CONTACTS_MAX && phase == WINDOW_DOWN)
		contact.slot = find_slot(channel, false, id);
	if (contact.slot == WINDOW_CONTACTS_MAX)
		return;
	channel->contacts[contact.slot].down = phase == WINDOW_DOWN || phase == WINDOW_MOVE;
	channel->contacts[contact.slot].id = id;

	/* A lost end would leave a button looking pressed. Hanging up cancels every contact. */
	if (!send_message(channel, (struct window_message){WINDOW_CONTACT, .contact = contact}) &&
	    phase != WINDOW_MOVE && channel->fd >= 0)
		shutdown(channel->fd, SHUT_RDWR);
}

void channel_cancel_contacts(struct channel *channel)
{
	for (size_t slot = 0; slot < WINDOW_CONTACTS_MAX; slot++)
		if (channel->contacts[slot].down)
			channel_report_contact(channel, channel->contacts[slot].id, WINDOW_CANCEL,
					       0, 0);
}

bool channel_takes_input(struct channel *channel)
{
	bool takes = pixman_region32_not_empty(&channel->input_region);

	for (size_t slot = 0; slot < WINDOW_CONTACTS_MAX; slot++)
		takes |= channel->contacts[slot].down;
	return takes && channel->fd >= 0;
}

/* When the daemon counts as hung. */
static int64_t lapse_ns(struct channel *channel)
{
	return pixman_region32_not_empty(&channel->input_region)
		       ? channel->heard_ns + WINDOW_REGION_LAPSE_MS * NS_PER_MS
		       : NEVER;
}

void channel_frame_done(struct channel *channel)
{
	channel->done_unsent |= channel->frame_waiting;
	channel->frame_waiting = false;
}

static int request_attachment(const struct channel *channel, int fd, struct problem *problem)
{
	const struct request_spec *attach = &request_table[REQUEST_WINDOW_ATTACH];
	const char *path = channel->socket_path ? channel->socket_path : ooze_default_socket();
	struct ooze *ooze;
	char line[64 + LIMIT_NAME_BYTES];
	int result = ooze_connect(channel->socket_path, 0, &ooze);

	if (result == -ENOTCONN)
		return problem_set(problem, result, "no daemon listens at %s", path);
	if (result == -EACCES)
		return problem_set(problem, result,
				   "this user may not open %s; add it to the group ooze-draw, and "
				   "log in again",
				   path);
	if (result < 0)
		return problem_set(problem, -ENAMETOOLONG, "cannot connect to %s: %s", path,
				   strerror(-result));

	snprintf(line, sizeof(line), "%s %s%s%s", attach->name,
		 attach->arguments[0].choices[channel->kind], channel->screen ? " screen=" : "",
		 channel->screen ?: "");
	result = ooze_request_with_fd(ooze, line, fd);
	if (result < 0)
		problem_set(problem, result, "%s", ooze_error(ooze));
	ooze_destroy(ooze);
	return MIN(result, 0);
}

/* Fails only where waiting cannot help. A daemon that refuses may be given new settings. */
static int attach(struct channel *channel, struct problem *problem)
{
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) < 0)
		return problem_set(problem, -EIO, "cannot make a socket: %s", strerror(errno));

	int error = request_attachment(channel, ends[1], problem);
	close(ends[1]);
	if (!error) {
		if (channel->complaint.error)
			warnx("the daemon has taken the window");
		channel->complaint = (struct problem){0};
		channel->fd = ends[0];
		channel->state_unsent = true;
		return 0;
	}
	close(ends[0]);

	bool absent = error == -ENOTCONN || error == -ECONNRESET || error == -ETIMEDOUT;
	if (error == -ENAMETOOLONG || (!absent && channel->kind == WINDOW_PREVIEW))
		return error;
	if (strcmp(problem->message, channel->complaint.message) != 0)
		warnx("%s; waiting", problem->message);
	channel->complaint = *problem;
	channel->retry_ns = clock_now_ns() + (absent ? RETRY_NS : REFUSED_RETRY_NS);
	return 0;
}

int channel_prepare(struct channel *channel, struct pollfd *wanted, int64_t *wake_ns,
		    struct problem *problem)
{
	if (channel->fd < 0 && channel->state.width > 0) {
		int error = clock_now_ns() >= channel->retry_ns ? attach(channel, problem) : 0;

		if (error)
			return error;
		if (channel->fd < 0)
			*wake_ns = MIN(*wake_ns, channel->retry_ns);
	}
	flush(channel);
	*wake_ns = MIN(*wake_ns, lapse_ns(channel));

	bool unsent = channel->state_unsent || channel->pointer_unsent || channel->done_unsent;
	*wanted = (struct pollfd){channel->fd, unsent ? POLLIN | POLLOUT : POLLIN, 0};
	return 0;
}

static int take_hello(struct channel *channel, const struct window_hello *hello, int memory_fd,
		      struct problem *problem)
{
	if (hello->version != WINDOW_VERSION)
		return problem_set(problem, -EINVAL,
				   "oozed and ooze-window are of different releases");

	int error = picture_attach(channel->picture, memory_fd);
	return error ? problem_set(problem, -E2BIG, "cannot map the daemon's memory: %s",
				   strerror(-error))
		     : 0;
}

static int take_frame(struct channel *channel, const struct window_frame *frame, size_t length,
		      struct problem *problem)
{
	size_t count = (length - WINDOW_FRAME_BYTES(0)) / sizeof(struct window_box);

	if (length >= WINDOW_FRAME_BYTES(0) && frame->flags & WINDOW_FRAME_INPUT) {
		pixman_region32_t old = channel->input_region;

		picture_read_boxes(channel->picture, frame, (int)count, &channel->input_region);
		channel->input_region_changed |=
			!pixman_region32_equal(&old, &channel->input_region);
		pixman_region32_fini(&old);
		return 0;
	}
	if (length < WINDOW_FRAME_BYTES(0) ||
	    picture_take_frame(channel->picture, frame, (int)count))
		return problem_set(problem, -EINVAL, "the daemon sent a frame that makes no sense");

	bool standby = frame->flags & WINDOW_FRAME_STANDBY;
	if (standby && !channel->standby && channel->kind == WINDOW_PREVIEW)
		warnx("the daemon draws on another screen, so this preview stays empty; "
		      "--private gives it a daemon of its own");
	channel->standby = standby;
	channel->frame_waiting = true;
	return 0;
}

int channel_receive(struct channel *channel, struct problem *problem)
{
	union {
		struct window_hello hello;
		struct window_frame frame;
	} message;
	int fd = -1;
	int error = 0;

	if (channel->fd < 0)
		return 0;
	memset(&message, 0, WINDOW_FRAME_BYTES(0));
	ssize_t length = receive_with_fd(channel->fd, &message, sizeof(message), &fd);
	if (length > 0) {
		channel->heard_ns = clock_now_ns();
		error = channel->picture->memory
				? take_frame(channel, &message.frame, (size_t)length, problem)
				: take_hello(channel, &message.hello, fd, problem);
	} else if (length == 0 || errno != EAGAIN || clock_now_ns() >= lapse_ns(channel)) {
		channel_finish(channel);
		channel->retry_ns = clock_now_ns() + RETRY_NS;
	}
	if (fd >= 0)
		close(fd);
	return error;
}

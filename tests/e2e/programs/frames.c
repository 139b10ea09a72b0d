/*
 * A game, in the C that is also C++. For each line on standard input it plays a burst of busy
 * frames and prints its counts. It takes the place of poll(), the only call in which libooze can
 * wait.
 */
#include <errno.h>
#include <ooze.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>

static long connections;
static long events;
static long tickets;
static long replies;
static long refused;

int poll(struct pollfd *fds, nfds_t nfds, int timeout)
{
	(void)fds, (void)nfds, (void)timeout;
	abort();
}

static void handle(void *data, const struct ooze_message *message)
{
	(void)data;
	connections += ooze_message_kind(message) == OOZE_CONNECTED;
	events += ooze_message_kind(message) == OOZE_EVENT;
	if (ooze_message_kind(message) == OOZE_REPLY && ooze_message_ticket(message) != ++replies)
		abort();
}

static void count(int result)
{
	tickets += result > 0;
	refused += result == -EAGAIN;
}

static void play_frame(struct ooze *ooze, int frame)
{
	const struct ooze_option look[] = {OOZE_POINT("at", frame, 9), OOZE_FLAG("owned"),
					   OOZE_END};

	count(ooze_timer_start(ooze, "dash", 2, look));
	for (int i = 0; i < 20; i++)
		count(ooze_pointer_move(ooze, "player", frame / 7.0, i / 7.0, NULL));
	ooze_dispatch(ooze, 0);
}

int main(void)
{
	struct ooze *ooze = NULL;
	char line[16];

	if (ooze_connect(NULL, OOZE_NONBLOCK | OOZE_RECONNECT, &ooze) < 0)
		return EXIT_FAILURE;
	ooze_set_handler(ooze, handle, NULL);
	count(ooze_watch(ooze, NULL));
	while (fgets(line, sizeof(line), stdin)) {
		for (int frame = 0; frame < strtol(line, NULL, 10); frame++)
			play_frame(ooze, frame);
		ooze_dispatch(ooze, 0);
		printf("connections=%ld events=%ld unanswered=%ld refused=%ld\n", connections,
		       events, tickets - replies, refused);
		fflush(stdout);
	}
	ooze_destroy(ooze);
	return EXIT_SUCCESS;
}

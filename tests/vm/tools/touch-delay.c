/*
 * touch-delay COUNT PID PANEL COPY: touches a forwarded panel, and prints for each touch how many
 * nanoseconds of the daemon's processor time it waited for, at most. That is the lesser of the time
 * until the copy had it, and of what the main thread ran until it slept, which takes in a frame.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/input.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

static long long read_run_time_ns(int schedstat)
{
	char text[128] = "";

	if (pread(schedstat, text, sizeof(text) - 1, 0) <= 0)
		err(1, "cannot read schedstat");
	return strtoll(text, NULL, 10);
}

/* Returns the nanoseconds until the copy had the end of the frame. An `id` of -1 lifts the finger.
 */
static long long touch(int panel, int copy, int id)
{
	const struct input_event frame[] = {
		{.type = EV_ABS, .code = ABS_MT_TRACKING_ID, .value = id},
		{.type = EV_ABS, .code = ABS_MT_POSITION_X, .value = 2000 + abs(id) % 1000},
		{.type = EV_ABS, .code = ABS_MT_POSITION_Y, .value = 2000},
		{.type = EV_KEY, .code = BTN_TOUCH, .value = id >= 0},
		{.type = EV_SYN, .code = SYN_REPORT},
	};
	struct input_event event;
	struct timespec start;

	clock_gettime(CLOCK_REALTIME, &start);
	if (write(panel, frame, sizeof(frame)) < 0)
		err(1, "cannot touch the panel");
	do {
		if (read(copy, &event, sizeof(event)) < 0)
			err(1, "cannot read the copy");
	} while (event.type != EV_SYN);
	return (event.input_event_sec - start.tv_sec) * 1000000000LL +
	       event.input_event_usec * 1000LL - start.tv_nsec;
}

int main(int count, char **arguments)
{
	char path[64];

	if (count != 5)
		errx(2, "usage: touch-delay COUNT PID PANEL COPY");
	snprintf(path, sizeof(path), "/proc/%s/schedstat", arguments[2]);

	int schedstat = open(path, O_RDONLY);
	int panel = open(arguments[3], O_WRONLY);
	int copy = open(arguments[4], O_RDONLY);
	for (int id = 0; id < strtol(arguments[1], NULL, 10); id++) {
		long long before_ns = read_run_time_ns(schedstat);
		long long elapsed_ns = touch(panel, copy, id);

		/* The kernel adds to the figure only when the thread sleeps, or at a tick. */
		usleep(1000);
		long long ran_ns = read_run_time_ns(schedstat) - before_ns;
		printf("%lld\n", MIN(elapsed_ns, ran_ns));
		usleep(30000);
		touch(panel, copy, -1);
		usleep(30000);
	}
	return 0;
}

/*
 * Makes an input device through uinput, and plays events on it until standard input ends.
 *
 * The arguments describe the device: name=TEXT, id=VENDOR:PRODUCT, port=TEXT, the names of codes
 * and properties, and ABS_X=MINIMUM:MAXIMUM[:PER_MILLIMETRE] for axes. Lines of input hold these
 * words:
 *
 *   CODE=VALUE   an event
 *   SYN          the end of a frame
 *   +MS          send what came before, then sleep
 *   @MS          date what follows so long before the moment when it is sent
 *   circle=HZ    move in a circle, at this rate, until the next line arrives
 *
 * Events between two sleeps reach the kernel in one write. Each line is answered with "done".
 */
#include <err.h>
#include <fcntl.h>
#include <libevdev/libevdev-uinput.h>
#include <linux/uinput.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define SECOND_US 1000000
#define QUEUE_LENGTH 8192

static int uinput_fd;
static struct input_event queue[QUEUE_LENGTH];
static int64_t ages_us[QUEUE_LENGTH];
static size_t queued;
static int64_t age_us;

static int64_t now_us(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * SECOND_US + now.tv_nsec / 1000;
}

static void sleep_until(int64_t time_us)
{
	struct timespec time = {time_us / SECOND_US, time_us % SECOND_US * 1000};

	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL);
}

static void flush(void)
{
	int64_t start_us = now_us();

	for (size_t i = 0; i < queued; i++) {
		queue[i].input_event_sec = (start_us - ages_us[i]) / SECOND_US;
		queue[i].input_event_usec = (start_us - ages_us[i]) % SECOND_US;
	}
	if (queued && write(uinput_fd, queue, queued * sizeof(*queue)) < 0)
		err(1, "cannot send events");
	queued = 0;
}

static void add(int type, int code, int value)
{
	if (queued == QUEUE_LENGTH)
		flush();
	ages_us[queued] = age_us;
	queue[queued++] = (struct input_event){
		.type = (uint16_t)type,
		.code = (uint16_t)code,
		.value = value,
	};
}

/* An octagon 100 counts along each side, so that the pointer stays near where it began. */
static void circle(int rate)
{
	static const int steps[] = {1, 1, 0, -1, -1, -1, 0, 1};
	struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
	int64_t due_us = now_us();
	long frames = 0;

	for (; poll(&input, 1, 0) == 0; frames++) {
		add(EV_REL, REL_X, steps[frames / 100 % 8]);
		add(EV_REL, REL_Y, steps[(frames / 100 + 6) % 8]);
		add(EV_SYN, SYN_REPORT, 0);
		flush();
		due_us += SECOND_US / rate;
		sleep_until(due_us);
	}
	printf("circled %ld\n", frames);
}

static void play(char *word)
{
	const char *name = strsep(&word, "=");
	int value = word ? (int)strtol(word, NULL, 10) : 0;

	if (name[0] == '+') {
		flush();
		sleep_until(now_us() + (int64_t)(strtod(name, NULL) * 1000));
	} else if (name[0] == '@') {
		age_us = (int64_t)(strtod(name + 1, NULL) * 1000);
	} else if (strcmp(name, "SYN") == 0) {
		add(EV_SYN, SYN_REPORT, 0);
	} else if (strcmp(name, "circle") == 0 && value > 0) {
		circle(value);
	} else if (libevdev_event_type_from_code_name(name) >= 0) {
		add(libevdev_event_type_from_code_name(name),
		    libevdev_event_code_from_code_name(name), value);
	} else {
		errx(1, "cannot play %s", name);
	}
}

static void enable(struct libevdev *device, const char *name, char *range)
{
	int type = libevdev_event_type_from_code_name(name);
	int code = libevdev_event_code_from_code_name(name);
	struct input_absinfo axis = {0};

	if (range) {
		axis.minimum = (int)strtol(range, &range, 10);
		axis.maximum = (int)strtol(range + 1, &range, 10);
		axis.resolution = *range ? (int)strtol(range + 1, NULL, 10) : 0;
	}
	if (type < 0 || libevdev_enable_event_code(device, (unsigned)type, (unsigned)code,
						   range ? &axis : NULL) < 0)
		errx(1, "cannot enable %s", name);
}

static void describe(struct libevdev *device, char *word)
{
	const char *name = strsep(&word, "=");
	int property = libevdev_property_from_name(name);

	if (word && strcmp(name, "name") == 0) {
		libevdev_set_name(device, word);
	} else if (word && strcmp(name, "port") == 0) {
		if (ioctl(uinput_fd, UI_SET_PHYS, word) < 0)
			err(1, "cannot set the port");
	} else if (word && strcmp(name, "id") == 0) {
		libevdev_set_id_vendor(device, (int)strtol(word, &word, 16));
		libevdev_set_id_product(device, (int)strtol(word + 1, NULL, 16));
	} else if (property >= 0) {
		libevdev_enable_property(device, (unsigned)property);
	} else {
		enable(device, name, word);
	}
}

int main(int count, char **arguments)
{
	struct libevdev *description = libevdev_new();
	struct libevdev_uinput *device;
	char *line = NULL;
	size_t size = 0;

	/* Unbuffered, so that poll() sees every line that waits. */
	setvbuf(stdin, NULL, _IONBF, 0);
	setvbuf(stdout, NULL, _IOLBF, 0);
	uinput_fd = open("/dev/uinput", O_RDWR);
	if (uinput_fd < 0)
		err(1, "cannot open /dev/uinput");
	libevdev_set_id_bustype(description, BUS_USB);
	for (int i = 1; i < count; i++)
		describe(description, arguments[i]);
	if (libevdev_uinput_create_from_device(description, uinput_fd, &device) < 0)
		errx(1, "cannot make the device");
	printf("ready %s\n", libevdev_uinput_get_devnode(device));

	while (getline(&line, &size, stdin) > 0) {
		age_us = 0;
		for (char *word = strtok(line, " \n"); word; word = strtok(NULL, " \n"))
			play(word);
		flush();
		puts("done");
	}
	free(line);
	libevdev_uinput_destroy(device);
	libevdev_free(description);
	return 0;
}

/*
 * A small process, `ooze-input`, that gives grabbed devices back to the program: when it is asked
 * to, when the daemon dies, and when the daemon has been silent for three seconds. It holds copies
 * of their descriptors, so that a grab outlasts the daemon until it has been ended properly.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* While anything is grabbed, send something this often. */
#define WATCHDOG_BEAT_MS 1000

/* The first three each come with a descriptor. */
enum watchdog_order {
	WATCHDOG_EVENTS, /* these two are as in grab.h */
	WATCHDOG_CONTROL,
	WATCHDOG_MIRROR, /* a uinput device, destroyed if the daemon hangs, which lifts its fingers
			  */
	WATCHDOG_GIVE_BACK,
	WATCHDOG_BEAT,
};

struct watchdog_message {
	uint64_t grab; /* a number that is not used again */
	uint32_t order;
	uint32_t has_sticks;
};

/*
 * Forks, so call it before there is any thread. Returns a socket, or -1. The number of each grab
 * that has ended, for whatever reason, is read from it as a uint64_t.
 */
int watchdog_start(void);

/* `fd` may be -1. */
bool watchdog_send(int socket, struct watchdog_message message, int fd);

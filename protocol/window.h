/*
 * Between the daemon and ooze-window, over a SOCK_SEQPACKET pair. The window sends one end with the
 * request `window attach`, and is attached until either end closes.
 *
 * The daemon begins with a window_hello, which carries the memory that it draws in: premultiplied
 * ARGB8888 in rows of the frame's width. That memory is the daemon's, and its size is sealed.
 *
 * Then the two take turns. The daemon writes pixels and sends a window_frame. It writes no more
 * until the window answers WINDOW_DONE, which says that the session has drawn that frame. So the
 * window sets the pace, and a frame with no boxes asks whether the session is still drawing.
 *
 * Outside those turns, the daemon says in which region the window is to take input from the
 * program, and the window reports the contacts that it gets. While that region is not empty the
 * daemon repeats it. A window that hears nothing for too long hangs up, and takes no more input.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WINDOW_VERSION 2
#define WINDOW_SIDE_MAX 8192
#define WINDOW_PIXELS_MAX (8192 * 4320)
#define WINDOW_MEMORY_BYTES ((size_t)WINDOW_PIXELS_MAX * 4)
#define WINDOW_BOXES_MAX 512
#define WINDOW_CONTACTS_MAX 16
#define WINDOW_REGION_REPEAT_MS 1000
#define WINDOW_REGION_LAPSE_MS 3000

/* In the order of the request's choices. */
enum window_kind {
	WINDOW_WAYLAND,
	WINDOW_X11,
	WINDOW_PREVIEW,
};

static inline bool window_size_is_valid(int32_t width, int32_t height)
{
	return width > 0 && height > 0 && width <= WINDOW_SIDE_MAX && height <= WINDOW_SIDE_MAX &&
	       width * height <= WINDOW_PIXELS_MAX;
}

/* From the daemon */

struct window_hello {
	uint32_t version;
};

enum window_frame_flag {
	WINDOW_FRAME_SHOWN = 1,   /* some pixel is not transparent */
	WINDOW_FRAME_RESET = 2,   /* all outside the boxes is transparent; the size may be new */
	WINDOW_FRAME_STANDBY = 4, /* the overlay is on another screen */
	WINDOW_FRAME_INPUT = 8,   /* no frame, and not answered: the boxes are the input region */
};

struct window_box {
	int32_t x1, y1, x2, y2;
};

/* Only the boxes in use are sent. They hold every pixel that has changed. */
struct window_frame {
	uint32_t flags;
	int32_t width; /* 0 if nothing has been drawn */
	int32_t height;
	struct window_box boxes[WINDOW_BOXES_MAX];
};

#define WINDOW_FRAME_BYTES(count)                                                                  \
	(offsetof(struct window_frame, boxes) + (size_t)(count) * sizeof(struct window_box))

/* From the window */

enum window_visibility {
	WINDOW_VISIBLE,
	WINDOW_HIDDEN, /* its session is on another VT, or a preview is minimised */
	WINDOW_NO_SCREEN,
	WINDOW_SCREEN_OFF,
	WINDOW_BLOCKS_FLIPS, /* visible, but a program beneath it cannot flip pages */
	WINDOW_VISIBILITY_COUNT,
};

struct window_state {
	int32_t width; /* in real pixels, as the viewer sees them */
	int32_t height;
	uint32_t rotate;      /* degrees by which the session turns its picture clockwise */
	uint32_t visibility;  /* enum window_visibility */
	uint32_t has_pointer; /* it sends WINDOW_POINTER, so mice must not move `main` as well */
	char connector[32];
};

struct window_pointer {
	int32_t x; /* in the window's pixels */
	int32_t y;
	uint32_t pressed;
};

enum window_phase {
	WINDOW_DOWN,
	WINDOW_MOVE,
	WINDOW_UP, /* where it last was */
	WINDOW_CANCEL,
};

/* A finger, or a click from its first button down to its last up. */
struct window_contact {
	int32_t x;
	int32_t y;
	uint32_t slot;  /* below WINDOW_CONTACTS_MAX */
	uint32_t phase; /* enum window_phase */
};

enum window_message_type {
	WINDOW_STATE = 1, /* the first message, and again after any change */
	WINDOW_DONE,
	WINDOW_POINTER,
	WINDOW_CONTACT,
	WINDOW_ACTIVITY, /* input that came from no device, so the daemon cannot have seen it */
};

struct window_message {
	uint32_t type;
	union {
		struct window_state state;
		struct window_pointer pointer;
		struct window_contact contact;
	};
};

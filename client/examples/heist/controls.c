#include "controls.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#define ESCAPE '\033'

void controls_init(struct controls *controls, const char *pointer_name, struct ooze_point screen)
{
	*controls = (struct controls){
		.pointer_name = pointer_name, .screen = screen, .pointer = {NAN, NAN}};
	if (tcgetattr(STDIN_FILENO, &controls->saved) < 0)
		return;

	struct termios raw = controls->saved;
	raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
	raw.c_cc[VMIN] = 1;
	raw.c_cc[VSUSP] = _POSIX_VDISABLE;
	controls->raw = tcsetattr(STDIN_FILENO, TCSANOW, &raw) == 0;
}

void controls_finish(struct controls *controls)
{
	if (controls->raw)
		tcsetattr(STDIN_FILENO, TCSAFLUSH, &controls->saved);
}

/* An arrow is ESC, then [ or O, then a letter. Returns the key that means the same, or 0. */
static char undo_escapes(struct controls *controls, char byte)
{
	if (byte == ESCAPE || (controls->escape_length == 1 && (byte == '[' || byte == 'O'))) {
		controls->escape_length = byte == ESCAPE ? 1 : 2;
		return 0;
	}

	bool escaped = controls->escape_length == 2;
	controls->escape_length = 0;
	if (escaped)
		return byte >= 'A' && byte <= 'D' ? "wsda"[byte - 'A'] : 0;
	return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
}

static void take_key(struct controls *controls, char key)
{
	static const char directions[] = "dwas"; /* anticlockwise from the right */
	const char *direction = key ? strchr(directions, key) : NULL;

	if (direction || key == 'x') {
		controls->following = false;
		controls->held.walk = direction != NULL;
	}
	if (direction)
		controls->held.bearing = 90.0 * (double)(direction - directions);
	controls->held.dash |= key == ' ';
	controls->held.quit |= key == 'q';
}

static void read_keys(struct controls *controls)
{
	struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
	char bytes[64];
	ssize_t count = poll(&keyboard, 1, 0) > 0 ? read(STDIN_FILENO, bytes, sizeof(bytes)) : 0;

	for (ssize_t i = 0; i < count; i++)
		take_key(controls, undo_escapes(controls, bytes[i]));
}

/* The room is as large as fits, in the middle of the screen. */
static struct ooze_point into_room(struct ooze_point point, struct ooze_point screen)
{
	double scale = fmin(screen.x / ROOM_WIDTH, screen.y / ROOM_HEIGHT);

	return (struct ooze_point){(point.x - screen.x / 2) / scale + ROOM_WIDTH / 2.0,
				   (point.y - screen.y / 2) / scale + ROOM_HEIGHT / 2.0};
}

/* A pointer takes over from the keys when it moves. There may be none yet. */
static void read_pointer(struct controls *controls, struct ooze *ooze)
{
	struct ooze_pointer pointer;

	if (ooze_pointer_get(ooze, controls->pointer_name, &pointer) < 0 || !pointer.visible)
		return;

	bool pressed = ooze_fields_flag(ooze_message_fields(ooze_reply(ooze)), "pressed");
	controls->held.dash |= pressed && !controls->pressed;
	controls->pressed = pressed;

	struct ooze_point at =
		into_room((struct ooze_point){pointer.x, pointer.y}, controls->screen);
	controls->following |= distance_between(at, controls->pointer) > 0;
	controls->pointer = at;
}

struct move controls_move(struct controls *controls, struct ooze *ooze, const struct game *game)
{
	controls->held.dash = false;
	read_keys(controls);
	read_pointer(controls, ooze);
	if (controls->following) {
		controls->held.walk = distance_between(game->player, controls->pointer) > 4;
		controls->held.bearing = bearing_to(game->player, controls->pointer);
	}
	return controls->held;
}

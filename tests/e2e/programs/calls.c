/* Every typed call, through the installed library, on a daemon with the manual clock. */
#include <assert.h>
#include <errno.h>
#include <math.h>
#include <ooze.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These are compiled into callers, where no description of the library's ABI sees them. */
static_assert(OOZE_NONBLOCK == 1 && OOZE_RECONNECT == 2, "flags");
static_assert(OOZE_WALL_CLOSED == 1 && OOZE_WALL_SEGMENTS == 2, "wall flags");
static_assert(OOZE_OPTION_TEXT == 1 && OOZE_OPTION_NUMBER == 2, "option types");
static_assert(OOZE_OPTION_SECONDS == 3 && OOZE_OPTION_POINT == 4, "option types");
static_assert(OOZE_SIGHT_SEEN == 0 && OOZE_SIGHT_OUT_OF_RANGE == 1, "reasons");
static_assert(OOZE_SIGHT_OUTSIDE_ARC == 2 && OOZE_SIGHT_BLOCKED == 3, "reasons");

#define EXPECT(condition) expect(condition, #condition)
#define MANY 5000

static struct ooze *ooze;

static void expect(bool holds, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "not so: %s (%s)\n", what, ooze_error(ooze));
	exit(EXIT_FAILURE);
}

static size_t listed(int result)
{
	EXPECT(result == 0);
	return ooze_message_item_count(ooze_reply(ooze));
}

static double answer(const char *key)
{
	return ooze_fields_number(ooze_message_fields(ooze_reply(ooze)), key, NAN);
}

static struct ooze_timer tea(void)
{
	struct ooze_timer timer;

	EXPECT(ooze_timer_get(ooze, "tea", &timer) == 0);
	return timer;
}

static void timers(void)
{
	const struct ooze_option if_ready[] = {OOZE_FLAG("if-ready"), OOZE_END};
	const struct ooze_option once[] = {OOZE_TEXT("once", "card 7"), OOZE_END};
	const struct ooze_option at_once[] = {OOZE_SECONDS("timeout", 0), OOZE_END};
	const struct ooze_option faster[] = {OOZE_NUMBER("rate", 2), OOZE_END};

	EXPECT(ooze_timer_start(ooze, "tea", 60, if_ready) == 0);
	EXPECT(ooze_timer_start(ooze, "tea", 60, if_ready) == -EBUSY);
	EXPECT(ooze_timer_add(ooze, "tea", 30.5, once) == 0 && answer("added") == 30.5);
	EXPECT(ooze_timer_add(ooze, "tea", 30.5, once) == 0 && answer("added") == 0);
	EXPECT(ooze_timer_add(ooze, "t*", -0.5, NULL) == 0 && strcmp(tea().text, "1:30") == 0);
	EXPECT(ooze_timer_pause(ooze, "tea") == 0 && tea().state == OOZE_TIMER_PAUSED);
	EXPECT(ooze_timer_resume(ooze, "tea") == 0 && tea().state == OOZE_TIMER_RUNNING);
	EXPECT(ooze_timer_hold(ooze, "tea") == 0 && tea().state == OOZE_TIMER_PAUSED);
	EXPECT(ooze_timer_release(ooze, "tea") == 0 && tea().state == OOZE_TIMER_RUNNING);
	EXPECT(ooze_timer_wait(ooze, "tea", at_once) == -ETIME);
	EXPECT(ooze_timer_set(ooze, "tea", faster) == 0);
	EXPECT(ooze_request(ooze, "clock advance 45", NULL) == 0);
	EXPECT(ooze_timer_wait(ooze, "tea", NULL) == 0 && tea().state == OOZE_TIMER_EXPIRED);
	EXPECT(listed(ooze_timer_list(ooze, NULL)) == 1 &&
	       listed(ooze_timer_list(ooze, "x*")) == 0);
	EXPECT(ooze_timer_cancel(ooze, "tea") == 0 && ooze_timer_get(ooze, "tea", NULL) == -ENOENT);
	EXPECT(strstr(ooze_error(ooze), "tea"));
}

static void pictures(void)
{
	const struct ooze_option red[] = {OOZE_TEXT("color", "red"), OOZE_END};
	struct ooze_pointer pointer;
	size_t size = 0;

	EXPECT(ooze_image_set(ooze, "dot", 1, 1, (const uint8_t *)"ok\n\n", NULL) == 0);
	EXPECT(listed(ooze_image_list(ooze, NULL)) == 1);
	EXPECT(ooze_image_remove(ooze, "dot") == 0 && listed(ooze_image_list(ooze, NULL)) == 0);
	EXPECT(ooze_pointer_move(ooze, "p", 100.25, 50, NULL) == 0);
	EXPECT(ooze_pointer_set(ooze, "p", red) == 0 && ooze_activity(ooze) == 0);
	EXPECT(ooze_pointer_get(ooze, "p", &pointer) == 0 && pointer.x == 100.25 &&
	       pointer.visible);
	EXPECT(ooze_snapshot(ooze) == 0 && answer("width") == 640);

	const uint8_t *rgba = ooze_message_bytes(ooze_reply(ooze), &size);
	EXPECT(size == 640UL * 480 * 4 &&
	       !memcmp(rgba + (50UL * 640 + 100) * 4, "\xff\0\0\xff", 4));
	EXPECT(ooze_pointer_remove(ooze, "p") == 0 && listed(ooze_pointer_list(ooze, "p")) == 0);
	EXPECT(ooze_space_set(ooze, "game", 320, 240, NULL) == 0);
	EXPECT(ooze_space_remove(ooze, "game") == 0);
	EXPECT(ooze_space_remove(ooze, "game") == -ENOENT);
	EXPECT(ooze_status(ooze) == 0 && answer("height") == 480);
}

static void widgets(void)
{
	const struct ooze_option hidden[] = {OOZE_FLAG("hidden"), OOZE_END};
	const char *words = "a \"b\"\n size=3";

	EXPECT(ooze_image_set(ooze, "dot", 1, 1, (const uint8_t *)"rgba", NULL) == 0);
	EXPECT(ooze_text_set(ooze, "t", words, NULL) == 0 &&
	       ooze_text_set(ooze, "t", NULL, hidden) == 0);
	EXPECT(ooze_picture_set(ooze, "p", NULL, NULL) == -EINVAL);
	EXPECT(ooze_picture_set(ooze, "p", "dot", NULL) == 0 && ooze_box_set(ooze, "b", NULL) == 0);
	EXPECT(ooze_gauge_set(ooze, "g", 12.5, NULL) == 0 &&
	       ooze_gauge_set(ooze, "g", NAN, NULL) == -EINVAL);

	EXPECT(ooze_text_get(ooze, "t", NULL) == 0);
	EXPECT(strcmp(ooze_fields_text(ooze_message_fields(ooze_reply(ooze)), "text"), words) == 0);
	EXPECT(ooze_gauge_get(ooze, "g", NULL) == 0 && answer("value") == 12.5);
	EXPECT(ooze_picture_get(ooze, "p", NULL) == 0 && ooze_box_get(ooze, "b", NULL) == 0);

	EXPECT(listed(ooze_text_list(ooze, NULL)) == 1 && ooze_text_remove(ooze, "t") == 0);
	EXPECT(listed(ooze_picture_list(ooze, "p*")) == 1 && ooze_picture_remove(ooze, "p") == 0);
	EXPECT(listed(ooze_box_list(ooze, NULL)) == 1 && ooze_box_remove(ooze, "b") == 0);
	EXPECT(listed(ooze_gauge_list(ooze, NULL)) == 1 && ooze_gauge_remove(ooze, "g") == 0);
	EXPECT(ooze_box_get(ooze, "b", NULL) == -ENOENT && ooze_image_remove(ooze, "dot") == 0);
	EXPECT(ooze_reload(ooze) == 0);
}

static void money(void)
{
	const struct ooze_option paid[] = {OOZE_FLAG("persist"), OOZE_FLAG("protected"),
					   OOZE_FLAG("metered"), OOZE_END};
	const struct ooze_option coin[] = {OOZE_TEXT("value", "0.10"), OOZE_END};
	const struct ooze_option by_source[] = {OOZE_TEXT("by", "source"), OOZE_END};
	const struct ooze_option force[] = {OOZE_FLAG("force"), OOZE_END};
	struct ooze_taking taking;
	struct ooze_total total;

	EXPECT(ooze_timer_start(ooze, "dash", 0, NULL) == 0 &&
	       ooze_timer_add(ooze, "dash", 5, NULL) == 0);
	EXPECT(ooze_timer_use(ooze, "dash") == -EBUSY &&
	       ooze_request(ooze, "clock advance 5", NULL) == 0);
	EXPECT(ooze_timer_use(ooze, "dash") == 0 && ooze_timer_cancel(ooze, "dash") == 0);

	EXPECT(ooze_timer_start(ooze, "tea", 0, paid) == 0);
	for (int i = 0; i < 3; i++)
		EXPECT(ooze_timer_add(ooze, "tea", 60, coin) == 0);
	EXPECT(tea().state == OOZE_TIMER_PAUSED);
	EXPECT(ooze_timer_run(ooze, "tea") == 0 && tea().state == OOZE_TIMER_RUNNING);

	EXPECT(listed(ooze_takings_list(ooze, "t*", NULL)) == 4);
	EXPECT(ooze_fields_taking(ooze_message_item(ooze_reply(ooze), 3), &taking) == 0);
	EXPECT(taking.id > 0 && taking.seconds == 60 && strcmp(taking.kind, "add") == 0);
	EXPECT(strcmp(taking.value, "0.10") == 0 && !taking.once);
	EXPECT(ooze_fields_total(ooze_message_item(ooze_reply(ooze), 3), &total) == -EPROTO);
	EXPECT(listed(ooze_takings_total(ooze, NULL, by_source, &total)) == 1);
	EXPECT(total.count == 3 && total.seconds == 180 && strcmp(total.value, "0.30") == 0);

	EXPECT(ooze_timer_cancel(ooze, "tea") == -EACCES);
	EXPECT(ooze_timer_cancel_with(ooze, "tea", force) == 0);
	EXPECT(ooze_storage_acknowledge(ooze) == 0);
}

static void cones(void)
{
	const struct ooze_cone cone = {{0.1, 1.0 / 3}, 0, 90, 100};
	struct ooze_cone read;
	bool visible = false;

	EXPECT(ooze_cone_set(ooze, "eye", &cone, NULL) == 0 &&
	       ooze_cone_get(ooze, "eye", &read) == 0);
	EXPECT(read.eye.x == cone.eye.x && read.eye.y == cone.eye.y && read.fov == 90);
	EXPECT(ooze_sees(ooze, "eye", 50, 0, &visible) == 0 && visible);
	EXPECT(ooze_target_set(ooze, "t", -50, 0, NULL) == 0 &&
	       listed(ooze_target_list(ooze, "t")));
	EXPECT(ooze_sees_target(ooze, "eye", "t", &visible) == 0 && !visible);
	EXPECT(ooze_target_remove(ooze, "t") == 0);
	EXPECT(ooze_sees_target(ooze, "eye", "t", &visible) == -ENOENT);
	EXPECT(listed(ooze_cone_region(ooze, "eye")) > 3 && fabs(answer("area") - 7853.98) < 0.1);
	EXPECT(ooze_cone_remove(ooze, "eye") == 0 && listed(ooze_cone_list(ooze, NULL)) == 0);
}

static double segments_after(int result)
{
	EXPECT(result == 0 && listed(ooze_wall_list(ooze, "w")) == 1);
	return ooze_fields_number(ooze_message_item(ooze_reply(ooze), 0), "segments", -1);
}

/* A jagged ring of walls, and points on both sides of it: both take several lines. */
static void many_points(void)
{
	static struct ooze_point ring[MANY];
	static struct ooze_point points[MANY];
	static bool remote[MANY];
	static unsigned char local[MANY];
	const struct ooze_cone cone = {{0, 0}, 0, 360, 1000};
	struct ooze_sight *sight = NULL;

	for (int i = 0; i < MANY; i++) {
		double angle = i * 6.283185307179586 / MANY;
		double reach = 100 + 5 * sin(i);
		ring[i] = (struct ooze_point){reach * cos(angle), reach * sin(angle)};
		points[i] = (struct ooze_point){100 * cos(i), 100 * sin(i)};
	}
	for (size_t count = 1023; count <= 1026; count++)
		EXPECT(segments_after(ooze_wall_set(ooze, "w", ring, count, OOZE_WALL_CLOSED,
						    NULL)) == (double)count);
	EXPECT(segments_after(ooze_wall_set(ooze, "w", ring, 2048, 0, NULL)) == 2047);
	EXPECT(segments_after(ooze_wall_add(ooze, "w", ring, 2050, OOZE_WALL_SEGMENTS, NULL)) ==
	       3072);
	EXPECT(ooze_wall_set(ooze, "w", ring, 2051, OOZE_WALL_SEGMENTS, NULL) == -EINVAL);
	EXPECT(ooze_wall_set(ooze, "w", ring, 1025, OOZE_WALL_SEGMENTS, NULL) == -EINVAL);
	EXPECT(strstr(ooze_error(ooze), "pairs") != NULL);
	EXPECT(segments_after(0) == 3072);
	EXPECT(segments_after(ooze_wall_set(ooze, "w", ring, MANY, OOZE_WALL_CLOSED, NULL)) ==
	       MANY);

	EXPECT(ooze_sees_points(ooze, "eye", points, MANY, remote) == -ENOENT);
	EXPECT(ooze_cone_set(ooze, "eye", &cone, NULL) == 0);
	EXPECT(ooze_sees_points(ooze, "eye", points, MANY, remote) == 0);
	EXPECT(ooze_sight_create(&sight) == 0);
	EXPECT(ooze_sight_wall_set(sight, "w", ring, MANY, OOZE_WALL_CLOSED) == 0);
	int seen = ooze_sight_sees_many(sight, &cone, points, MANY, local);
	EXPECT(seen > MANY / 4 && seen < 3 * MANY / 4 && memcmp(local, remote, MANY) == 0);
	ooze_sight_destroy(sight);
	EXPECT(ooze_wall_remove(ooze, "w") == 0 && ooze_clear(ooze, "*") == 0);
}

/* Its answers outgrow what the daemon lets go unread, so it ends only if reading goes on. */
static void long_batch(void)
{
	EXPECT(ooze_begin(ooze) == 0);
	for (int i = 0; i < 150000; i++)
		ooze_activity(ooze);
	EXPECT(listed(ooze_commit(ooze)) == 150000);
}

int main(void)
{
	EXPECT(ooze_connect(NULL, 0, &ooze) == 0);
	ooze_set_timeout(ooze, -1);
	timers();
	pictures();
	widgets();
	money();
	cones();
	many_points();
	long_batch();
	ooze_destroy(ooze);
	return EXIT_SUCCESS;
}

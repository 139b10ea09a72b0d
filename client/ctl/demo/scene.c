/*
 * The scene is laid out in a space of 640x360, so it fits any screen. Only the goo's path and the
 * cues are scripted: the sentries sweep, notice it and lose it by the daemon's own rules. Requests
 * go in batches, whose commit reports any failure among them.
 */
#include "client/ctl/demo/scene.h"

#include <stdio.h>

#include "client/ctl/demo/icons.h"
#include "protocol/limit.h"

#define ALERT_COLOR "#ff3860a0"
#define SKILL "shape=rounded size=44 finish=flash keep digits=no "

/* A gauge that paints nothing leaves only its icon. */
#define SPRITE "digits=no background=0000 color=0000 edge=0000 progress=0 icon=" DEMO
#define GEM "size=24 " SPRITE "gem"

static const struct ooze_option in_demo[] = {
	OOZE_TEXT("space", DEMO "room"),
	OOZE_FLAG("owned"),
	OOZE_END,
};

static const struct pillar {
	double x;
	double y;
	double width;
	double height;
} pillars[] = {
	{200, 132, 30, 30}, {168, 232, 30, 30}, {320, 178, 44, 44},
	{440, 228, 30, 30}, {472, 128, 30, 30},
};

static const struct sentry {
	const char *name;
	const char *color;
	struct ooze_cone cone;
	const char *sweep;
} sentries[] = {
	{DEMO "west", "#ffc22e9c", {{64, 170}, 0, 52, 330}, "-28:28"},
	{DEMO "east", "#2ec7ff84", {{576, 190}, 180, 52, 330}, "-28:28"},
};

/* A closed loop, with the same time between each point and the next. */
static const struct ooze_point path[] = {
	{236, 262}, {226, 190}, {262, 130}, {250, 70},  {370, 62},  {420, 116},
	{376, 160}, {380, 236}, {480, 282}, {524, 236}, {440, 180}, {350, 250},
	{250, 286}, {130, 290}, {112, 226}, {170, 184},
};

/* clang-format off */
static const struct cue {
	double seconds;
	const char *request;
} cues[] = {
	{0, "timer start " DEMO "round 10 at=590,50 size=64 shape=ring warn=3 keep"},
	{0, "timer start " DEMO "alarm 1 at=320,22 size=180x10 shape=bar fill=grow digits=no progress=0 color=ff4d5e"},
	{0, "timer start " DEMO "dash 1.5 at=264,326 " SKILL "icon=" DEMO "bolt"},
	{0, "timer start " DEMO "ward 4 at=320,326 " SKILL "icon=" DEMO "shield"},
	{0, "timer start " DEMO "nova 9 at=376,326 " SKILL "icon=" DEMO "star"},
	{0, "timer start " DEMO "gem1 1 at=262,130 " GEM},
	{0, "timer start " DEMO "gem2 1 at=420,116 " GEM},
	{0, "timer start " DEMO "gem3 1 at=480,282 " GEM},
	{3.3, "timer start " DEMO "dash 3 at=264,326 " SKILL "icon=" DEMO "bolt"},
	{5.0, "timer start " DEMO "ward 4 at=320,326 " SKILL "icon=" DEMO "shield"},
	{7.0, "timer start " DEMO "dash 2 at=264,326 " SKILL "icon=" DEMO "bolt"},
	{1.2, "timer set " DEMO "gem1 hidden"},
	{3.08, "timer set " DEMO "gem2 hidden"},
	{4.95, "timer set " DEMO "gem3 hidden"},
};
/* clang-format on */

/* Walls are never drawn, so a sprite shows each pillar. */
static void set_up_pillar(struct ooze *ooze, const struct pillar *pillar)
{
	double left = pillar->x - pillar->width / 2;
	double top = pillar->y - pillar->height / 2;
	const struct ooze_point corners[] = {
		{left, top},
		{left + pillar->width, top},
		{left + pillar->width, top + pillar->height},
		{left, top + pillar->height},
	};
	char line[256];

	ooze_wall_add(ooze, DEMO "pillars", corners, ARRAY_LENGTH(corners), OOZE_WALL_CLOSED,
		      in_demo);
	snprintf(line, sizeof(line),
		 "timer start " DEMO "pillar%td 1 at=%d,%d size=%dx%d " SPRITE "pillar",
		 pillar - pillars, (int)pillar->x, (int)pillar->y, (int)pillar->width,
		 (int)pillar->height);
	ooze_request(ooze, line, in_demo);
}

static void set_up_sentry(struct ooze *ooze, const struct sentry *sentry)
{
	const struct ooze_option gaze[] = {
		OOZE_FLAG("show"),
		OOZE_TEXT("color", sentry->color),
		OOZE_TEXT("sweep", sentry->sweep),
		OOZE_SECONDS("period", 5),
		OOZE_TEXT("track", DEMO "goo"),
		OOZE_NUMBER("turn-rate", 40),
		OOZE_END,
	};
	const struct ooze_option body[] = {
		OOZE_NUMBER("trail", 1),
		OOZE_NUMBER("radius", 6),
		OOZE_NUMBER("outline", 3),
		OOZE_TEXT("color", "white"),
		OOZE_TEXT("outline-color", sentry->color),
		OOZE_END,
	};

	ooze_cone_set(ooze, sentry->name, &sentry->cone, in_demo);
	ooze_cone_set(ooze, sentry->name, NULL, gaze);
	ooze_pointer_move(ooze, sentry->name, sentry->cone.eye.x, sentry->cone.eye.y, in_demo);
	ooze_pointer_set(ooze, sentry->name, body);
}

int demo_set_up(struct ooze *ooze)
{
	ooze_begin(ooze);
	ooze_space_set(ooze, DEMO "room", 640, 360, NULL);
	demo_store_icons(ooze);
	for (size_t i = 0; i < ARRAY_LENGTH(pillars); i++)
		set_up_pillar(ooze, &pillars[i]);
	ooze_pointer_move(ooze, DEMO "goo", path[0].x, path[0].y, in_demo);
	ooze_request(ooze, "pointer set " DEMO "goo radius=14 outline=2.5 color=5ce65c", NULL);
	for (size_t i = 0; i < ARRAY_LENGTH(sentries); i++)
		set_up_sentry(ooze, &sentries[i]);
	return ooze_commit(ooze);
}

/* A Catmull-Rom spline, between the middle two of four values. */
static double spline(double a, double b, double c, double d, double t)
{
	return b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

static void move_goo(struct ooze *ooze, int tick)
{
	const size_t count = ARRAY_LENGTH(path);
	double along = (double)tick * (double)count / DEMO_TICKS;
	size_t index = (size_t)along;
	double t = along - (double)index;
	struct ooze_point p[4];

	for (size_t i = 0; i < 4; i++)
		p[i] = path[(index + count - 1 + i) % count];
	ooze_pointer_move(ooze, DEMO "goo", spline(p[0].x, p[1].x, p[2].x, p[3].x, t),
			  spline(p[0].y, p[1].y, p[2].y, p[3].y, t), NULL);
}

static void show_alarm(struct demo *demo, struct ooze *ooze)
{
	double goal = demo->seen[0] || demo->seen[1] ? 1 : 0;

	demo->alarm += (goal - demo->alarm) / DEMO_TICKS_PER_SECOND;
	ooze_timer_set(
		ooze, DEMO "alarm",
		(const struct ooze_option[]){OOZE_NUMBER("progress", demo->alarm), OOZE_END});
	for (size_t i = 0; i < ARRAY_LENGTH(sentries); i++) {
		const char *color = demo->seen[i] ? ALERT_COLOR : sentries[i].color;
		ooze_cone_set(ooze, sentries[i].name, NULL,
			      (const struct ooze_option[]){OOZE_TEXT("color", color), OOZE_END});
	}
}

int demo_play_tick(struct demo *demo, struct ooze *ooze, int tick)
{
	for (size_t i = 0; i < ARRAY_LENGTH(sentries); i++) {
		int error = ooze_sees_target(ooze, sentries[i].name, DEMO "goo", &demo->seen[i]);
		if (error)
			return error;
	}

	ooze_begin(ooze);
	for (size_t i = 0; i < ARRAY_LENGTH(cues); i++)
		if ((int)(cues[i].seconds * DEMO_TICKS_PER_SECOND) == tick)
			ooze_request(ooze, cues[i].request, in_demo);
	move_goo(ooze, tick);
	show_alarm(demo, ooze);
	return ooze_commit(ooze);
}

int demo_clear(struct ooze *ooze)
{
	ooze_begin(ooze);
	ooze_clear(ooze, DEMO "*");
	ooze_space_remove(ooze, DEMO "*");
	return ooze_commit(ooze);
}

/* Inside a batch a call's failure is reported by the commit, so only that is checked. */
#include "stage.h"

#include <stdio.h>

#define OPTIONS(...) ((struct ooze_option[]){__VA_ARGS__, OOZE_END})
#define IN_ROOM OOZE_TEXT("space", "heist"), OOZE_FLAG("owned")
#define AT(point) OOZE_POINT("at", (point).x, (point).y)

/* A timer that never runs is a shape, or a picture. */
#define STILL IN_ROOM, OOZE_NUMBER("progress", 0), OOZE_BOOLEAN("digits", false)
#define PICTURE(icon)                                                                              \
	STILL, OOZE_TEXT("icon", icon), OOZE_TEXT("color", "#00000000"),                           \
		OOZE_TEXT("background", "#00000000"), OOZE_TEXT("edge", "#00000000")

#define SHELF_Y 509 /* where the score and the dash are shown */
#define DASH_SECONDS 3
#define DASH_CHARGES 2

enum layer {
	LAYER_RIM,
	LAYER_OBSTACLE,
	LAYER_DIAMOND,
	LAYER_GUARD,
	LAYER_BANNER
};

struct word {
	char text[40];
};

static struct word name_of(const char *kind, size_t index)
{
	struct word name;

	snprintf(name.text, sizeof(name.text), "heist/%s-%zu", kind, index);
	return name;
}

static void put_shape(struct ooze *ooze, const char *name, const struct obstacle *shape,
		      const char *color, enum layer layer)
{
	char size[32];

	snprintf(size, sizeof(size), "%dx%d", (int)shape->width, (int)shape->height);
	ooze_timer_start(ooze, name, 1,
			 OPTIONS(STILL, AT(shape->center), OOZE_TEXT("size", size),
				 OOZE_TEXT("style", "plain"), OOZE_TEXT("color", color),
				 OOZE_TEXT("shape", shape->round ? "circle" : "rect"),
				 OOZE_NUMBER("z", layer)));
}

static void put_obstacle(struct ooze *ooze, size_t index)
{
	struct obstacle shape = obstacles[index];
	struct ooze_point corners[OUTLINE_POINTS_MAX];

	ooze_wall_set(ooze, name_of("wall", index).text, corners, obstacle_outline(&shape, corners),
		      OOZE_WALL_CLOSED, OPTIONS(IN_ROOM));
	put_shape(ooze, name_of("rim", index).text, &shape, "#a9b6d3", LAYER_RIM);
	shape.width -= 4;
	shape.height -= 4;
	put_shape(ooze, name_of("obstacle", index).text, &shape, "#4b5878", LAYER_OBSTACLE);
}

static struct ooze_point shelf_place(int index)
{
	return (struct ooze_point){36 + 38 * index, SHELF_Y};
}

static void put_diamond(struct ooze *ooze, const struct game *game, int index)
{
	ooze_timer_start(ooze, name_of("diamond", (size_t)index).text, 1,
			 OPTIONS(PICTURE("heist/diamond"), AT(game->diamonds[index].at),
				 OOZE_NUMBER("size", 28), OOZE_NUMBER("z", LAYER_DIAMOND)));
	ooze_timer_start(ooze, name_of("socket", (size_t)index).text, 1,
			 OPTIONS(STILL, AT(shelf_place(index)), OOZE_NUMBER("size", 26),
				 OOZE_TEXT("style", "plain"), OOZE_TEXT("icon", "heist/diamond"),
				 OOZE_TEXT("color", "#a9b6d340")));
}

static void move_actors(struct ooze *ooze, const struct game *game)
{
	for (size_t i = 0; i < GUARD_COUNT; i++) {
		const struct guard *guard = &game->guards[i];
		struct word name = name_of("guard", i);

		ooze_cone_set(
			ooze, name.text, &guard->cone,
			OPTIONS(IN_ROOM, OOZE_FLAG("show"),
				OOZE_TEXT("color", guard->chasing ? "#ff3b4e90" : "#ffd86070")));
		ooze_timer_set(ooze, name.text, OPTIONS(AT(guard->cone.eye)));
	}
	ooze_pointer_move(ooze, "heist/player", game->player.x, game->player.y, NULL);
}

static int start_dash(struct ooze *ooze, bool if_ready)
{
	struct ooze_point place = {ROOM_WIDTH - 40, SHELF_Y};

	return ooze_timer_start(ooze, "heist/dash", DASH_SECONDS,
				OPTIONS(IN_ROOM, AT(place), OOZE_NUMBER("size", 46),
					OOZE_TEXT("icon", "heist/bolt"),
					OOZE_BOOLEAN("digits", false), OOZE_TEXT("shape", "ring"),
					OOZE_TEXT("color", "#5ef2b0"), OOZE_TEXT("fill", "grow"),
					OOZE_FLAG("keep"), OOZE_NUMBER("charges", DASH_CHARGES),
					OOZE_BOOLEAN("if-ready", if_ready)));
}

int stage_dash(struct ooze *ooze)
{
	return start_dash(ooze, true);
}

int stage_set_up(struct ooze *ooze, const struct game *game)
{
	ooze_begin(ooze);
	ooze_space_set(ooze, "heist", ROOM_WIDTH, ROOM_HEIGHT, NULL);
	icons_upload(ooze);
	for (size_t i = 0; i < obstacle_count; i++)
		put_obstacle(ooze, i);
	for (int i = 0; i < DIAMOND_COUNT; i++)
		put_diamond(ooze, game, i);
	for (size_t i = 0; i < GUARD_COUNT; i++)
		ooze_timer_start(ooze, name_of("guard", i).text, 1,
				 OPTIONS(PICTURE("heist/guard"),
					 OOZE_NUMBER("size", 2 * GUARD_RADIUS + 2),
					 OOZE_NUMBER("z", LAYER_GUARD)));
	ooze_pointer_set(ooze, "heist/player",
			 OPTIONS(IN_ROOM, OOZE_NUMBER("radius", PLAYER_RADIUS),
				 OOZE_NUMBER("outline", 2.5), OOZE_NUMBER("trail", 22)));
	move_actors(ooze, game);

	/* Taking all of its time away leaves the dash fully charged. */
	start_dash(ooze, false);
	ooze_timer_add(ooze, "heist/dash", -DASH_SECONDS * DASH_CHARGES, NULL);
	return ooze_commit(ooze);
}

static void put_banner(struct ooze *ooze, bool won)
{
	ooze_timer_start(ooze, "heist/banner", 1,
			 OPTIONS(STILL, OOZE_POINT("at", 480, 240), OOZE_NUMBER("size", 150),
				 OOZE_TEXT("shape", "ring"), OOZE_NUMBER("z", LAYER_BANNER),
				 OOZE_TEXT("background", "#141824"),
				 OOZE_TEXT("icon", won ? "heist/trophy" : "heist/guard"),
				 OOZE_TEXT("color", won ? "#5ef2b0" : "#ff3b4e"),
				 OOZE_TEXT("label", won ? "A clean getaway" : "Caught!")));
}

int stage_update(struct ooze *ooze, const struct game *game, const struct game *before)
{
	int shelved = before->score;

	ooze_begin(ooze);
	move_actors(ooze, game);
	for (size_t i = 0; i < DIAMOND_COUNT; i++)
		if (game->diamonds[i].taken && !before->diamonds[i].taken) {
			struct ooze_point place = shelf_place(shelved++);
			ooze_timer_set(ooze, name_of("diamond", i).text, OPTIONS(AT(place)));
		}
	if (game->outcome != before->outcome)
		put_banner(ooze, game->outcome == WON);
	return ooze_commit(ooze);
}

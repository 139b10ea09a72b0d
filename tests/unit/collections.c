/* The table, the schedule and the audience, each against a plain array, under random changes. */
#include <stdio.h>
#include <string.h>

#include "common/text.h"
#include "daemon/scene/timer/schedule.h"
#include "daemon/server/audience.h"
#include "tests/unit/unit.h"

#define COUNT 200
#define STEPS 3000

struct item {
	struct object object;
	int value;
};

/* A value of 0 stands for no item. */
struct model {
	int values[COUNT];
};

static const char *name_of(uint64_t number)
{
	static char name[8];

	snprintf(name, sizeof(name), "%03d", (int)number);
	return name;
}

static void change_an_item(struct object_table *table, struct model *model, uint64_t *seed)
{
	uint64_t number = unit_random_below(seed, COUNT);
	int value = (int)unit_random_below(seed, 4);
	struct item *item = object_table_find(table, name_of(number));

	ck_assert_int_eq(item ? item->value : 0, model->values[number]);
	model->values[number] = value;
	if (!item)
		item = object_table_insert(table, name_of(number), NULL);
	object_table_edit(table, item);
	item->value = value;
	if (value == 0)
		object_table_remove(table, item);
}

static void assert_same_items(const struct object_table *table, const struct model *model)
{
	const struct item *item = object_table_first(table);
	size_t count = 0;

	for (uint64_t number = 0; number < COUNT; number++) {
		if (model->values[number] == 0)
			continue;
		ck_assert(item && strcmp(item->object.name, name_of(number)) == 0 &&
			  item->value == model->values[number]);
		item = object_table_next(item);
		count++;
	}
	ck_assert_ptr_null(item);
	ck_assert_uint_eq(table->count, count);
}

START_TEST(a_roster_keeps_its_order_through_commits_and_rollbacks)
{
	static const struct object_type kind = {"item", sizeof(struct item), COUNT, NULL};
	struct undo_log undo_log = {.open = true};
	struct model model = {0};
	struct object_table table;
	uint64_t seed = 1;

	object_table_init(&table, &kind, &undo_log);
	for (int step = 0; step < STEPS / 10; step++) {
		struct model before = model;
		uint64_t tens = unit_random_below(&seed, COUNT / 10);
		char pattern[8];

		for (int i = 0; i < 40; i++)
			change_an_item(&table, &model, &seed);
		snprintf(pattern, sizeof(pattern), "%02d*", (int)tens);
		ck_assert_int_eq(object_table_remove_matching(&table, pattern, NULL), 0);
		memset(&model.values[tens * 10], 0, sizeof(int[10]));
		assert_same_items(&table, &model);
		if (unit_random_below(&seed, 2)) {
			undo_log_commit(&undo_log);
		} else {
			undo_log_undo_to(&undo_log, 0);
			model = before;
		}
		assert_same_items(&table, &model);
	}
	object_table_finish(&table);
	undo_log_finish(&undo_log);
}
END_TEST

START_TEST(the_schedule_knows_who_is_first_and_how_many_are_due)
{
	static struct timer timers[COUNT];
	int64_t times_ns[COUNT];
	struct schedule schedule = {0};
	uint64_t seed = 2;

	for (size_t i = 0; i < COUNT; i++) {
		timers[i].object.serial = i;
		times_ns[i] = NEVER;
	}
	for (size_t step = 0, first = 0; step < STEPS; step++) {
		size_t changed = step % 2 ? first : unit_random_below(&seed, COUNT);
		int64_t now_ns = (int64_t)unit_random_below(&seed, 100);
		size_t due = 0;

		times_ns[changed] = unit_random_below(&seed, 5)
					    ? (int64_t)unit_random_below(&seed, 100)
					    : NEVER;
		schedule_set(&schedule, &timers[changed], times_ns[changed]);
		first = 0;
		for (size_t i = 0; i < COUNT; i++) {
			first = times_ns[i] < times_ns[first] ? i : first;
			due += times_ns[i] <= now_ns;
		}
		ck_assert_int_eq(schedule_first_ns(&schedule), times_ns[first]);
		ck_assert(times_ns[first] == NEVER || schedule_first(&schedule) == &timers[first]);
		ck_assert_uint_eq(schedule_count_due(&schedule, now_ns), due);
	}
	schedule_finish(&schedule);
}
END_TEST

struct watcher {
	size_t joined;
	char pattern[8];
};

static void spell(char text[8], const char *letters, uint64_t *seed)
{
	size_t length = 1 + unit_random_below(seed, 5);

	for (size_t i = 0; i < length; i++)
		text[i] = letters[unit_random_below(seed, strlen(letters))];
	text[length] = '\0';
}

START_TEST(a_name_finds_all_whose_patterns_match_in_order_of_joining)
{
	static struct audience audience;
	static struct watcher watchers[LIMIT_CONNECTIONS];
	uint64_t seed = 3;

	for (size_t step = 0; step < STEPS; step++) {
		struct watcher *watcher =
			&watchers[step < LIMIT_CONNECTIONS
					  ? step
					  : unit_random_below(&seed, LIMIT_CONNECTIONS)];
		struct connection *found[LIMIT_CONNECTIONS];
		size_t matches = 0;
		char name[8];

		audience_leave(&audience, (void *)watcher);
		*watcher = (struct watcher){.joined = step};
		if (step < LIMIT_CONNECTIONS || unit_random_below(&seed, 4)) {
			spell(watcher->pattern, "ab.*", &seed);
			audience_join(&audience, (void *)watcher, watcher->pattern);
		}
		spell(name, "ab.", &seed);
		for (size_t i = 0; i < LIMIT_CONNECTIONS; i++)
			matches += text_match(watchers[i].pattern, name);

		bool in_order = true;
		for (size_t i = audience_find(&audience, name, found), later = SIZE_MAX; i-- > 0;) {
			watcher = (struct watcher *)found[i];
			matches -= text_match(watcher->pattern, name);
			in_order &= watcher->joined < later;
			later = watcher->joined;
		}
		ck_assert(matches == 0 && in_order);
	}
}
END_TEST

START_TEST(a_name_is_not_offered_to_every_watcher)
{
	static struct audience audience;
	static struct watcher watchers[LIMIT_CONNECTIONS];
	struct connection *found[LIMIT_CONNECTIONS];

	for (size_t i = 0; i < LIMIT_CONNECTIONS; i++)
		audience_join(&audience, (void *)&watchers[i], name_of(i));
	for (size_t i = 0; i < LIMIT_CONNECTIONS; i++)
		ck_assert_uint_le(audience_find(&audience, name_of(i), found), 8);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_test(tests, a_roster_keeps_its_order_through_commits_and_rollbacks);
	tcase_add_test(tests, the_schedule_knows_who_is_first_and_how_many_are_due);
	tcase_add_test(tests, a_name_finds_all_whose_patterns_match_in_order_of_joining);
	tcase_add_test(tests, a_name_is_not_offered_to_every_watcher);
}

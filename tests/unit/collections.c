/* The object table and the deadlines, each against a plain array, under random changes. */
#include <stdio.h>
#include <string.h>

#include "daemon/scene/timer/deadlines.h"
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

START_TEST(an_object_table_keeps_its_order_through_commits_and_rollbacks)
{
	static const struct object_type kind = {"item", sizeof(struct item), .limit = COUNT};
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

START_TEST(the_deadlines_know_who_is_first_and_how_many_are_due)
{
	static struct object objects[COUNT];
	static struct deadline each[COUNT];
	int64_t times_ns[COUNT];
	struct deadlines deadlines = {0};
	uint64_t seed = 2;

	for (size_t i = 0; i < COUNT; i++) {
		objects[i].serial = i;
		times_ns[i] = NEVER;
	}
	for (size_t step = 0, first = 0; step < STEPS; step++) {
		size_t changed = step % 2 ? first : unit_random_below(&seed, COUNT);
		int64_t now_ns = (int64_t)unit_random_below(&seed, 100);
		size_t due = 0;

		times_ns[changed] = unit_random_below(&seed, 5)
					    ? (int64_t)unit_random_below(&seed, 100)
					    : NEVER;
		deadlines_set(&deadlines, &each[changed], &objects[changed], times_ns[changed]);
		first = 0;
		for (size_t i = 0; i < COUNT; i++) {
			first = times_ns[i] < times_ns[first] ? i : first;
			due += times_ns[i] <= now_ns;
		}
		ck_assert_ptr_eq(deadlines_first(&deadlines),
				 times_ns[first] == NEVER ? NULL : &each[first]);
		ck_assert_uint_eq(deadlines_count_due(&deadlines, now_ns), due);
	}
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_test(tests, an_object_table_keeps_its_order_through_commits_and_rollbacks);
	tcase_add_test(tests, the_deadlines_know_who_is_first_and_how_many_are_due);
}

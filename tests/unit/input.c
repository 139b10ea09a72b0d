#include <string.h>

#include "daemon/config/load.h"
#include "daemon/input/nodes/worker-jobs.h"
#include "daemon/input/policy.h"
#include "protocol/limit.h"
#include "tests/unit/unit.h"

static const struct identity gun = {
	.name = "Gun [v2]",
	.id = "1209:00ab",
	.port = "usb-0000:00:14.0-2/input0",
	.udev_path = "pci-0000:00:14.0-usb-0:2:1.0",
};

static struct settings *settings;
static struct policy policy;

static void configure(const char *text, const struct identity *identity, int rotate)
{
	struct settings *before = settings;

	ck_assert_int_eq(settings_parse(text, strlen(text), &settings, NULL), 0);
	policy_update(&policy, settings, identity, rotate);
	settings_destroy(before);
}

START_TEST(a_device_is_matched_by_name_id_or_port)
{
	static const char *const hits[] = {"Gun [v2]",         "Gun [v2]  ", "gun*",
					   "1209:00AB",        "1209:*",     "*14.0-2/*",
					   "pci-*-usb-0:2:1.0"};
	static const char *const misses[] = {"Gun", "1209:00ac", "*14.0-3/*", "[", "\\"};

	for (size_t i = 0; i < ARRAY_LENGTH(hits); i++)
		ck_assert_msg(identity_matches(&gun, hits[i]), "%s", hits[i]);
	for (size_t i = 0; i < ARRAY_LENGTH(misses); i++)
		ck_assert_msg(!identity_matches(&gun, misses[i]), "%s", misses[i]);
}
END_TEST

START_TEST(the_last_matching_section_decides)
{
	configure("[device all]\nmatch=*\nignore\n[device gun]\nmatch=Gun*\npointer=p2\n"
		  "[device other]\nmatch=Mouse\npointer=p3\n",
		  &gun, 0);
	ck_assert_str_eq(policy.pointer, "p2");
	ck_assert(!policy.ignore);
}
END_TEST

START_TEST(a_button_names_its_device_by_section_or_pattern_or_not_at_all)
{
	configure("[device gun]\nmatch=Gun*\n[device pad]\nmatch=Pad\n"
		  "[button a]\ncode=KEY_A\nrequest=activity\ndevice=gun\n"
		  "[button b]\ncode=KEY_B\nrequest=activity\ndevice=pad\n"
		  "[button c]\ncode=KEY_C\nrequest=activity\ndevice=1209:00ab\n"
		  "[button d]\ncode=KEY_D\nrequest=activity\n",
		  &gun, 0);
	ck_assert_uint_eq(policy.binding_count, 3);
	ck_assert_str_eq(policy.bindings[0].name, "a");
	ck_assert_str_eq(policy.bindings[1].name, "c");
	ck_assert_str_eq(policy.bindings[2].name, "d");
}
END_TEST

START_TEST(virtual_no_ignores_uinput_but_not_usb_or_bluetooth)
{
	static const struct identity devices[] = {
		{.syspath = "/sys/devices/virtual/input/input9/event9"},
		{.syspath = "/sys/devices/pci0000:00/usb1/1-2/input/input3/event3"},
		{.syspath =
			 "/sys/devices/virtual/misc/uhid/0005:045E:0B13.0004/input/input7/event7"},
	};

	for (size_t i = 0; i < ARRAY_LENGTH(devices); i++) {
		configure("[button any]\ncode=KEY_5\nrequest=activity\n"
			  "[button real]\ncode=KEY_5\nrequest=activity\nvirtual=no\n",
			  &devices[i], 0);
		ck_assert_uint_eq(policy.binding_count, i == 0 ? 1 : 2);
		ck_assert_str_eq(policy.bindings[0].name, "any");
	}
}
END_TEST

#define COIN "[button coin]\ncode=KEY_5\nrequest=activity\n"

/* The switch chatters and comes to rest at `down`. Returns how many presses counted. */
static int chatter(uint64_t *seed, int64_t *time_us, bool down)
{
	int presses = binding_take(policy.bindings, down, *time_us);

	for (uint64_t bounces = unit_random_below(seed, 6); bounces > 0; bounces--) {
		*time_us += (int64_t)unit_random_below(seed, 20000);
		presses += binding_take(policy.bindings, !down, *time_us);
		*time_us += (int64_t)unit_random_below(seed, 20000);
		presses += binding_take(policy.bindings, down, *time_us);
	}
	return presses;
}

START_TEST(a_coin_counts_once_however_it_bounces_and_however_long_it_is_held)
{
	uint64_t seed = 5;
	int64_t time_us = 0;

	configure(COIN, &gun, 0);
	for (int coin = 0; coin < 10000; coin++) {
		int presses = chatter(&seed, &time_us, true);

		time_us += (int64_t)unit_random_below(&seed, coin % 2 ? 1000 : 5000000);
		presses += chatter(&seed, &time_us, false);
		time_us += 25000 + (int64_t)unit_random_below(&seed, 1000);
		ck_assert_int_eq(presses, 1);
	}
}
END_TEST

START_TEST(a_reload_in_mid_bounce_gives_no_second_press)
{
	configure(COIN, &gun, 0);
	ck_assert(binding_take(policy.bindings, true, 1000));
	binding_take(policy.bindings, false, 2000);
	configure(COIN, &gun, 0);
	ck_assert(!binding_take(policy.bindings, true, 3000));
}
END_TEST

static uv_sem_t gate;

static void hang(void *data)
{
	uv_sem_wait(&gate);
}

static void open_at_once(void *data)
{
}

static void count(void *data)
{
	++*(int *)data;
}

START_TEST(a_device_that_is_slow_to_open_holds_up_neither_the_loop_nor_the_others)
{
	uv_loop_t *loop = uv_default_loop();
	struct worker_jobs *jobs = worker_jobs_create(loop);
	int finished = 0;

	uv_sem_init(&gate, 0);
	worker_jobs_add(jobs, hang, count, &finished);
	for (int i = 0; i < 5; i++)
		worker_jobs_add(jobs, open_at_once, count, &finished);
	while (finished < 5)
		uv_run(loop, UV_RUN_ONCE);
	worker_jobs_destroy(jobs);
	uv_sem_post(&gate);
	uv_run(loop, UV_RUN_DEFAULT);
	ck_assert_int_eq(finished, 6);
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_test(tests, a_device_is_matched_by_name_id_or_port);
	tcase_add_test(tests, the_last_matching_section_decides);
	tcase_add_test(tests, a_button_names_its_device_by_section_or_pattern_or_not_at_all);
	tcase_add_test(tests, virtual_no_ignores_uinput_but_not_usb_or_bluetooth);
	tcase_add_test(tests, a_coin_counts_once_however_it_bounces_and_however_long_it_is_held);
	tcase_add_test(tests, a_reload_in_mid_bounce_gives_no_second_press);
	tcase_add_test(tests,
		       a_device_that_is_slow_to_open_holds_up_neither_the_loop_nor_the_others);
}

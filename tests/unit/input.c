#include <string.h>

#include "daemon/config/load.h"
#include "daemon/input/buttons.h"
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
	for (size_t i = 0; i < 4; i++)
		ck_assert_int_eq(policy.buttons[i], i != 1);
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
		ck_assert(policy.buttons[0]);
		ck_assert_int_eq(policy.buttons[1], i != 0);
	}
}
END_TEST

#define BUTTON(keys) "[button b]\nrequest=activity\ncode=" keys "\n"
#define MS INT64_C(1000)

static struct device doors[2];
static struct device *door_list[] = {&doors[0], &doors[1]};
static int presses;
static int64_t time_us = 1;

static void count_press(void *data, const struct section *button)
{
	presses++;
}

static struct input input = {
	.listener.request = count_press, .devices = door_list, .device_count = 2};

static void configure_buttons(const char *text)
{
	struct settings *before = settings;

	ck_assert_int_eq(settings_parse(text, strlen(text), &settings, NULL), 0);
	input.settings = settings;
	buttons_configure(&input);
	for (size_t i = 0; i < ARRAY_LENGTH(doors); i++) {
		doors[i].input = &input;
		policy_update(&doors[i].policy, settings, &gun, 0);
	}
	settings_destroy(before);
}

static void edge(unsigned code, bool down, int64_t after_us)
{
	time_us += after_us;
	buttons_key(&doors[0], code, down, time_us);
}

/* Each character is a digit's key, or a pause of six seconds. */
static int type(const char *digits)
{
	presses = 0;
	for (; *digits; digits++) {
		if (*digits == ' ') {
			time_us += 6000 * MS;
			continue;
		}
		edge(KEY_1 + (unsigned)(*digits - '1'), true, 100 * MS);
		edge(KEY_1 + (unsigned)(*digits - '1'), false, 100 * MS);
	}
	return presses;
}

/* The switch chatters and comes to rest at `down`. */
static void chatter(uint64_t *seed, bool down, int64_t after_us)
{
	edge(KEY_5, down, after_us);
	for (uint64_t bounces = unit_random_below(seed, 6); bounces > 0; bounces--) {
		edge(KEY_5, !down, (int64_t)unit_random_below(seed, 20 * MS));
		edge(KEY_5, down, (int64_t)unit_random_below(seed, 20 * MS));
	}
}

START_TEST(a_coin_counts_once_however_it_bounces_and_however_long_it_is_held)
{
	uint64_t seed = 5;

	configure_buttons(BUTTON("KEY_5"));
	for (int coin = 0; coin < 10000; coin++) {
		presses = 0;
		chatter(&seed, true, 25 * MS + (int64_t)unit_random_below(&seed, MS));
		chatter(&seed, false, (int64_t)unit_random_below(&seed, coin % 2 ? MS : 5000 * MS));
		ck_assert_int_eq(presses, 1);
	}
}
END_TEST

START_TEST(a_reload_in_mid_bounce_gives_no_second_press)
{
	configure_buttons(BUTTON("KEY_5"));
	presses = 0;
	edge(KEY_5, true, 100 * MS);
	edge(KEY_5, false, MS);
	configure_buttons(BUTTON("KEY_5"));
	edge(KEY_5, true, MS);
	ck_assert_int_eq(presses, 1);
}
END_TEST

START_TEST(a_chord_needs_all_its_keys_down_at_once_on_any_of_its_devices)
{
	configure_buttons(BUTTON("KEY_1 + key_2"));
	ck_assert_int_eq(type("1212"), 0);
	buttons_key(&doors[1], KEY_2, true, time_us);
	ck_assert_int_eq(type("131"), 2);
}
END_TEST

START_TEST(a_sequence_needs_its_keys_in_order_with_no_other_and_no_long_pause)
{
	configure_buttons(BUTTON("KEY_1 KEY_1 KEY_8 KEY_1"));
	ck_assert_int_eq(type("1811 11581 11 81 "), 0);
	ck_assert_int_eq(type("5111181181"), 1);
	type(" 11");
	configure_buttons(BUTTON("KEY_1 KEY_1 KEY_8 KEY_1"));
	ck_assert_int_eq(type("81"), 1);
}
END_TEST

START_TEST(a_hold_presses_once_when_it_is_long_enough_however_the_switch_bounces)
{
	uint64_t seed = 7;

	configure_buttons(BUTTON("KEY_5") "hold=3s\n");
	for (int round = 0; round < 100; round++) {
		bool long_enough = round % 2;

		presses = 0;
		chatter(&seed, true, 100 * MS);
		ck_assert_int_le(buttons_next_hold_us(&input), time_us + 3000 * MS);
		chatter(&seed, false, (long_enough ? 3000 : 2500) * MS);
		buttons_advance(&input, time_us += 9000 * MS);
		ck_assert_int_eq(presses, long_enough);
	}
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
	tcase_add_test(tests, a_chord_needs_all_its_keys_down_at_once_on_any_of_its_devices);
	tcase_add_test(tests, a_sequence_needs_its_keys_in_order_with_no_other_and_no_long_pause);
	tcase_add_test(tests,
		       a_hold_presses_once_when_it_is_long_enough_however_the_switch_bounces);
	tcase_add_test(tests,
		       a_device_that_is_slow_to_open_holds_up_neither_the_loop_nor_the_others);
}

#include <linux/input.h>
#include <stdio.h>
#include <string.h>

#include "daemon/config/calibration.h"
#include "daemon/config/combination.h"
#include "daemon/config/load.h"
#include "daemon/memory/budget.h"
#include "protocol/limit.h"
#include "tests/unit/unit.h"

static struct settings *parse(const char *text)
{
	struct settings *settings = NULL;
	struct problem problem;

	ck_assert_msg(settings_parse(text, strlen(text), &settings, &problem) == 0, "%s",
		      problem.message);
	return settings;
}

static void assert_refused(const char *text, size_t length, const char *message)
{
	struct settings *settings = NULL;
	struct problem problem;

	ck_assert_int_lt(settings_parse(text, length, &settings, &problem), 0);
	ck_assert_ptr_null(settings);
	ck_assert_msg(strstr(problem.message, message), "got: %s", problem.message);
}

static const char *const saved_forms[] = {
	"[display]\nrotate=90\n[timer tea]\nduration=3m\ncolor=#102030\nkeep\n",
	"\xef\xbb\xbf[display]\r\nrotate=90\r\n[timer "
	"tea]\r\nduration=3m\r\ncolor=#102030\r\nkeep\r\n",
	"[display]\rrotate=90\r[timer tea]\rduration=3m\rcolor=#102030\rkeep\r",
	"[display]\nrotate=90\n[timer tea]\nduration=3m\ncolor=#102030\nkeep",
	"[ Display ]  \n\tROTATE\t=\t90\t\n[TIMER\ttea]\n  Duration = 3M \n  Color: #102030\n  "
	"Keep \n",
	"# a\n\n[display] # b\n ; c\nrotate=90 ; d\n\n[timer tea];e\nduration=3m # f\n"
	"color = #102030 # g\nkeep\t# h=i\n",
	"[display]\nrotate=\"90\"\n[timer tea]\nduration=\"3m\" ; a\ncolor=\"#102030\"\nkeep=YES\n",
	"[display]\n\xc2\xa0rotate\xc2\xa0=\xc2\xa0"
	"90\xc2\xa0\n\xef\xbb\xbf[timer tea]\n"
	"duration=3m\ncolor=#102030\nkeep\n",
	"# caf\xe9\n[timer tea]\nduration=1m\nkeep\n[display]\nrotate=90 # \xb0\nrotate=90\n"
	"[timer tea]\nduration=3m\ncolor=#102030\n",
};

START_TEST(a_file_means_the_same_however_it_was_saved)
{
	struct settings *settings = parse(saved_forms[_i]);
	const struct section *tea = sections_find(&settings->timers, "tea");

	ck_assert_int_eq(settings->display.rotate, 90);
	ck_assert_uint_eq(settings->timers.count, 1);
	ck_assert_int_eq(tea->duration.duration_ns, 180 * NS_PER_SECOND);
	ck_assert_uint_eq(options_get(&tea->options, TIMER_OPTION_COLOR)->color, 0x102030ff);
	ck_assert(options_flag(&tea->options, TIMER_OPTION_KEEP));
	settings_destroy(settings);
}
END_TEST

static const char *const labels[][2] = {
	{"Player #1", "Player #1"},
	{"a;b: c=d [e]", "a;b: c=d [e]"},
	{"\"Time ; left # now\" ; comment", "Time ; left # now"},
	{"\" say \\\"hi ; \\\" \\\\\\n\"", " say \"hi ; \" \\\n"},
	{"24\" screen ; comment", "24\" screen"},
	{"\"keep size=2\"", "keep size=2"},
	{"残り時間 $HOME %s", "残り時間 $HOME %s"},
};

START_TEST(text_stays_text)
{
	char text[256];

	snprintf(text, sizeof(text), "[style s]\nlabel = %s\n", labels[_i][0]);
	struct settings *settings = parse(text);
	ck_assert_str_eq(section_text(settings->styles.items, TIMER_OPTION_LABEL), labels[_i][1]);
	settings_destroy(settings);
}
END_TEST

START_TEST(long_names_and_lines_are_kept_whole_or_refused)
{
	struct buffer text = {0};

	buffer_printf(&text, "#%0999d\n[button %064d]\ncode=KEY_5\nrequest=wall set w", 0, 7);
	size_t start = text.length - strlen("wall set w");
	for (int i = 0; i < 5000; i++)
		buffer_printf(&text, " %d,%d", i, i);
	struct settings *settings = parse(text.data);
	ck_assert_uint_eq(strlen(settings->buttons.items->name), 64);
	ck_assert_int_eq(strcmp(section_text(settings->buttons.items, BUTTON_OPTION_REQUEST),
				text.data + start),
			 0);
	settings_destroy(settings);

	buffer_printf(&text, " %030000d,0", 0);
	assert_refused(text.data, text.length, "ooze.conf:4: the line is longer than");
	buffer_finish(&text);
}
END_TEST

static const char *const faults[][2] = {
	{"[display]\n\nrotat=90", ":3: unknown key 'rotat' in [display]; did you mean 'rotate'?"},
	{"[timer t]\r\nduraton=1", ":2: unknown key 'duraton' in [timer]; did you mean 'duration'"},
	{"[device d]\ndead_zone=1%", "did you mean 'dead-zone'?"},
	{"[buton b]", ":1: unknown section 'buton'; did you mean 'button'?"},
	{"rotate=90", ":1: 'rotate' comes before any heading"},
	{"[display", ":1: '[display' lacks its closing ]"},
	{"[display] rotate=90", ":1: 'rotate=90' follows the heading"},
	{"[display two]", "takes no name"},
	{"[pointer]", "needs a name"},
	{"[pointer a b]", "is not a name"},
	{"[display]\nrotate 90", ":2: 'rotate' must be followed by ="},
	{"[display]\ncard", ":2: 'card' needs a value"},
	{"[display]\nrotate=45", ":2: rotate: '45'"},
	{"[display]\n=90", ":2: unknown key ''"},
	{"[display]\nrotate=90\nRotate=180", ":3: 'Rotate' is already '90'"},
	{"[device d]\nmatch=Gun pointer=p1", ":2: 'pointer' follows another key"},
	{"[style s]\nlabel=\"a\" b", ":2: 'b' follows the closing quote"},
	{"[style s]\nlabel=\"a", "ooze.conf:2: "},
	{"[style s]\nlabel=caf\xe9", ":2: the line is not UTF-8"},
	{"[pointer p]\nowned", ":2: 'owned' has a meaning only in a request"},
	{"\n[timer t]", ":2: [timer t] needs duration="},
	{"[style gold]\n[timer t]\nduration=1\nstyle=glod",
	 ":2: there is no [style glod]; did you mean 'gold'?"},
	{"[device d]\nignore", ":1: [device d] needs match="},
	{"[device d]\nmatch=", ":2: match: it is empty"},
	{"[device d]\nspeed=2", "outside the range -1 to 1"},
	{"[device d]\ndead-zone=20", "is not a share"},
	{"[device d]\ncalibration=1 0 0 0 1", ":2: calibration: '1 0 0 0 1' is neither"},
	{"[device d]\ncalibration=0,5 0 0 0 1", "is ambiguous"},
	{"[button b]\ncode=KEY_5", "needs request="},
	{"[button b]\ncode=KEY_5\nrequest=timer add credit 2m value=20p", "is not an amount"},
	{"[button b]\nrequest=activity", "needs code="},
	{"[button b]\ncode=BTN_SELCT", "did you mean 'BTN_SELECT'?"},
	{"[button b]\ncode=enter", "did you mean 'KEY_ENTER'?"},
	{"[button b]\ncode=5", "write KEY_5 for that key"},
	{"[button b]\ncode=0x300", "is not a code"},
	{"[button b]\ncode=KEY_1+key_1", "cannot be pressed: it has 'key_1' twice"},
	{"[button b]\ncode=KEY_1+", "a key is missing"},
	{"[button b]\ncode=KEY_1+KEY_2 KEY_3", "both a chord"},
	{"[button b]\ncode=KEY_1,KEY_2", "has a comma"},
	{"[button b]\ndebounce=20", "needs a unit, as in 20ms"},
	{"[button b]\nrequest=timer ad credit 3m", ":2: request: unknown request 'timer ad'"},
	{"[button b]\nrequest=", "the request is empty"},
	{"[button b]\nrequest=timer hold t", "a button cannot make the request 'timer hold'"},
	{"[button b]\nrequest=timer start t 1 owned", "only a connection"},
};

START_TEST(a_fault_is_reported_with_its_line_and_cause)
{
	assert_refused(faults[_i][0], strlen(faults[_i][0]), faults[_i][1]);
}
END_TEST

START_TEST(utf16_is_named_as_the_cause)
{
	static const char text[] = "\xff\xfe#\0\n\0";

	assert_refused(text, sizeof(text) - 1, ":1: a NUL byte; save the file as UTF-8");
}
END_TEST

START_TEST(a_code_is_a_name_in_any_case_or_a_number)
{
	struct settings *settings = parse("[button a]\ncode=btn_select\nrequest=activity\n"
					  "[button b]\ncode=0x13a\nrequest=activity\n"
					  "[button c]\ncode=314\nrequest=activity\n");

	for (size_t i = 0; i < 3; i++) {
		const char *text = section_text(&settings->buttons.items[i], BUTTON_OPTION_CODE);
		struct combination keys;

		ck_assert_int_eq(combination_parse(text, &keys, NULL), 0);
		ck_assert_int_eq(keys.codes[0], BTN_SELECT);
	}
	settings_destroy(settings);
}
END_TEST

START_TEST(a_matrix_may_be_pasted_from_udev_or_xinput)
{
	static const char *const texts[] = {
		"90",
		"0 1 0 -1 0 1",
		"0,1,0,-1,0,1",
		"0.0, 1.0, 0.0, -1.0, 0.0, 1.0, 0, 0, 1",
	};

	for (size_t i = 0; i < ARRAY_LENGTH(texts); i++) {
		struct calibration calibration;

		ck_assert_int_eq(calibration_parse(texts[i], &calibration, NULL), 0);
		struct position at = calibration_place(&calibration, (struct position){0.25, 0.5});
		ck_assert(at.x == 0.5 && at.y == 0.75);
	}
}
END_TEST

#define MIB(count) ((uint64_t)(count) << 20)

START_TEST(the_memory_budget_follows_the_machine_and_stays_under_the_cgroup)
{
	ck_assert_uint_eq(memory_budget_choose(0, MIB(256), UINT64_MAX), MIB(128));
	ck_assert_uint_eq(memory_budget_choose(0, MIB(4096), MIB(2048)), MIB(1024));
	ck_assert_uint_eq(memory_budget_choose(MIB(128), MIB(4096), MIB(192)), MIB(128));
	ck_assert_uint_eq(memory_budget_choose(MIB(512), MIB(4096), MIB(300)), MIB(200));
	ck_assert_uint_eq(memory_budget_choose(0, MIB(4096), MIB(40)), MIB(32));
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_loop_test(tests, a_file_means_the_same_however_it_was_saved, 0,
			    ARRAY_LENGTH(saved_forms));
	tcase_add_loop_test(tests, text_stays_text, 0, ARRAY_LENGTH(labels));
	tcase_add_test(tests, long_names_and_lines_are_kept_whole_or_refused);
	tcase_add_loop_test(tests, a_fault_is_reported_with_its_line_and_cause, 0,
			    ARRAY_LENGTH(faults));
	tcase_add_test(tests, the_memory_budget_follows_the_machine_and_stays_under_the_cgroup);
	tcase_add_test(tests, utf16_is_named_as_the_cause);
	tcase_add_test(tests, a_code_is_a_name_in_any_case_or_a_number);
	tcase_add_test(tests, a_matrix_may_be_pasted_from_udev_or_xinput);
}

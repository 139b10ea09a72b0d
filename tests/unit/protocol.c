#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "protocol/duration.h"
#include "protocol/limit.h"
#include "protocol/request.h"
#include "tests/unit/unit.h"

static struct words words;
static struct request request;
static struct problem problem;

static int parse(const char *line)
{
	static char copy[1024];

	snprintf(copy, sizeof(copy), "%s", line);
	int error = words_split(&words, copy, strlen(copy), &problem);
	return error ? error : request_parse(&request, words.items, words.count, &problem);
}

static const struct {
	const char *text;
	int64_t ms;
} durations[] = {
	{"90", 90000},
	{"2.5s", 2500},
	{"2,5s", 2500},
	{"250ms", 250},
	{"3m", 180000},
	{"3MIN", 180000},
	{"1h30m", 5400000},
	{"1:30", 90000},
	{"-30s", -30000},
	{"1:02:03", 3723000},
	{".5", 500},
	{"400d", 34560000000},
	{"0", 0},
	{"1:30.25", 90250},
	{"1h 30 min", 5400000},
};

START_TEST(durations_are_read_in_every_form)
{
	int64_t ns = 1;

	ck_assert_int_eq(duration_parse(durations[_i].text, &ns, NULL), 0);
	ck_assert_int_eq(ns, durations[_i].ms * NS_PER_MS);
}
END_TEST

static const struct {
	const char *line;
	int error;
	const char *says;
} refusals[] = {
	{"timr start a 5", -EINVAL, "'timr'; did you mean 'timer'"},
	{"timer strat a 5", -EINVAL, "'timer strat'; did you mean 'timer start'"},
	{"timer", -EINVAL, "start|add"},
	{"timer start a", -EINVAL, "missing 'DURATION'"},
	{"timer start a 5 colour=red", -EINVAL, "'colour'; did you mean 'color'"},
	{"timer start a 5 shape=cirlce", -EINVAL, "did you mean 'circle'"},
	{"timer start a 5 color=yelow", -EINVAL, "'yellow'"},
	{"timer start a 5 at=top-rigth", -EINVAL, "'top-right'"},
	{"timer start a 5 label", -EINVAL, "needs a value"},
	{"timer start a 5 label=\"open", -EINVAL, "never closed"},
	{"timer start a 5 label=\"\\q\"", -EINVAL, "unknown escape"},
	{"timer start a 5 label=\xff", -EINVAL, "UTF-8"},
	{"timer start a 5 size=0", -EINVAL, "'0'"},
	{"timer start a 5 charges=1.5", -EINVAL, "whole"},
	{"timer start a -5", -EINVAL, "'-5'"},
	{"timer start a 1h30", -EINVAL, "'1h30'"},
	{"timer start a 1:60", -EINVAL, "'1:60'"},
	{"timer start a 1:2:3:4", -EINVAL, "'1:2:3:4'"},
	{"timer start a nan", -EINVAL, "'nan'"},
	{"timer start a 400d1ms", -E2BIG, "400 days"},
	{"timer start a 99999999999999999999999h", -E2BIG, "400 days"},
	{"timer start -a 5", -EINVAL, "not a name"},
	{"timer start a* 5", -EINVAL, "not a name"},
	{"timer start \"a\\nb\" 5", -EINVAL, "'a\\nb'"},
	{"timer get a b", -EINVAL, "unexpected 'b'"},
	{"pointer move a inf,0", -EINVAL, "'inf,0'"},
	{"pointer move a 1e999,0", -EINVAL, "'1e999,0'"},
	{"pointer move a 10000001,0", -E2BIG, "1e7"},
	{"cone set a fov=361", -EINVAL, "0 to 360"},
	{"wall set a 1,1 2,2 clsed", -EINVAL, "did you mean 'closed'"},
	{"image set a 4097x1", -E2BIG, "4096x4096"},
};

START_TEST(a_refusal_names_the_word)
{
	ck_assert_int_eq(parse(refusals[_i].line), refusals[_i].error);
	ck_assert_msg(strstr(problem.message, refusals[_i].says), "%s", problem.message);
}
END_TEST

START_TEST(keys_and_values_take_any_case_but_names_keep_theirs)
{
	ck_assert_int_eq(
		parse("\xef\xbb\xbf\tTIMER Start Paused 2S AT=Top-Right Paused Color=F80 \r"), 0);
	ck_assert_int_eq(request.id, REQUEST_TIMER_START);
	ck_assert_str_eq(request.arguments[0].text, "Paused");
	ck_assert(options_flag(&request.options, TIMER_OPTION_PAUSED));
	ck_assert_int_eq(request.options.values[TIMER_OPTION_AT].place.anchor, ANCHOR_TOP_RIGHT);
	ck_assert_uint_eq(request.options.values[TIMER_OPTION_COLOR].color, 0xff8800ff);
}
END_TEST

START_TEST(repeated_arguments_and_options_are_told_apart)
{
	ck_assert_int_eq(parse("sees guard -5,3 p1 50%,10% explain"), 0);
	ck_assert_uint_eq(request.argument_count, 4);
	ck_assert_double_eq(request.arguments[1].point.x.amount, -5);
	ck_assert(request.arguments[3].point.y.percent);
	ck_assert(options_flag(&request.options, SEES_OPTION_EXPLAIN));
}
END_TEST

START_TEST(any_text_survives_quoting)
{
	static const char *const pieces[] = {"a",  " ", "\"", "\\", "\n", "\r",
					     "\t", "#", "=",  "é",  "n"};
	uint64_t seed = 1;

	for (int round = 0; round < 5000; round++) {
		struct buffer text = {0};
		struct buffer line = {0};
		buffer_append_text(&text, "");
		for (uint64_t n = unit_random_below(&seed, 8); n > 0; n--)
			buffer_append_text(&text,
					   pieces[unit_random_below(&seed, ARRAY_LENGTH(pieces))]);
		buffer_append_text(&line, "ok ");
		words_quote(&line, text.data);
		ck_assert_ptr_null(strchr(line.data, '\n'));
		ck_assert_int_eq(words_split(&words, line.data, line.length, NULL), 0);
		ck_assert_uint_eq(words.count, 2);
		ck_assert_str_eq(words.items[1], text.data);
		buffer_finish(&text);
		buffer_finish(&line);
	}
}
END_TEST

START_TEST(numbers_agree_with_strtod_and_read_back_exactly)
{
	uint64_t seed = 2;

	for (int round = 0; round < 20000; round++) {
		char text[64];
		double number = 0;
		double again = 0;
		struct buffer written = {0};
		snprintf(text, sizeof(text), round % 2 ? "%.*f" : "%.*e", round % 23,
			 unit_random_between(&seed, -1e4, 1e4));
		ck_assert_str_eq(number_scan(text, false, &number), "");
		ck_assert_double_eq(number, strtod(text, NULL));
		number_format(&written, number);
		ck_assert_str_eq(number_scan(written.data, false, &again), "");
		ck_assert_double_eq(again, number);
		buffer_finish(&written);
	}
}
END_TEST

START_TEST(a_star_matches_any_run)
{
	ck_assert(text_match("p1/*", "p1/dash"));
	ck_assert(text_match("p1/*", "p1/"));
	ck_assert(text_match("*/d*h", "p2/dash"));
	ck_assert(!text_match("p1/*", "p2/dash"));
	ck_assert(!text_match("dash", "dash2"));
	ck_assert(
		!text_match("*a*a*a*a*a*a*a*a*a*a*b", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"));
}
END_TEST

START_TEST(every_short_pattern_matches_as_fnmatch_does)
{
	for (int n = 0; n < 4 * 4 * 4 * 4 * 4 * 3 * 3 * 3 * 3 * 3; n++) {
		char pattern[6] = "";
		char name[6] = "";

		for (int i = 0, left = n; i < 5; i++, left /= 12) {
			pattern[i] = "ab*"[left % 4];
			name[i] = "ab"[left / 4 % 3];
		}
		if (text_match(pattern, name) != (fnmatch(pattern, name, 0) == 0))
			ck_abort_msg("'%s' and '%s'", pattern, name);
	}
}
END_TEST

START_TEST(every_request_is_in_the_table_and_found_by_its_name)
{
	for (size_t i = 0; i < REQUEST_COUNT; i++) {
		ck_assert_ptr_nonnull(request_table[i].help);
		parse(request_table[i].name);
		ck_assert_ptr_eq(request.spec, &request_table[i]);
	}
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_loop_test(tests, durations_are_read_in_every_form, 0, ARRAY_LENGTH(durations));
	tcase_add_loop_test(tests, a_refusal_names_the_word, 0, ARRAY_LENGTH(refusals));
	tcase_add_test(tests, keys_and_values_take_any_case_but_names_keep_theirs);
	tcase_add_test(tests, repeated_arguments_and_options_are_told_apart);
	tcase_add_test(tests, any_text_survives_quoting);
	tcase_add_test(tests, numbers_agree_with_strtod_and_read_back_exactly);
	tcase_add_test(tests, a_star_matches_any_run);
	tcase_add_test(tests, every_short_pattern_matches_as_fnmatch_does);
	tcase_add_test(tests, every_request_is_in_the_table_and_found_by_its_name);
}

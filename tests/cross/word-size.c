/* Time and file offsets have 64 bits, and libraries that were built without that still agree. */
#include <linux/input.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <uv.h>
#include <xf86drm.h>

#include "tests/unit/unit.h"

START_TEST(a_date_may_be_after_2038)
{
	struct tm date = {.tm_year = 2100 - 1900, .tm_mday = 1};

	ck_assert_int_eq(timegm(&date), INT64_C(4102444800));
}
END_TEST

/* A dumb buffer is mapped at such an offset on a 64-bit kernel. */
START_TEST(an_offset_may_be_past_4_gib)
{
	const int64_t far = INT64_C(5) << 30;
	FILE *file = tmpfile();

	ck_assert_ptr_nonnull(file);
	ck_assert_int_eq(lseek(fileno(file), (off_t)far, SEEK_SET), far);
	fclose(file);
}
END_TEST

/* The kernel, libevdev and libdrm have two longs for a time, whatever the size of time_t. */
START_TEST(events_have_the_kernels_layout)
{
	ck_assert_uint_eq(offsetof(struct input_event, type), 2 * sizeof(long));
	ck_assert_uint_eq(sizeof(drmVBlankReply), 8 + 2 * sizeof(long));
}
END_TEST

START_TEST(libuvs_structures_have_the_sizes_that_it_was_built_with)
{
#define CHECK_HANDLE(NAME, name)                                                                   \
	ck_assert_uint_eq(uv_handle_size(UV_##NAME), sizeof(uv_##name##_t));
#define CHECK_REQUEST(NAME, name) ck_assert_uint_eq(uv_req_size(UV_##NAME), sizeof(uv_##name##_t));
	UV_HANDLE_TYPE_MAP(CHECK_HANDLE)
	UV_REQ_TYPE_MAP(CHECK_REQUEST)
	ck_assert_uint_eq(uv_loop_size(), sizeof(uv_loop_t));
}
END_TEST

void unit_register(TCase *tests)
{
	tcase_add_test(tests, a_date_may_be_after_2038);
	tcase_add_test(tests, an_offset_may_be_past_4_gib);
	tcase_add_test(tests, events_have_the_kernels_layout);
	tcase_add_test(tests, libuvs_structures_have_the_sizes_that_it_was_built_with);
}

/* Wakes the daemon when the date is stepped or the time zone is replaced, and at no other time. */
#pragma once

#include <uv.h>

struct date_watch *date_watch_create(uv_loop_t *loop, void (*changed)(void *data), void *data);
void date_watch_destroy(struct date_watch *watch);

/*
 * The times of the takings. They are stored as the cabinet's clock read them, in ISO 8601, and are
 * compared as text: so a day stays the day that it was, whatever the time zone is set to later.
 */
#pragma once

#include <time.h>

#include "common/problem.h"

#define DATE_TEXT_SIZE 40
#define DATE_DAY_LENGTH (sizeof("2026-12-24") - 1)

/* 2026-12-24T17:30:05+01:00 */
void date_format(time_t time, char text[DATE_TEXT_SIZE]);

enum date_edge {
	DATE_SINCE, /* a day or a month stands for its start */
	DATE_UNTIL  /* and here for its end */
};

/* Reads a date as people type it, into text that sorts just before the times from then on. */
int date_parse(const char *text, enum date_edge edge, time_t now, char bound[DATE_TEXT_SIZE],
	       struct problem *problem);

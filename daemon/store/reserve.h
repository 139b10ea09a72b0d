/*
 * A full disk must not give back time that has been played. The file `reserve` has its blocks
 * already, so the timers' remaining time can be written there when the database takes nothing.
 * What it holds counts only for the database that has the same `total`. These calls block.
 */
#pragma once

#include "daemon/store/rows.h"

/* Makes the file, unless it is there. */
void reserve_create(int directory);

/* Takes the rows of TABLE_TIMERS. Returns negative errno. */
int reserve_save(int directory, int64_t total, const struct buffer *timers);

/* Lowers the remaining time in the timers' rows, and says whether any changed. */
bool reserve_apply(int directory, int64_t total, struct buffer *rows);

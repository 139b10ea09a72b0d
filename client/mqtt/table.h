/* The table of `ooze-mqtt --list`, from the cabinets' retained messages. */
#pragma once

#include <stdio.h>

/* All zeroes is empty. */
struct table {
	void *cabinets; /* a tsearch() tree, by name */
	size_t count;
};

/* Takes any message: what another machine wrote is never trusted. */
void table_take(struct table *table, const char *topic, const char *text);

/* Returns how many cabinets need attention. */
size_t table_print(const struct table *table, FILE *file);

void table_finish(struct table *table);

/*
 * The display's thread. Any KMS call can wait seconds for another program's modeset, and older
 * kernels tie master rights to the thread that opened the card, so this one thread does both.
 * The calls below only leave it a note.
 */
#pragma once

#include "daemon/output/report.h"
#include "daemon/output/surface.h"

struct worker;

struct news {
	struct report report;
	uint64_t inspected; /* the serial of the last inspection that `report` answers */
	bool surface_changed;
	struct surface *surface; /* now the taker's; NULL for none */
};

/* `notify` is called on the new thread, whenever there is news. */
int worker_create(const struct output_settings *settings, void (*notify)(void *data), void *data,
		  struct worker **created);

/* Waits until the overlay is off the screen. Takes NULL. */
void worker_destroy(struct worker *worker);

/* Waits for the first look at the hardware, but not for ever. */
void worker_await_start(struct worker *worker);

/* Returns false if there is none. */
bool worker_take_news(struct worker *worker, struct news *news);

void worker_configure(struct worker *worker, const struct output_settings *settings);
void worker_set_shown(struct worker *worker, bool shown);
void worker_flush(struct worker *worker);

/* `lease` is -1, or becomes the worker's. Serials only rise. */
void worker_inspect(struct worker *worker, uint64_t serial, int lease);

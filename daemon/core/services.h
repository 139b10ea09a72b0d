/* The parts of the daemon that requests act on. main.c wires them together. */
#pragma once

#include "daemon/core/command.h"
#include "daemon/core/events.h"
#include "daemon/frame-loop.h"
#include "daemon/input/contact.h"

struct call;

#define NOUN_BIT(noun) (UINT64_C(1) << (noun))

struct services {
	struct scene *scene;
	struct frame_loop *frame_loop;
	struct store *store;
	struct credit *credit;
	struct input *input;
	struct contacts contacts;
	struct settings *settings;
	struct rules *rules;
	struct reloader *reloader;
	uint64_t reload_count;
	uint64_t tainted_nouns; /* those of all the tainted requests that have ever succeeded */

	/* What is built on the core. */
	int (*handle)(struct call *call);
	bool (*awaits_fonts)(struct services *services, const struct batch *batch);
	bool (*take_if_durable)(struct credit *credit, struct batch *batch);

	/* The core's own: see core.h. */
	struct queue queue;
	struct events events;
	struct batches posted;
	struct worker poster;
	size_t client_count;
};

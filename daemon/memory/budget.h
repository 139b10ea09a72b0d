/*
 * The one budget for all that clients can make the daemon hold. What can be large is charged to it
 * by whoever holds it: objects, images, walls, buffers, sprites and glyphs. Whoever is about to
 * take more for a client asks first whether that fits. Any thread may call.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/problem.h"

#define MEMORY_BUDGET_MIN_MIB 32
#define MEMORY_BUDGET_MAX_MIB 1048576

/*
 * Each use may fill the budget up to so many sixteenths. So a full scene can still be listed, and
 * neither that nor unread replies keep it from being changed and watched.
 */
enum memory_use {
	MEMORY_OBJECTS = 12, /* what stays: images, walls and `once` IDs */
	MEMORY_BULK = 14,    /* open batches, long lines, large or unread replies, and drawing */
	MEMORY_EVENTS = 15,  /* those that a watcher has yet to read */
	MEMORY_CHANGE = 16,  /* all that a transaction takes until it ends */
};

/* The same use by a client of the draw socket, which must leave room for the others. */
static inline enum memory_use memory_use_by(enum memory_use use, bool is_draw_client)
{
	return is_draw_client ? use - 3 : use;
}

/* Takes `[limits] memory=`, or 0 for the default. Until this is called there is no budget. */
void memory_budget_configure(uint64_t wanted_bytes);

/* The budget for that setting on a machine with this much memory, under this cgroup limit. */
uint64_t memory_budget_choose(uint64_t wanted_bytes, uint64_t machine_bytes, uint64_t limit_bytes);

size_t memory_budget(void);
size_t memory_used(void);

/* A charge never fails. Each must be refunded when its memory is freed. */
void memory_charge(size_t bytes);
void memory_refund(size_t bytes);

/* For what grows and shrinks: makes its charge, which is kept in `*charged`, this many bytes. */
static inline void memory_recharge(size_t *charged, size_t bytes)
{
	if (bytes > *charged)
		memory_charge(bytes - *charged);
	else if (bytes < *charged)
		memory_refund(*charged - bytes);
	*charged = bytes;
}

/* Freed objects leave holes in the heap. A trim gives their pages back to the system. */
bool memory_needs_trim(void);
void memory_trim(void);

/* Whether the budget, and the system, have room for `bytes` more. With 0, for what is in use. */
bool memory_fits(enum memory_use use, size_t bytes);

/* Returns the `limit` problem for what does not fit. */
int memory_refuse(struct problem *problem);

static inline int memory_require(enum memory_use use, size_t bytes, struct problem *problem)
{
	return memory_fits(use, bytes) ? 0 : memory_refuse(problem);
}

static inline bool memory_has_room(size_t bytes)
{
	return memory_fits(MEMORY_BULK, bytes);
}

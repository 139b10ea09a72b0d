/*
 * The nodes that a scan has yet to visit, nearest first. There are usually a few dozen, and to
 * look at each is then faster than a heap, whose branches cannot be predicted. What a full list
 * cannot take goes on a stack and is visited at once, depth first: that may be slower, but it needs
 * no more room on any map.
 */
#pragma once

#include <string.h>

#include "sight/horizon.h"

#define SIGHT_AGENDA_LIST_SIZE 256
#define SIGHT_AGENDA_INDEX_BITS 0xffU

struct sight_visit {
	struct sight_bounds box;
	uint32_t node : 24;
	uint32_t tree : 8;
};

struct sight_agenda {
	size_t list_count;
	size_t stack_count;
	/* The bits of each one's nearness, with the last replaced by its index. */
	uint32_t keys[SIGHT_AGENDA_LIST_SIZE];
	struct sight_visit list[SIGHT_AGENDA_LIST_SIZE];
	struct sight_visit stack[SIGHT_TREE_DEPTH_MAX * SIGHT_FANOUT];
};

static inline bool sight_agenda_is_empty(const struct sight_agenda *agenda)
{
	return agenda->list_count + agenda->stack_count == 0;
}

static inline void sight_agenda_add(struct sight_agenda *agenda, struct sight_visit visit)
{
	if (agenda->list_count < SIGHT_AGENDA_LIST_SIZE) {
		uint32_t key = 0;
		memcpy(&key, &visit.box.nearness, sizeof(key));
		agenda->keys[agenda->list_count] =
			(key & ~SIGHT_AGENDA_INDEX_BITS) | (uint32_t)agenda->list_count;
		agenda->list[agenda->list_count++] = visit;
	} else {
		agenda->stack[agenda->stack_count++] = visit;
	}
}

static inline struct sight_visit sight_agenda_take(struct sight_agenda *agenda)
{
	if (agenda->stack_count > 0)
		return agenda->stack[--agenda->stack_count];

	size_t last = --agenda->list_count;
	uint32_t greatest = agenda->keys[last];
	for (size_t i = 0; i < last; i++)
		greatest = agenda->keys[i] > greatest ? agenda->keys[i] : greatest;

	uint32_t hole = greatest & SIGHT_AGENDA_INDEX_BITS;
	struct sight_visit nearest = agenda->list[hole];
	agenda->list[hole] = agenda->list[last];
	agenda->keys[hole] = (agenda->keys[last] & ~SIGHT_AGENDA_INDEX_BITS) | hole;
	return nearest;
}

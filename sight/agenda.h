/*
 * The nodes that a scan has yet to visit, nearest first. There are usually a few dozen, and to
 * look at each is then faster than a heap, whose branches cannot be predicted. What a full list
 * cannot take goes on a stack and is visited at once, depth first: that may be slower, but it needs
 * no more room on any map.
 */
#pragma once

#include <string.h>

#include "sight/index/view.h"

#define SIGHT_AGENDA_LIST_SIZE 256
#define SIGHT_AGENDA_INDEX_BITS 0xffU

struct sight_visit {
	float depth; /* the least x + y in the node's box */
	float start; /* the box's slants */
	float end;
	uint32_t node : 24;
	uint32_t tree : 8;
};

struct sight_agenda {
	size_t list_count;
	size_t stack_count;
	uint32_t keys[SIGHT_AGENDA_LIST_SIZE]; /* the bits of a depth, the last replaced by the
						  index */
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
		memcpy(&key, &visit.depth, sizeof(key));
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
	uint32_t least = agenda->keys[last];
	for (size_t i = 0; i < last; i++)
		least = agenda->keys[i] < least ? agenda->keys[i] : least;

	uint32_t hole = least & SIGHT_AGENDA_INDEX_BITS;
	struct sight_visit nearest = agenda->list[hole];
	agenda->list[hole] = agenda->list[last];
	agenda->keys[hole] = (agenda->keys[last] & ~SIGHT_AGENDA_INDEX_BITS) | hole;
	return nearest;
}

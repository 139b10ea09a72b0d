/*
 * The nodes that a scan has yet to visit, nearest first. What a full heap cannot take goes on a
 * stack and is visited at once, depth first: that may be slower, but it needs no more room on any
 * map.
 */
#pragma once

#include "sight/index/view.h"

#define SIGHT_AGENDA_HEAP_SIZE 256

struct sight_visit {
	float depth; /* the least x + y in the node's box */
	float start; /* the box's slants */
	float end;
	uint32_t node : 24;
	uint32_t tree : 8;
};

struct sight_agenda {
	size_t heap_count;
	size_t stack_count;
	struct sight_visit heap[SIGHT_AGENDA_HEAP_SIZE];
	struct sight_visit stack[SIGHT_TREE_DEPTH_MAX * SIGHT_FANOUT];
};

static inline bool sight_agenda_is_empty(const struct sight_agenda *agenda)
{
	return agenda->heap_count + agenda->stack_count == 0;
}

/* Fills a hole in the heap with a visit, which rises to where it belongs. */
static inline void sight_agenda_place(struct sight_agenda *agenda, size_t hole,
				      struct sight_visit visit)
{
	for (; hole > 0 && agenda->heap[(hole - 1) / 2].depth > visit.depth; hole = (hole - 1) / 2)
		agenda->heap[hole] = agenda->heap[(hole - 1) / 2];
	agenda->heap[hole] = visit;
}

static inline void sight_agenda_add(struct sight_agenda *agenda, struct sight_visit visit)
{
	if (agenda->heap_count < SIGHT_AGENDA_HEAP_SIZE)
		sight_agenda_place(agenda, agenda->heap_count++, visit);
	else
		agenda->stack[agenda->stack_count++] = visit;
}

static inline struct sight_visit sight_agenda_take(struct sight_agenda *agenda)
{
	if (agenda->stack_count > 0)
		return agenda->stack[--agenda->stack_count];

	struct sight_visit nearest = agenda->heap[0];
	size_t last = --agenda->heap_count;
	size_t hole = 0;
	for (size_t child = 1; child < last; hole = child, child = 2 * child + 1) {
		child += agenda->heap[child + 1].depth < agenda->heap[child].depth;
		agenda->heap[hole] = agenda->heap[child];
	}
	sight_agenda_place(agenda, hole, agenda->heap[last]);
	return nearest;
}

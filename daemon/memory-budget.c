#include "daemon/memory-budget.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/cgroup.h"
#include "daemon/heap.h"
#include "daemon/log.h"

#define MIB ((size_t)1 << 20)
#define DEFAULT_MIN_BYTES (128 * MIB)

/* For what the budget cannot refuse: code, the screen, credit, and one request's excess. */
#define CGROUP_MARGIN_BYTES (64 * MIB)
#define SYSTEM_MARGIN_BYTES (32 * MIB)

/* The system is asked again whenever the heap has grown or shrunk by this much. */
#define SAMPLE_BYTES MIB

/* Threads may race to update these, and any of their values will do. */
static _Atomic size_t budget_bytes = SIZE_MAX / 2;
static _Atomic size_t sampled_at_bytes;
static _Atomic size_t trimmed_at_bytes;
static _Atomic size_t hole_bytes;    /* resident beyond the heap, and beyond an allowance */
static _Atomic size_t assured_bytes; /* the system has room for a heap of this size */

uint64_t memory_budget_choose(uint64_t wanted_bytes, uint64_t machine_bytes, uint64_t limit_bytes)
{
	uint64_t bytes = wanted_bytes ? wanted_bytes : MAX(machine_bytes / 4, DEFAULT_MIN_BYTES);
	uint64_t margin_bytes = MAX(limit_bytes / 3, CGROUP_MARGIN_BYTES);
	uint64_t safe_bytes = limit_bytes > margin_bytes ? limit_bytes - margin_bytes : 0;

	return MAX(MIN(bytes, safe_bytes), MEMORY_BUDGET_MIN_MIB * MIB);
}

void memory_budget_configure(uint64_t wanted_bytes)
{
	uint64_t machine_bytes =
		(uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
	uint64_t limit_bytes = cgroup_memory_limit("/proc/self/cgroup", "/sys/fs/cgroup");
	uint64_t bytes = memory_budget_choose(wanted_bytes, machine_bytes, limit_bytes);
	uint64_t free_bytes = memory_budget_choose(wanted_bytes, machine_bytes, UINT64_MAX);

	if (bytes < free_bytes)
		log_warning("configuration: the memory budget is lowered from %" PRIu64
			    " MiB to %" PRIu64 ", to stay under the cgroup's limit of %" PRIu64
			    " MiB (MemoryMax= in the unit)",
			    free_bytes / MIB, bytes / MIB, limit_bytes / MIB);
	budget_bytes = (size_t)MIN(bytes, SIZE_MAX / 2);
}

size_t memory_budget(void)
{
	return budget_bytes;
}

size_t memory_used(void)
{
	return heap_bytes() + hole_bytes;
}

static bool has_moved(size_t heap, size_t since)
{
	return heap > since + SAMPLE_BYTES || since > heap + SAMPLE_BYTES;
}

static void sample(size_t heap)
{
	size_t resident = heap_resident_bytes();
	size_t expected = heap + budget_bytes / 8;

	hole_bytes = resident > expected ? resident - expected : 0;
	sampled_at_bytes = heap;
	assured_bytes = 0;
}

/* Objects that are freed here and there leave holes, which are no use to a large one. */
static bool budget_has_room(enum memory_use use, size_t heap, size_t bytes)
{
	size_t line = budget_bytes / MEMORY_CHANGE * use;
	size_t needed = heap + bytes;

	if (needed > line)
		return false;
	if (has_moved(heap, sampled_at_bytes))
		sample(heap);
	if (needed + hole_bytes <= line)
		return true;
	if (has_moved(heap, trimmed_at_bytes)) {
		heap_trim();
		trimmed_at_bytes = heap;
	}
	sample(heap);
	return needed + hole_bytes <= line;
}

/*
 * A resource limit, strict overcommit or a 32-bit address space can make malloc() fail within the
 * budget. A mapping that is never touched finds that out while there is still a margin.
 */
static bool system_has_room(enum memory_use use, size_t heap, size_t bytes)
{
	size_t needed = bytes + SYSTEM_MARGIN_BYTES + (MEMORY_CHANGE - use) * 2 * MIB;

	if (heap + needed <= assured_bytes)
		return true;

	size_t size = needed + SAMPLE_BYTES;
	void *trial = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (trial == MAP_FAILED)
		return false;
	munmap(trial, size);
	assured_bytes = heap + size;
	return true;
}

bool memory_fits(enum memory_use use, size_t bytes)
{
	size_t heap = heap_bytes();

	return bytes <= budget_bytes && budget_has_room(use, heap, bytes) &&
	       system_has_room(use, heap, bytes);
}

int memory_refuse(struct problem *problem)
{
	log_up_to(1, LEVEL_WARNING, "client: a request is refused for lack of memory");
	return problem_set(problem, -E2BIG,
			   "there is no memory for this: %zu MiB are in use, and the budget is %zu "
			   "([limits] memory=)",
			   memory_used() / MIB, memory_budget() / MIB);
}

#include "daemon/memory/budget.h"

#include <inttypes.h>
#include <malloc.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "daemon/log.h"
#include "daemon/memory/cgroup.h"

#define MIB ((size_t)1 << 20)
#define DEFAULT_MIN_BYTES (128 * MIB)

/* For what the budget cannot refuse: code, the screen, credit, and one request's excess. */
#define CGROUP_MARGIN_BYTES (64 * MIB)
#define SYSTEM_MARGIN_BYTES (32 * MIB)

/* The heap is worth trimming once this much has been freed. */
#define TRIM_BYTES (2 * MIB)

static _Atomic size_t budget_bytes = SIZE_MAX / 2;
static _Atomic size_t charged_bytes;

/* Threads may race to update these, and any of their values will do. */
static _Atomic size_t peak_bytes;    /* the most that was charged since the last trim */
static _Atomic size_t assured_bytes; /* the system has room for charges up to this */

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
	return charged_bytes;
}

void memory_charge(size_t bytes)
{
	size_t used = atomic_fetch_add(&charged_bytes, bytes) + bytes;

	if (used > peak_bytes)
		peak_bytes = used;
}

void memory_refund(size_t bytes)
{
	charged_bytes -= bytes;
}

bool memory_needs_trim(void)
{
	return peak_bytes > charged_bytes + TRIM_BYTES;
}

void memory_trim(void)
{
	peak_bytes = memory_used();
	assured_bytes = 0;
#ifdef __GLIBC__
	malloc_trim(0);
#endif
}

/*
 * A resource limit, strict overcommit or a 32-bit address space can make malloc() fail within the
 * budget. A mapping that is never touched finds that out while there is still a margin.
 */
static bool system_has_room(enum memory_use use, size_t used, size_t bytes)
{
	size_t needed = bytes + SYSTEM_MARGIN_BYTES + (MEMORY_CHANGE - use) * 2 * MIB;

	if (used + needed <= assured_bytes)
		return true;

	size_t size = needed + MIB;
	void *trial = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (trial == MAP_FAILED)
		return false;
	munmap(trial, size);
	assured_bytes = used + size;
	return true;
}

bool memory_fits(enum memory_use use, size_t bytes)
{
	size_t used = charged_bytes;
	size_t line = budget_bytes / MEMORY_CHANGE * use;

	return bytes <= line && used <= line - bytes && system_has_room(use, used, bytes);
}

int memory_refuse(struct problem *problem)
{
	log_up_to(1, LEVEL_WARNING, "client: a request is refused for lack of memory");
	return problem_set(problem, -E2BIG,
			   "there is no memory for this: %zu MiB are in use, and the budget is %zu "
			   "([limits] memory=)",
			   memory_used() / MIB, memory_budget() / MIB);
}

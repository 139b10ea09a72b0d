#include "daemon/server/audience.h"

static uint32_t hash_more(uint32_t hash, char next)
{
	return (hash + (unsigned char)next) * 0x9e3779b1U;
}

static size_t bucket_of(uint32_t hash)
{
	return hash / (UINT32_MAX / AUDIENCE_BUCKETS + 1);
}

/* Its own, or the first that is free. */
static size_t seat_of(const struct audience *audience, const struct connection *connection)
{
	size_t seat = 0;

	while (seat < audience->count && audience->seats[seat] != connection)
		seat++;
	return seat;
}

void audience_join(struct audience *audience, struct connection *connection, const char *pattern)
{
	size_t seat = seat_of(audience, connection);
	uint32_t hash = 0;

	if (seat == audience->count)
		audience->seats[audience->count++] = connection;
	for (; *pattern && *pattern != '*'; pattern++)
		hash = hash_more(hash, *pattern);
	audience->buckets[bucket_of(hash)].words[seat / 64] |= UINT64_C(1) << seat % 64;
}

/* Those after the seat move up by one. */
static void close_gap(struct seat_set *set, size_t seat)
{
	uint64_t staying = (UINT64_C(1) << seat % 64) - 1;

	for (size_t word = seat / 64; word < ARRAY_LENGTH(set->words); word++, staying = 0) {
		uint64_t next = word + 1 < ARRAY_LENGTH(set->words) ? set->words[word + 1] : 0;

		set->words[word] = (set->words[word] & staying) |
				   ((set->words[word] >> 1 | next << 63) & ~staying);
	}
}

void audience_leave(struct audience *audience, const struct connection *connection)
{
	size_t seat = seat_of(audience, connection);

	if (seat == audience->count)
		return;
	for (size_t i = 0; i < AUDIENCE_BUCKETS; i++)
		close_gap(&audience->buckets[i], seat);
	for (audience->count--; seat < audience->count; seat++)
		audience->seats[seat] = audience->seats[seat + 1];
}

size_t audience_find(const struct audience *audience, const char *name,
		     struct connection *found[LIMIT_CONNECTIONS])
{
	struct seat_set seats = audience->buckets[0];
	uint32_t hash = 0;
	size_t count = 0;

	for (; *name && audience->count > 0; name++) {
		hash = hash_more(hash, *name);
		for (size_t word = 0; word < ARRAY_LENGTH(seats.words); word++)
			seats.words[word] |= audience->buckets[bucket_of(hash)].words[word];
	}
	for (size_t word = 0; word < ARRAY_LENGTH(seats.words); word++)
		for (uint64_t rest = seats.words[word]; rest; rest &= rest - 1)
			found[count++] = audience->seats[word * 64 + (size_t)__builtin_ctzll(rest)];
	return count;
}

#include "daemon/server/audience.h"

static uint32_t hash_more(uint32_t hash, char next)
{
	return (hash + (unsigned char)next) * 0x9e3779b1U;
}

static size_t bucket_of(uint32_t hash)
{
	return hash / (UINT32_MAX / AUDIENCE_BUCKETS + 1);
}

void audience_join(struct audience *audience, struct connection *connection, size_t *seat,
		   const char *pattern)
{
	uint32_t hash = 0;

	if (*seat == 0) {
		while (audience->seats[(*seat)++])
			continue;
		audience->seats[*seat - 1] = connection;
		audience->count++;
	}
	for (; *pattern && *pattern != '*'; pattern++)
		hash = hash_more(hash, *pattern);

	size_t index = *seat - 1;
	audience->buckets[bucket_of(hash)].words[index / 64] |= UINT64_C(1) << index % 64;
}

void audience_leave(struct audience *audience, size_t seat)
{
	if (seat == 0)
		return;

	size_t index = seat - 1;
	for (size_t i = 0; i < AUDIENCE_BUCKETS; i++)
		audience->buckets[i].words[index / 64] &= ~(UINT64_C(1) << index % 64);
	audience->seats[index] = NULL;
	audience->count--;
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

/* 64-bit FNV-1a, which the stored formats name. It guards against damage, not malice. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define DIGEST_START UINT64_C(0xcbf29ce484222325)
#define DIGEST_PRIME UINT64_C(0x100000001b3)

static inline uint64_t digest_more(uint64_t digest, const void *data, size_t size)
{
	const uint8_t *bytes = data;

	for (size_t i = 0; i < size; i++)
		digest = (digest ^ bytes[i]) * DIGEST_PRIME;
	return digest;
}

static inline uint64_t digest_bytes(const void *data, size_t size)
{
	return digest_more(DIGEST_START, data, size);
}

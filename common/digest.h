/* 64-bit FNV-1a, which the state file's format names. It guards against damage, not malice. */
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline uint64_t digest_bytes(const void *data, size_t size)
{
	const uint8_t *bytes = data;
	uint64_t digest = UINT64_C(0xcbf29ce484222325);

	for (size_t i = 0; i < size; i++)
		digest = (digest ^ bytes[i]) * UINT64_C(0x100000001b3);
	return digest;
}

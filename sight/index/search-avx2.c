/* The search, eight children at a time. search.c checks the processor first. */
#include "sight/index/search.h"

#ifdef __x86_64__
#define SIGHT_AVX2
#define SEARCH_FUNCTION sight_search_avx2
#include "sight/index/search-vector.h"
#endif

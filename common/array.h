#pragma once

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof((array)[0]))

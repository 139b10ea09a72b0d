#pragma once

#include "common/image-file/decoder.h"

int decode_png(struct decoding *decoding);

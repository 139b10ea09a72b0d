#pragma once

#include "common/image-file/decoder.h"

int decode_jpeg(struct decoding *decoding);

# It links no format's library: see image-file.h.
noinst_LIBRARIES += common/libimage-file.a
common_libimage_file_a_SOURCES = \
	common/image-file/compositor.c common/image-file/compositor.h \
	common/image-file/decoder.c common/image-file/decoder.h \
	common/image-file/exif.c common/image-file/exif.h \
	common/image-file/gif-decoder.c \
	common/image-file/image-file.c common/image-file/image-file.h \
	common/image-file/jpeg-decoder.c \
	common/image-file/library.c common/image-file/library.h \
	common/image-file/pixels.h \
	common/image-file/png-decoder.c \
	common/image-file/png-reader.c common/image-file/png-reader.h \
	common/image-file/profile.c common/image-file/profile.h \
	common/image-file/shrinker.c common/image-file/shrinker.h \
	common/image-file/svg-decoder.c \
	common/image-file/webp-decoder.c

# It links neither libpng nor libjpeg: see image-file.h.
noinst_LIBRARIES += common/libimage-file.a
common_libimage_file_a_SOURCES = \
	common/image-file/decoder.c common/image-file/decoder.h \
	common/image-file/exif.c common/image-file/exif.h \
	common/image-file/image-file.c common/image-file/image-file.h \
	common/image-file/jpeg-decoder.c common/image-file/jpeg-decoder.h \
	common/image-file/pixels.h \
	common/image-file/png-decoder.c common/image-file/png-decoder.h

/* WebP, through libwebp's demuxer, which composes an animation's frames itself. */
#include <webp/demux.h>

#include "common/image-file/decoder.h"
#include "common/image-file/exif.h"

/* clang-format off */
#define FUNCTIONS(X) \
	X(WebPDemuxInternal) X(WebPDemuxDelete) X(WebPDemuxGetI) X(WebPDemuxGetChunk) \
	X(WebPAnimDecoderNewInternal) X(WebPAnimDecoderGetNext) X(WebPAnimDecoderDelete) \
	X(WebPInitDecoderConfigInternal) X(WebPGetFeaturesInternal) X(WebPDecode) \
	X(WebPFreeDecBuffer)
/* clang-format on */

#define LOSSY 1 /* WebPBitstreamFeatures.format */
#define BAD_PIXELS "its pixels cannot be decoded"

struct reader {
	struct {
		FUNCTIONS(LIBRARY_MEMBER)
	} call;
	struct decoding *decoding;
	WebPData file;
	WebPDecoderConfig config;
};

static int read_metadata(const struct reader *reader, const WebPDemuxer *demuxer)
{
	struct decoding *decoding = reader->decoding;
	WebPChunkIterator found;

	decoding->frame.count = (int)reader->call.WebPDemuxGetI(demuxer, WEBP_FF_FRAME_COUNT);
	decoding->frame.plays = (int)reader->call.WebPDemuxGetI(demuxer, WEBP_FF_LOOP_COUNT);
	if (reader->call.WebPDemuxGetChunk(demuxer, "EXIF", 1, &found))
		decoding->orientation = exif_orientation(found.chunk.bytes, found.chunk.size);
	if (!reader->call.WebPDemuxGetChunk(demuxer, "ICCP", 1, &found))
		return 0;
	return profile_create(found.chunk.bytes, found.chunk.size, PROFILE_RGBA, &decoding->profile,
			      decoding->name, decoding->problem);
}

static int read_header(struct reader *reader)
{
	WebPDemuxState state = WEBP_DEMUX_PARSE_ERROR;
	WebPDemuxer *demuxer =
		reader->call.WebPDemuxInternal(&reader->file, 1, &state, WEBP_DEMUX_ABI_VERSION);
	WebPBitstreamFeatures *features = &reader->config.input;
	int error =
		state == WEBP_DEMUX_DONE && demuxer
			? read_metadata(reader, demuxer)
			: decoding_damaged(reader->decoding, state == WEBP_DEMUX_PARSE_ERROR
								     ? "its chunks are not valid"
								     : CUT_SHORT);

	reader->call.WebPDemuxDelete(demuxer);
	if (error)
		return error;
	reader->call.WebPInitDecoderConfigInternal(&reader->config, WEBP_DECODER_ABI_VERSION);
	if (reader->call.WebPGetFeaturesInternal(reader->file.bytes, reader->file.size, features,
						 WEBP_DECODER_ABI_VERSION) != VP8_STATUS_OK)
		return decoding_damaged(reader->decoding, "its header is not valid");
	reader->decoding->whole = features->format != LOSSY || features->has_alpha;
	return decoding_plan(reader->decoding, features->width, features->height);
}

/* libwebp shrinks it as it decodes. */
static int read_still(struct reader *reader)
{
	struct decoding *decoding = reader->decoding;
	const struct image_file *image = &decoding->frame.image;
	WebPDecoderConfig *config = &reader->config;
	int result = decoding_begin(decoding, image->width, image->height);

	config->output.colorspace = MODE_RGBA;
	config->options.scaled_width = image->width;
	config->options.scaled_height = image->height;
	config->options.use_scaling =
		image->width != config->input.width || image->height != config->input.height;
	if (result == 0 &&
	    reader->call.WebPDecode(reader->file.bytes, reader->file.size, config) != VP8_STATUS_OK)
		result = decoding_damaged(decoding, BAD_PIXELS);
	if (result == 0)
		result = decoding_put_frame(decoding, config->output.u.RGBA.rgba, 0);
	reader->call.WebPFreeDecBuffer(&config->output);
	return result;
}

static int read_animation(const struct reader *reader)
{
	struct decoding *decoding = reader->decoding;
	WebPAnimDecoder *decoder = reader->call.WebPAnimDecoderNewInternal(&reader->file, NULL,
									   WEBP_DEMUX_ABI_VERSION);
	int result =
		decoding_begin(decoding, reader->config.input.width, reader->config.input.height);

	for (int start_ms = 0, end_ms = 0;
	     result == 0 && decoding->frame.index < decoding->frame.count; start_ms = end_ms) {
		uint8_t *rgba = NULL;

		result = reader->call.WebPAnimDecoderGetNext(decoder, &rgba, &end_ms)
				 ? decoding_put_frame(decoding, rgba,
						      (uint32_t)end_ms - (uint32_t)start_ms)
				 : decoding_damaged(decoding, BAD_PIXELS);
	}
	reader->call.WebPAnimDecoderDelete(decoder);
	return result;
}

int decode_webp(struct decoding *decoding)
{
	static const char *const names[] = {FUNCTIONS(LIBRARY_NAME) NULL};
	static const struct library library = {"libwebpdemux.so.2", "libwebpdemux2", names};
	struct reader reader = {.decoding = decoding, .file = {decoding->bytes, decoding->size}};
	int error = library_load(&library, &reader.call, decoding->name, decoding->problem);

	if (!error)
		error = read_header(&reader);
	if (error)
		return error;
	return reader.config.input.has_animation ? read_animation(&reader) : read_still(&reader);
}

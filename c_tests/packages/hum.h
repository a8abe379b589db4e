/* A WAV file of eight frames, 48 kHz mono, that holds one level. */
#define HUM_LEVEL 0.25f

static const char HUM_WAV[] = "RIFF\x34\0\0\0WAVE"
                              "fmt \x10\0\0\0\1\0\1\0\x80\xBB\0\0\0\x77\1\0\2\0\x10\0"
                              "data\x10\0\0\0\0\x20\0\x20\0\x20\0\x20\0\x20\0\x20\0\x20\0\x20";

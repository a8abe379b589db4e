#include "wave.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void image_put(Image *image, uint32_t value, int bytes) {
    for (int i = 0; i < bytes; i++) image->data[image->size++] = (unsigned char)(value >> 8 * i);
}

void image_append(Image *image, Image part) {
    memcpy(image->data + image->size, part.data, part.size);
    image->size += part.size;
    free(part.data);
}

static void put_text(Image *image, const char *text) {
    while (*text) image->data[image->size++] = (unsigned char)*text++;
}

Image wave_image(const int16_t *pcm, size_t frames, uint32_t channels, uint32_t rate) {
    uint32_t frame_bytes = 2 * channels, bytes = (uint32_t)frames * frame_bytes;
    Image image = {malloc(44 + bytes), 0};
    put_text(&image, "RIFF");
    image_put(&image, 36 + bytes, 4);
    put_text(&image, "WAVEfmt ");
    image_put(&image, 16, 4); /* the size of this chunk */
    image_put(&image, 1, 2);  /* PCM */
    image_put(&image, channels, 2);
    image_put(&image, rate, 4);
    image_put(&image, rate * frame_bytes, 4);
    image_put(&image, frame_bytes, 2);
    image_put(&image, 16, 2); /* bits */
    put_text(&image, "data");
    image_put(&image, bytes, 4);
    for (size_t i = 0; i < frames * channels; i++) image_put(&image, (uint16_t)pcm[i], 2);
    return image;
}

int image_save(Image image, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file) return 0;
    int written = fwrite(image.data, 1, image.size, file) == image.size;
    return fclose(file) == 0 && written;
}

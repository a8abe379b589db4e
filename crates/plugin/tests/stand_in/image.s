# Linked first, so that it lies over all of the game's addresses.
    .text
    .globl _image, _image_end
_image:
    .space 0x470000
_image_end:

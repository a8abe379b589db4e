/// Decoders that [`Decoder::open_in`](super::Decoder::open_in) reuses between files, so that Ogg files from the same
/// encoder open several times faster. The pool holds a few MiB at most. Clones share it, even across threads.
#[derive(Clone, Default)]
pub struct DecoderPool {
    #[cfg(feature = "vorbis")]
    pub(super) vorbis: super::vorbis::Spares,
}

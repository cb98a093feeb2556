//! Undoes gzip, xz, bzip2 and zstd, as their own tools do: a file may be several streams, and padded with zeros.

use std::io::{self, BufRead, BufReader, Read};

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;
use lzma_rust2::XzReader;
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// Room for the dictionary of `xz -9`, four times over, and for the window of `zstd --long=28`.
const MEMORY_BYTES: u32 = 300 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    Xz,
    Bzip2,
    Zstd,
}

/// What may follow the last stream.
#[derive(Clone, Copy, PartialEq)]
pub enum Trailer {
    Zeros,
    /// For content that shows by itself whether it is whole.
    Anything,
}

type Packed<'a> = BufReader<Box<dyn Read + 'a>>;

fn buffered<'a>(reader: impl Read + 'a) -> Packed<'a> {
    BufReader::with_capacity(64 << 10, Box::new(reader))
}

impl Compression {
    pub fn of(head: &[u8]) -> Option<Self> {
        Some(match head {
            [0x1f, 0x8b, ..] => Self::Gzip,
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Self::Xz,
            [b'B', b'Z', b'h', b'1'..=b'9', b'1', b'A', b'Y', ..] => Self::Bzip2,
            // pzstd starts with a frame that is to be skipped.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Self::Zstd,
            _ => return None,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Xz => "xz",
            Self::Bzip2 => "bzip2",
            Self::Zstd => "zstd",
        }
    }

    pub fn undo<'a>(self, packed: impl Read + 'a, trailer: Trailer) -> Box<dyn Read + 'a> {
        let packed = buffered(packed);
        match self {
            Self::Gzip => Streams::<GzDecoder<_>>::reader(packed, trailer),
            Self::Xz => Box::new(XzReader::new_mem_limit(packed, true, MEMORY_BYTES >> 10)),
            Self::Bzip2 => Streams::<BzDecoder<_>>::reader(packed, trailer),
            Self::Zstd => Streams::<ZstdFrame>::reader(packed, trailer),
        }
    }
}

/// Reads one stream, and nothing after it.
trait Stream<'a>: Read + Sized + 'a {
    fn may_start_with(byte: u8) -> bool;
    fn start(packed: Packed<'a>) -> Self;
    fn finish(self) -> Packed<'a>;
}

struct Streams<S> {
    current: Option<S>,
    trailer: Trailer,
}

impl<'a, S: Stream<'a>> Streams<S> {
    fn reader(packed: Packed<'a>, trailer: Trailer) -> Box<dyn Read + 'a> {
        let current = Some(S::start(packed));
        Box::new(buffered(Self { current, trailer }))
    }
}

impl<'a, S: Stream<'a>> Read for Streams<S> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(mut stream) = self.current.take() {
            let outcome = stream.read(out);
            if out.is_empty() || !matches!(outcome, Ok(0)) {
                self.current = Some(stream);
                return outcome;
            }
            let mut packed = stream.finish();
            match byte_after_zeros(&mut packed)? {
                Some(byte) if S::may_start_with(byte) => self.current = Some(S::start(packed)),
                Some(_) if self.trailer == Trailer::Zeros => {
                    let cause = "other data follows its end";
                    return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
                }
                _ => {}
            }
        }
        Ok(0)
    }
}

/// Takes the zeros, and leaves the byte.
fn byte_after_zeros(packed: &mut Packed) -> io::Result<Option<u8>> {
    loop {
        let bytes = packed.fill_buf()?;
        let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
        if zeros == 0 {
            return Ok(bytes.first().copied());
        }
        packed.consume(zeros);
    }
}

impl<'a> Stream<'a> for GzDecoder<Packed<'a>> {
    fn may_start_with(byte: u8) -> bool {
        byte == 0x1f
    }

    fn start(packed: Packed<'a>) -> Self {
        Self::new(packed)
    }

    fn finish(self) -> Packed<'a> {
        self.into_inner()
    }
}

impl<'a> Stream<'a> for BzDecoder<Packed<'a>> {
    fn may_start_with(byte: u8) -> bool {
        byte == b'B'
    }

    fn start(packed: Packed<'a>) -> Self {
        Self::new(packed)
    }

    fn finish(self) -> Packed<'a> {
        self.into_inner()
    }
}

/// The library's own reader neither checks a frame's checksum nor passes over a skippable frame.
struct ZstdFrame<'a> {
    packed: Packed<'a>,
    decoder: FrameDecoder,
    has_begun: bool,
}

impl ZstdFrame<'_> {
    /// Decodes until there is something to give, or the frame has ended.
    fn advance(&mut self) -> Result<(), FrameDecoderError> {
        if !std::mem::replace(&mut self.has_begun, true) {
            match self.decoder.init(&mut self.packed) {
                Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                    length,
                    ..
                })) => {
                    let skipped =
                        io::copy(&mut (&mut self.packed).take(length.into()), &mut io::sink());
                    let is_whole = skipped.is_ok_and(|count| count == u64::from(length));
                    return is_whole
                        .then_some(())
                        .ok_or(FrameDecoderError::FailedToSkipFrame);
                }
                outcome => outcome?,
            }
        }
        while self.decoder.can_collect() == 0 && !self.decoder.is_finished() {
            (self.decoder).decode_blocks(&mut self.packed, BlockDecodingStrategy::UptoBlocks(1))?;
        }
        Ok(())
    }
}

impl Read for ZstdFrame<'_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if let Err(error) = self.advance() {
            return Err(match error {
                FrameDecoderError::WindowSizeTooBig { requested, .. } => io::Error::new(
                    io::ErrorKind::Unsupported,
                    format!(
                        "it is compressed with a zstd window of {} MiB",
                        requested >> 20
                    ),
                ),
                _ if self.packed.fill_buf()?.is_empty() => io::ErrorKind::UnexpectedEof.into(),
                _ => io::Error::new(io::ErrorKind::InvalidData, "its zstd data is not valid"),
            });
        }
        let count = self.decoder.read(out)?;
        let stated = self.decoder.get_checksum_from_data();
        if self.decoder.can_collect() == 0
            && stated.is_some()
            && stated != self.decoder.get_calculated_checksum()
        {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "its checksum is wrong",
            ));
        }
        Ok(count)
    }
}

impl<'a> Stream<'a> for ZstdFrame<'a> {
    fn may_start_with(byte: u8) -> bool {
        matches!(byte, 0x28 | 0x50..=0x5f)
    }

    fn start(packed: Packed<'a>) -> Self {
        let mut decoder = FrameDecoder::new();
        decoder.set_max_window_size(MEMORY_BYTES.into());
        Self {
            packed,
            decoder,
            has_begun: false,
        }
    }

    fn finish(self) -> Packed<'a> {
        self.packed
    }
}

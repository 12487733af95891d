//! The byte encoding of messages and saved objects: little-endian, with lengths in front.
//!
//! Reading is strict. A count is checked against the bytes that remain before anything is
//! allocated for it, and leftover bytes are an error.

use super::saved::CHECKSUM_BYTES;
use super::{Result, ensure, error};

/// Builds an encoding.
#[derive(Default)]
pub(crate) struct Writer(Vec<u8>);

impl Writer {
    pub fn with_capacity(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes))
    }

    pub fn u8(&mut self, value: u8) -> &mut Self {
        self.raw(&[value])
    }

    pub fn flag(&mut self, value: bool) -> &mut Self {
        self.u8(value.into())
    }

    pub fn u64(&mut self, value: u64) -> &mut Self {
        self.raw(&value.to_le_bytes())
    }

    pub fn size(&mut self, value: usize) -> &mut Self {
        self.u64(value as u64)
    }

    /// Bytes whose length the reader already knows.
    pub fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend_from_slice(bytes);
        self
    }

    /// Bytes with their length in front.
    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.size(bytes.len()).raw(bytes)
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }

    /// Texts with their number in front.
    pub fn texts(&mut self, texts: &[String]) -> &mut Self {
        texts.iter().fold(self.size(texts.len()), |writer, text| writer.text(text))
    }

    /// A flag, and then the value if there is one.
    pub fn option<T>(&mut self, value: Option<T>, write: impl FnOnce(T, &mut Self)) -> &mut Self {
        self.flag(value.is_some());
        if let Some(value) = value {
            write(value, self);
        }
        self
    }

    /// Appends `len` zero bytes for the caller to fill.
    pub fn space(&mut self, len: usize) -> &mut [u8] {
        let start = self.0.len();
        // With room for a checksum, so that a secret written here is not copied when one follows.
        self.0.reserve(len + CHECKSUM_BYTES);
        self.0.resize(start + len, 0);
        &mut self.0[start..]
    }

    pub fn written(&self) -> &[u8] {
        &self.0
    }

    pub fn finish(self) -> Vec<u8> {
        self.0
    }
}

/// The bytes that `write` produces.
pub(crate) fn encode(write: impl FnOnce(&mut Writer)) -> Vec<u8> {
    let mut writer = Writer::default();
    write(&mut writer);
    writer.finish()
}

/// Takes an encoding apart.
pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub fn raw(&mut self, len: usize) -> Result<&'a [u8]> {
        self.0.split_off(..len).ok_or_else(|| error!(Format, "the data ends too early"))
    }

    /// `count` items of `width` bytes each.
    pub fn items(&mut self, count: usize, width: usize) -> Result<&'a [u8]> {
        self.raw(count.saturating_mul(width))
    }

    pub fn array<const LEN: usize>(&mut self) -> Result<[u8; LEN]> {
        Ok(self.raw(LEN)?.try_into().expect("LEN bytes were taken"))
    }

    pub fn u8(&mut self) -> Result<u8> {
        Ok(self.raw(1)?[0])
    }

    pub fn flag(&mut self) -> Result<bool> {
        let byte = self.u8()?;
        ensure!(byte <= 1, Format, "a flag is neither 0 nor 1");
        Ok(byte == 1)
    }

    pub fn u64(&mut self) -> Result<u64> {
        self.array().map(u64::from_le_bytes)
    }

    /// A size that may be at most `limit`.
    pub fn size(&mut self, limit: usize) -> Result<usize> {
        let size = self.u64()?;
        ensure!(size <= limit as u64, Format, "a size field says {size}, where at most {limit} is possible");
        Ok(size as usize)
    }

    /// The number of items that follow, each at least `width` bytes long.
    pub fn count(&mut self, width: usize) -> Result<usize> {
        self.size(self.0.len() / width)
    }

    pub fn bytes(&mut self) -> Result<&'a [u8]> {
        let len = self.count(1)?;
        self.raw(len)
    }

    pub fn text(&mut self) -> Result<&'a str> {
        str::from_utf8(self.bytes()?).map_err(|_| error!(Format, "a text field is not UTF-8"))
    }

    /// At most `limit` texts.
    pub fn texts(&mut self, limit: usize) -> Result<Vec<&'a str>> {
        (0..self.size(limit)?).map(|_| self.text()).collect()
    }

    /// A flag, and then a value if it is set.
    pub fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.flag()?.then(|| read(self)).transpose()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Everything not yet read.
    pub fn rest(&mut self) -> &'a [u8] {
        std::mem::take(&mut self.0)
    }
}

/// What `read` makes of `bytes`, provided that it uses all of them.
pub(crate) fn decode<'a, T>(bytes: &'a [u8], read: impl FnOnce(&mut Reader<'a>) -> Result<T>) -> Result<T> {
    let mut reader = Reader(bytes);
    let value = read(&mut reader)?;
    ensure!(reader.0.is_empty(), Format, "{} bytes are left over at the end", reader.0.len());
    Ok(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reading_is_strict() {
        let bytes = encode(|w| _ = w.text("veil").flag(true));
        let read = |bytes| decode(bytes, |r| Ok((r.text()?, r.flag()?)));
        assert_eq!(read(&bytes), Ok(("veil", true)));
        assert!((0..bytes.len()).all(|len| read(&bytes[..len]).is_err()));
        let longer = [&bytes[..], &[0]].concat();
        assert!(read(&longer).is_err());
        assert!(decode(&[0xff; 16], |r| r.count(1)).is_err());
    }
}

//! Where the lengths and counts of a saved object are, worked out from docs/formats.md alone.

use crate::seals::{BODY, KIND, SIGNED, open_envelope, open_knn_model};

/// The length of N in the fixtures.
const B: usize = 256;

/// The offset of each. A whole object inside another is not entered.
pub fn length_fields(object: &[u8]) -> Vec<usize> {
    let (kind, signature) = (object[KIND], if SIGNED.contains(&object[KIND]) { 64 } else { 0 });
    let mut walk = Walk { bytes: object[..object.len() - 32 - signature].to_vec(), at: BODY, found: Vec::new() };
    if signature > 0 {
        walk.bytes();
    }
    walk.body(kind);
    assert_eq!(walk.at, walk.bytes.len(), "kind {kind} is not as specified");
    walk.found
}

struct Walk {
    bytes: Vec<u8>,
    at: usize,
    found: Vec<usize>,
}

impl Walk {
    fn body(&mut self, kind: u8) -> &mut Self {
        match kind {
            1 => self.key(),
            2 => self.key().skip(B),
            3 => self.key().holder().skip(B),
            4 => self.key().skip(2 * B),
            5 => self.key().skip(B / 2),
            6 => self.vector(),
            7 => self.holder().skip(32).list(|walk| walk.skip(B)),
            8 => self.range().count().rest(),
            9 => self.skip(32),
            10 => self.skip(64),
            11 => self.list(|walk| walk.bytes().skip(1 + 64).bytes()),
            12 => self.bytes().vector(),
            13 => self.text_schema(),
            14 => self.bytes().skip(32).vector(),
            15 => self.text_schema().ledger(|walk| walk.skip(32)).vector(),
            16 => self.skip(16).text_schema().vector().vector(),
            17 | 63 => self.skip(32).decrypted(open_envelope).skip(32).count().rest(),
            18 => self.table_schema(),
            30 => self.bytes().skip(64).list(|walk| walk.bytes().skip(64).bytes()),
            40 => self.skip(48).decrypted(open_knn_model).count().count().table_schema().rest(),
            50 => self.list(Self::bytes),
            51 | 60 => self.bytes().skip(32).count().vector(),
            52 => self.list(Self::bytes).ledger(Self::bytes),
            53 => self.list(Self::bytes).skip(8).list(|walk| walk.skip(1)).vector(),
            61 => self.table_schema().ledger(Self::bytes),
            62 => self.table_schema().count().vector().list(|walk| walk.bytes().bytes()),
            _ => panic!("kind {kind} has no layout here"),
        }
    }

    fn skip(&mut self, len: usize) -> &mut Self {
        self.at += len;
        self
    }

    fn rest(&mut self) -> &mut Self {
        self.skip(self.bytes.len() - self.at)
    }

    fn u8(&mut self) -> u8 {
        self.at += 1;
        self.bytes[self.at - 1]
    }

    fn size(&mut self) -> usize {
        self.found.push(self.at);
        let size = usize::from_le_bytes(*self.bytes[self.at..].first_chunk().unwrap());
        self.at += 8;
        size
    }

    fn count(&mut self) -> &mut Self {
        self.size();
        self
    }

    fn bytes(&mut self) -> &mut Self {
        let len = self.size();
        self.skip(len)
    }

    fn list(&mut self, entry: impl Fn(&mut Self) -> &mut Self) -> &mut Self {
        (0..self.size()).fold(self, |walk, _| entry(walk))
    }

    /// Puts the plaintext in the place of the ciphertext that starts here.
    fn decrypted(&mut self, open: fn(&mut [u8]) -> Option<Vec<u8>>) -> &mut Self {
        let plaintext = open(&mut self.bytes).unwrap();
        self.bytes.splice(self.at.., plaintext);
        self
    }

    fn key(&mut self) -> &mut Self {
        self.count().skip(3 * B)
    }

    fn holder(&mut self) -> &mut Self {
        self.skip(16).count().count().skip(8)
    }

    fn range(&mut self) -> &mut Self {
        self.bytes().bytes().count()
    }

    fn vector(&mut self) -> &mut Self {
        let (slot_bits, len, owners) = (self.range().size(), self.size(), usize::from(self.u8()));
        let ciphertexts = len.div_ceil(((8 * B - 44) / slot_bits).max(1));
        self.skip(2 * B * (owners + ciphertexts * (1 + owners)))
    }

    fn ledger(&mut self, entry: fn(&mut Self) -> &mut Self) -> &mut Self {
        self.list(|walk| if walk.bytes().bytes().u8() == 1 { entry(walk) } else { walk })
    }

    fn text_schema(&mut self) -> &mut Self {
        let buckets = self.list(Self::bytes).skip(16).size();
        let words = if self.u8() == 2 { buckets } else { 0 };
        (0..words).fold(self, |walk, _| walk.bytes())
    }

    fn table_schema(&mut self) -> &mut Self {
        self.list(Self::bytes)
            .list(|walk| if walk.bytes().u8() == 1 { walk.skip(1).range() } else { walk.list(Self::bytes) })
    }
}

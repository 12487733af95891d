//! Where the lengths and counts of a saved object are, worked out from docs/formats.md alone.

use crate::seals::{B, BODY, FORMAT, KIND, PROOF_BYTES, is_signed, open_knn_model};

/// The offset of each. A whole object inside another is not entered.
pub fn length_fields(object: &[u8]) -> Vec<usize> {
    let kind = object[KIND];
    let signature = if is_signed(object) { 64 } else { 0 };
    let bytes = object[..object.len() - 32 - signature].to_vec();
    let mut walk = Walk { bytes, at: BODY, found: Vec::new() };
    if signature > 0 {
        walk.bytes();
    }
    match object[FORMAT] {
        1 => walk.format_1(kind),
        _ => walk.format_2(kind),
    };
    assert_eq!(walk.at, walk.bytes.len(), "kind {kind} is not as specified");
    walk.found
}

struct Walk {
    bytes: Vec<u8>,
    at: usize,
    found: Vec<usize>,
}

impl Walk {
    fn format_2(&mut self, kind: u8) -> &mut Self {
        match kind {
            4 => self.key().skip(2 * B).option(|walk| walk.skip(PROOF_BYTES)),
            10 => self.whole_identity(),
            11 => self.bytes().bytes().list(|walk| walk.bytes().skip(1).whole_identity().bytes().bytes()),
            14 | 51 | 60 => self.statement(Self::consent).skip(PROOF_BYTES).vector(),
            15 => self.text_schema().ledger(|walk| if walk.u8() == 1 { walk.bytes() } else { walk.skip(32) }).sum(),
            16 => self.text_schema().vector().vector().certificate(),
            17 | 63 => self.statement(Self::question).rest(),
            19 => self.statement(Self::bytes),
            20 => self
                .list(|walk| walk.bytes().skip(16).list(Self::bytes))
                .list(|walk| walk.bytes().skip(8))
                .list(|walk| walk.skip(32))
                .list(|walk| walk.statement(Self::bytes)),
            52 | 61 => self.format_1(kind),
            53 => self.format_1(kind).certificate(),
            62 => self.table_schema().count().vector().certificate().list(|walk| walk.bytes().bytes()),
            _ => panic!("kind {kind} has no layout here"),
        }
    }

    fn format_1(&mut self, kind: u8) -> &mut Self {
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
            15 => self.text_schema().ledger(|walk| walk.skip(32)).sum(),
            16 => self.skip(16).text_schema().vector().vector(),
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

    fn option(&mut self, value: impl Fn(&mut Self) -> &mut Self) -> &mut Self {
        if self.u8() == 1 { value(self) } else { self }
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
        self.list(|walk| walk.bytes().bytes().option(entry))
    }

    /// What ends a corpus, if any upload in it has been summed.
    fn sum(&mut self) -> &mut Self {
        if self.at < self.bytes.len() { self.vector() } else { self }
    }

    fn whole_identity(&mut self) -> &mut Self {
        self.skip(64).option(|walk| walk.skip(32))
    }

    fn statement(&mut self, claim: fn(&mut Self) -> &mut Self) -> &mut Self {
        let end = self.size() + self.at;
        claim(self.skip(32).bytes().bytes().skip(64));
        assert_eq!(self.at, end, "a statement is not as specified");
        self.skip(64)
    }

    fn consent(&mut self) -> &mut Self {
        self.skip(1).bytes().skip(32).option(Self::count).bytes().skip(32)
    }

    fn question(&mut self) -> &mut Self {
        self.bytes().skip(32).count().list(|walk| walk.bytes().bytes()).skip(32)
    }

    fn certificate(&mut self) -> &mut Self {
        self.option(|walk| walk.statement(Self::run))
    }

    fn run(&mut self) -> &mut Self {
        self.bytes().skip(32 + 8).option(|walk| walk.skip(64)).bytes().option(|walk| walk.skip(8)).skip(1)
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

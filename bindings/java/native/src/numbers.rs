//! Ranges and numbers in the clear.

use veilfit::{Plaintexts, Range};

handles!(Range, Plaintexts);

natives! {
    Range {
        static parse(min: String, max: String, decimals: u32) -> Range = Range::parse(&min, &max, decimals)?;
        static integers(min: i64, max: i64) -> Range = Range::integers(min.into(), max.into())?;
        fn minText(this: Ref<Range>) -> String = this.min();
        fn maxText(this: Ref<Range>) -> String = this.max();
        fn decimals(this: Ref<Range>) -> u32 = this.decimals();
        fn sameAs(this: Ref<Range>; other: Ref<Range>) -> bool = *this == *other;
    }
    Plaintexts {
        static maxValues() -> usize = veilfit::MAX_VALUES;
        static parse(range: Ref<Range>, values: Vec<String>) -> Plaintexts = Plaintexts::parse(&range, &values)?;
        static of(range: Ref<Range>, values: Secret<i64>) -> Plaintexts = Plaintexts::from_i64(&range, &values)?;
        static ofDoubles(range: Ref<Range>, values: Secret<f64>) -> Plaintexts = Plaintexts::from_f64(&range, &values)?;
        static ofSteps(range: Ref<Range>, bytes: Secret<u8>, width: usize) -> Plaintexts =
            Plaintexts::from_steps(&range, &bytes, width)?;
        static fromBytes(bytes: Secret<u8>) -> Plaintexts = Plaintexts::from_bytes(&bytes)?;
        fn size(this: Ref<Plaintexts>) -> usize = this.len();
        fn range(this: Ref<Plaintexts>) -> Range = this.range().clone();
        fn toStrings(this: Ref<Plaintexts>) -> Vec<String> = this.to_strings();
        fn toLongs(this: Ref<Plaintexts>) -> Secret<i64> = this.to_i64()?.into();
        fn toDoubles(this: Ref<Plaintexts>) -> Secret<f64> = this.to_f64()?.into();
        fn stepWidth(this: Ref<Plaintexts>) -> usize = this.step_width();
        fn toSteps(this: Ref<Plaintexts>; width: usize) -> Secret<u8> = this.to_steps(width)?;
        fn toBytes(this: Ref<Plaintexts>) -> Secret<u8> = this.to_bytes();
    }
}

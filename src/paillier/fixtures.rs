//! A key for the crate's own tests, since making one takes seconds.

use super::SecretKey;

pub(crate) fn secret_key() -> SecretKey {
    SecretKey::from_bytes(include_bytes!("../../tests/fixtures/secret-2048.key")).unwrap()
}

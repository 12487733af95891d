//! A key for the crate's own tests, since making one takes seconds.

use std::sync::LazyLock;

use super::SecretKey;

pub(crate) fn secret_key() -> &'static SecretKey {
    static KEY: LazyLock<SecretKey> =
        LazyLock::new(|| SecretKey::from_bytes(include_bytes!("../../tests/fixtures/secret-2048.key")).unwrap());
    &KEY
}

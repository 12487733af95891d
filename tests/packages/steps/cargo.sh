# `cargo install` from a git URL, and a crate that depends on the output of `cargo package`.
needs Rust cargo git

# The dependencies that `cargo test` built are shared with the checkout, and the results stay here. veilfit itself
# is compiled again, unoptimised, since this tests the packaging.
export CARGO_BUILD_BUILD_DIR=$(cd "$ROOT" && realpath "${CARGO_TARGET_DIR:-target}") CARGO_TARGET_DIR=$PWD/target
quickly=(--config profile.dev.package.veilfit.opt-level=0)

# Makes a git repository of the tar archive on standard input. The fixed place and date let cargo reuse its work.
repository() {
    local folder=$ROOT/build/packages/$1 date='2000-01-01T00:00Z'
    rm -rf "$folder" && mkdir -p "$folder"
    tar -x -C "$folder" "${@:2}"
    git -C "$folder" init -q && git -C "$folder" add -A
    GIT_AUTHOR_DATE=$date GIT_COMMITTER_DATE=$date git -C "$folder" -c user.name=test -c user.email=test@example.invalid \
        commit -qm "$1"
}

(cd "$ROOT" && git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T -) | repository checkout
cargo install "${quickly[@]}" --debug --locked --root installed --git "file://$ROOT/build/packages/checkout" veilfit
installed/bin/veilfit --version | grep -Fx "veilfit $(sed -n 's/^version = "\(.*\)"/\1/p' "$ROOT/Cargo.toml")"

# A path dependency would overwrite the checkout's libveilfit.*, so the unpacked crate is served by git too.
cargo package --manifest-path "$ROOT/Cargo.toml" --locked --allow-dirty --no-verify
gunzip <target/package/veilfit-*.crate | repository crate --strip-components=1
mkdir src
cp "$ROOT/build/packages/crate/Cargo.lock" "$ROOT/tests/fixtures/secret-2048.key" .
cat >Cargo.toml <<END
[package]
name = "user"
edition = "2024"

[dependencies]
veilfit = { git = "file://$ROOT/build/packages/crate" }

$(sed -n '/^\[profile.dev/,/^$/p' "$ROOT/Cargo.toml")
END
cat >src/main.rs <<'END'
use veilfit::{Plaintexts, Range, SecretKey};

fn main() -> veilfit::Result<()> {
    let secret = SecretKey::from_bytes(include_bytes!("../secret-2048.key"))?;
    let x = secret.public_key().encrypt(&Plaintexts::from_i64(&Range::integers(0, 99)?, &[20, 22])?)?;
    println!("{:?}", secret.decrypt(&x.sum()?)?.to_i64()?);
    Ok(())
}
END
cargo run "${quickly[@]}" | grep -Fx '[42]'

//! include/veilfit.h must be what cbindgen makes of src/ffi. `make header` rewrites it.

fn generated_header() -> String {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src("src/ffi/mod.rs").generate().unwrap().write(&mut header);
    // cbindgen marks only what has `#[must_use]`. Going by the return type leaves no export to be forgotten.
    String::from_utf8(header)
        .unwrap()
        .replace("\nveilfit_error *", "\nVEILFIT_NODISCARD\nveilfit_error *")
        .replace("@VERSION@", env!("CARGO_PKG_VERSION"))
}

#[test]
fn the_header_is_current() {
    let header = generated_header();
    if std::env::var_os("VEILFIT_WRITE_HEADER").is_some() {
        std::fs::write("include/veilfit.h", &header).unwrap();
    }
    let committed = std::fs::read_to_string("include/veilfit.h").unwrap();
    assert!(committed == header, "include/veilfit.h is stale: run `make header`");
}

//! include/veilfit.h must be what cbindgen makes of src/ffi. `make header` rewrites it.

#[test]
fn the_header_is_current() {
    let mut config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let version = env!("CARGO_PKG_VERSION");
    config.after_includes =
        Some(format!("\n/**\n * The version of this header.\n */\n#define VEILFIT_VERSION \"{version}\""));
    let mut header = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src("src/ffi/mod.rs").generate().unwrap().write(&mut header);

    if std::env::var_os("VEILFIT_WRITE_HEADER").is_some() {
        std::fs::write("include/veilfit.h", &header).unwrap();
    }
    assert!(std::fs::read("include/veilfit.h").unwrap() == header, "include/veilfit.h is stale: run `make header`");
}

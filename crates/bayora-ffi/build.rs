//! Gives the shared library its versioned name.

fn main() {
    // This is BAYORA_ABI_VERSION. It changes only when old programs would stop working.
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("macos") => println!("cargo::rustc-cdylib-link-arg=-Wl,-install_name,@rpath/libbayora.1.dylib"),
        Ok("windows") => {}
        _ => println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libbayora.so.1"),
    }
    println!("cargo::rerun-if-changed=build.rs");
}

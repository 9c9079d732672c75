//! A package holds only what is in its crate's folder, so `web` here is a link to `infra/web`. Git on Windows
//! may check a link out as a file that holds its target's path, and then the crate goes to the target itself.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(link_is_text)");
    if std::path::Path::new("web").is_file() {
        println!("cargo::rustc-cfg=link_is_text");
    }
}

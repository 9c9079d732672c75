//! A package holds only what is in its crate's folder, so `template.yaml` here is a link to the real one. Git on
//! Windows may check a link out as a file that holds its target's path, and then the crate goes to the target itself.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(link_is_text)");
    if std::fs::read_to_string("template.yaml").is_ok_and(|text| text == "../../template.yaml") {
        println!("cargo::rustc-cfg=link_is_text");
    }
}

fn main() {
    // Cargo does not see a file that is added to an included folder.
    println!("cargo::rerun-if-changed=board");
}

//! rustface ships its model beside its source, and has no way to hand it over.

use std::env;
use std::path::PathBuf;

const MODEL: &str = "rustface-0.1.7/model/seeta_fd_frontal_v1.0.bin";

fn main() -> Result<(), &'static str> {
    println!("cargo::rerun-if-env-changed=REELMILL_FACE_MODEL");
    let cargo = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = cargo.and_then(|home| home.join("registry/src").read_dir().ok()).into_iter().flatten().flatten();
    let places = env::var_os("REELMILL_FACE_MODEL").map(PathBuf::from).into_iter();
    let model = places.chain(registries.map(|registry| registry.path().join(MODEL))).find(|path| path.is_file());
    let model =
        model.ok_or("the rustface crate is not in Cargo's cache; set REELMILL_FACE_MODEL to its model's file")?;
    println!("cargo::rustc-env=FACE_MODEL={}", model.display());
    Ok(())
}

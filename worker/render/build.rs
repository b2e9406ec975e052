use std::io::Result;
use std::path::Path;

fn absorb(path: &Path, hasher: &mut blake3::Hasher) -> Result<()> {
    if path.is_file() {
        return hasher.update_reader(std::fs::File::open(path)?).map(drop);
    }
    let mut entries = path.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    entries.sort();
    entries.iter().try_for_each(|entry| absorb(entry, hasher))
}

fn main() -> Result<()> {
    let mut hasher = blake3::Hasher::new();
    for part in [
        "src",
        "fonts",
        "rigs",
        "../src/tools",
        "../vision/src",
        "../../shared/film/src",
        "../../scenes",
        "../../styles",
        "../../Cargo.lock",
    ] {
        println!("cargo::rerun-if-changed={part}");
        absorb(Path::new(part), &mut hasher)?;
    }
    println!("cargo::rustc-env=RENDER_VERSION={}", &hasher.finalize().to_hex()[..16]);
    Ok(())
}

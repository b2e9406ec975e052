//! The pipelines that buy their pictures, through the real adapters.

mod cinematic;
mod dub;
mod spokesperson;

use crate::support::*;

fn example(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/examples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// With no provider and nothing cached, as on another machine.
fn assert_exported_film_is_free(project: &Project, id: &str) {
    std::fs::remove_dir_all(project.path(".reelmill")).unwrap();
    std::fs::remove_file(project.path(".env")).unwrap();
    project.write("config.yaml", "{}");
    project.run(&format!("run out/details/{id}/film.yaml --out again")).exits(0);
    assert!(project.bytes(&format!("again/{id}.mp4")) == project.bytes(&format!("out/{id}.mp4")));
}

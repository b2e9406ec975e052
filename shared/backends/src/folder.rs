use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use reelmill_shared::artifacts::Artifacts;
use reelmill_shared::{FileRef, Result, Unavailable};

use crate::{OWNER, blocking};

/// Artifacts in a folder, which several processes or machines may share.
#[derive(Clone)]
pub struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self> {
        let opened = fs::create_dir_all(root).and_then(|()| root.canonicalize());
        opened.map(|root| Self { root }).map_err(|error| unavailable(root, &error))
    }

    pub(crate) fn path(&self, file: &FileRef) -> PathBuf {
        self.root.join(&file.digest.as_str()[..2]).join(file.digest.as_str())
    }

    fn receipt_path(&self, name: &str) -> PathBuf {
        self.root.join("receipts").join(name.get(..2).unwrap_or("_")).join(name)
    }

    /// Also clears away the copies that a killed process left half done.
    pub(crate) fn files(&self) -> io::Result<Vec<(FileRef, Metadata)>> {
        let mut files = Vec::new();
        for shelf in
            fs::read_dir(&self.root)?.flatten().filter(|entry| entry.file_name().len() == 2 && entry.path().is_dir())
        {
            for entry in fs::read_dir(shelf.path())?.flatten() {
                let (name, Ok(metadata)) = (entry.file_name().to_string_lossy().into_owned(), entry.metadata()) else {
                    continue;
                };
                if name.ends_with(".part") && metadata.modified()?.elapsed().is_ok_and(|age| age.as_secs() > 86_400) {
                    remove(&entry.path())?;
                }
                files.extend(name.try_into().ok().map(|digest| (FileRef { digest }, metadata)));
            }
        }
        Ok(files)
    }
}

/// A link is made whole or not at all, and never replaces a file.
fn write_once(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let draft = folder.join(format!("{:016x}.part", fastrand::u64(..)));
    fs::create_dir_all(folder)?;
    fs::write(&draft, bytes)?;
    let linked = File::open(&draft)?.sync_data().and_then(|()| fs::hard_link(&draft, path));
    remove(&draft)?;
    match linked {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error),
        _ => File::open(folder)?.sync_all(),
    }
}

fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn unavailable(root: &Path, error: &io::Error) -> Unavailable {
    Unavailable(format!(
        "cannot use the artifact folder {}: {error}; check its permissions and free space",
        root.display()
    ))
}

/// The content reaches the disk before the name does, so a power cut leaves no damaged artifact.
fn move_in(source: &Path, target: &Path) -> io::Result<()> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder)?;
    File::open(source)?.sync_data()?;
    match fs::rename(source, target) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            let copy = tempfile::Builder::new().suffix(".part").tempfile_in(folder)?;
            io::copy(&mut File::open(source)?, &mut copy.as_file())?;
            copy.as_file().set_permissions(source.metadata()?.permissions())?;
            copy.as_file().sync_data()?;
            copy.persist(target).map(drop).map_err(io::Error::from)
        }
        moved => moved,
    }
}

#[async_trait]
impl Artifacts for Folder {
    async fn has(&self, file: &FileRef) -> Result<bool> {
        self.path(file).try_exists().map_err(|error| unavailable(&self.root, &error))
    }

    async fn put(&self, file: &FileRef, path: &Path) -> Result<()> {
        if self.has(file).await? {
            return Ok(());
        }
        let (source, target, root) = (path.to_owned(), self.path(file), self.root.clone());
        blocking(move || move_in(&source, &target).map_err(|error| unavailable(&root, &error))).await
    }

    fn at_hand(&self, file: &FileRef) -> Option<PathBuf> {
        Some(self.path(file)).filter(|path| path.exists())
    }

    async fn fetch(&self, file: &FileRef, _scratch: &Path) -> Result<Option<PathBuf>> {
        Ok(self.has(file).await?.then(|| self.path(file)))
    }

    async fn list(&self) -> Result<Vec<(FileRef, u64)>> {
        let folder = self.clone();
        let files = blocking(move || folder.files().map_err(|error| unavailable(&folder.root, &error))).await?;
        Ok(files.into_iter().map(|(file, metadata)| (file, metadata.len())).collect())
    }

    async fn delete(&self, file: &FileRef) -> Result<()> {
        remove(&self.path(file)).map_err(|error| unavailable(&self.root, &error))
    }

    async fn receipt(&self, name: &str) -> Result<Option<Vec<u8>>> {
        match fs::read(self.receipt_path(name)) {
            Err(error) if error.kind() == ErrorKind::NotFound && self.root.is_dir() => Ok(None),
            read => read.map(Some).map_err(|error| unavailable(&self.root, &error)),
        }
    }

    async fn issue(&self, name: &str, receipt: Vec<u8>) -> Result<()> {
        let (path, root) = (self.receipt_path(name), self.root.clone());
        blocking(move || write_once(&path, &receipt).map_err(|error| unavailable(&root, &error))).await
    }

    async fn owners(&self) -> Result<Vec<String>> {
        let names = fs::read_dir(&self.root).map_err(|error| unavailable(&self.root, &error))?.flatten();
        Ok(names.filter_map(|entry| Some(entry.file_name().to_str()?.strip_prefix(OWNER)?.to_owned())).collect())
    }

    async fn set_owner(&self, store: &str, owns: bool) -> Result<()> {
        let mark = self.root.join(format!("{OWNER}{store}"));
        if owns { fs::write(mark, []) } else { remove(&mark) }.map_err(|error| unavailable(&self.root, &error))
    }
}

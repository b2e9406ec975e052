//! Files, kept under the hash of their content. One is either whole or absent.

use std::path::{Path, PathBuf};

use async_trait::async_trait;

use crate::{FileRef, Result};

#[async_trait]
pub trait Artifacts: Send + Sync {
    async fn has(&self, file: &FileRef) -> Result<bool>;

    /// Stores the file at `path`, which the caller has hashed and gives up: it may be moved away.
    async fn put(&self, file: &FileRef, path: &Path) -> Result<()>;

    /// Where it lies, if it is stored and can be read without being fetched.
    fn at_hand(&self, _file: &FileRef) -> Option<PathBuf> {
        None
    }

    /// A path to read the file from, good for as long as `scratch` exists. `None` if it is not stored.
    async fn fetch(&self, file: &FileRef, scratch: &Path) -> Result<Option<PathBuf>>;

    /// Every file, with its size in bytes.
    async fn list(&self) -> Result<Vec<(FileRef, u64)>>;

    async fn delete(&self, file: &FileRef) -> Result<()>;

    /// A small note of a paid call, kept apart from the state so that it outlives any loss of that.
    async fn receipt(&self, name: &str) -> Result<Option<Vec<u8>>>;

    /// Writes a receipt unless one of that name exists. Nothing ever changes one.
    async fn issue(&self, name: &str, receipt: Vec<u8>) -> Result<()>;

    /// The state stores whose files are kept here. Only a sole owner may delete what it does not know.
    async fn owners(&self) -> Result<Vec<String>>;

    async fn set_owner(&self, store: &str, owns: bool) -> Result<()>;
}

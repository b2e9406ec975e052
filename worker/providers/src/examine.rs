//! What a file from a provider holds, as the renderer will read it.

use std::path::Path;

use reelmill_film::Role;
use reelmill_render::Facts;
use reelmill_shared::capability::Capability;
use reelmill_shared::job::Failure;
use reelmill_shared::{FileRef, hash};
use tokio::sync::Semaphore;

use crate::adapter::Result;
use crate::wire::Wire;

/// A worker has dozens of calls under way, and a decoded photo can take 100 MB.
static AT_ONCE: Semaphore = Semaphore::const_new(4);

impl Wire<'_> {
    /// It is `Unusable` unless it is the kind of media that the tool gives.
    pub(crate) async fn examine(&self, path: &Path) -> Result<Facts> {
        let role = match self.capability {
            Capability::Image | Capability::StockImage => Role::Image,
            Capability::Video | Capability::StockVideo | Capability::Presenter | Capability::LipSync => Role::Clip,
            retouch if retouch.is_retouch() => Role::Visual,
            _ => Role::Sound,
        };
        self.call.make_folder()?;
        let (mut studio, path, _turn) = (self.call.studio.clone(), path.to_owned(), AT_ONCE.acquire().await);
        let look = move || {
            // The renderer caches what it decodes by this name.
            let file = FileRef { digest: hash::of_file(&path)? };
            studio.files.insert(file.clone(), path);
            reelmill_render::examine(&file, role, &studio)
        };
        let facts = tokio::task::spawn_blocking(look).await.map_err(std::io::Error::from)?;
        facts.map_err(|error| Failure::Setback(error.to_string()))
    }
}

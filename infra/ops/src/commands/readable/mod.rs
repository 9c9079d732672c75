//! `export --readable`: a zip for an account's owner. It holds nothing of others that the owner could not see anyway.

mod gather;
mod page;

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use flockline_store::bucket::{Object, Part};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use self::gather::Download;
use super::export::create_private;
use crate::site::Site;

pub async fn export(site: &Site, name: &str, path: &Path) -> Result<()> {
    let account = site.account(name).await?;
    let (mut zip, packed) = (ZipWriter::new(create_private(path)?), SimpleFileOptions::default());
    let download = Download::of(&site.store, &account).await?;
    for (upload, name) in &download.files {
        let Some(bucket) = &site.store.bucket else { break };
        if let Some(file) =
            bucket.get(Object { owner: account.id, upload: *upload, part: Part::Media }).await?
        {
            zip.start_file(name, packed.compression_method(CompressionMethod::Stored))?;
            zip.write_all(&file.bytes)?;
        }
    }
    for (name, content) in
        [("index.html", page::of(&download)), ("account.json", serde_json::to_string_pretty(&download)?)]
    {
        zip.start_file(name, packed)?;
        zip.write_all(content.as_bytes())?;
    }
    zip.finish()?;
    println!(
        "{} posts and {} files are in {}: unzip it, and open index.html",
        download.posts.len(),
        download.files.len(),
        path.display()
    );
    Ok(())
}
